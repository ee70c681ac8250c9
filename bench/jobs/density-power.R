#' The power to show a decline, and the time that a power study takes
#'
#' The study of the monitoring vignette at full size: two years of 30 days at each camera, with the
#' short chains that it advises. Power is the share of 90% intervals that leave out "no change".
#' With `change` 1 nothing changed, so it is the rate of false alarms.
#'
#' The second table times 1,000 such surveys of 60 cameras on two mirai daemons, beside three
#' hazard-rate fits of the sambar by `Distance::ds()`.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
simulate <- \(sites, change) simulate_ctds(sites, sessions = 2, change = change)
fit <- function(survey) {
  fit <- fit_ctds(
    survey,
    breaks = 0:12, key = "half_normal", density = ~session, chains = 1, iter_warmup = 100,
    iter_sampling = 300
  )
  estimate_change(estimate_density(fit, by = "session"))
}

scenarios <- expand.grid(sites = c(30, 60, 90, 120), change = c(0.7, 1))
study <- on_daemons(run_study(scenarios, simulate, fit, replicates(200), seed = 1))
report(study[c(names(scenarios), "replicates", "relative_bias", "coverage", "power", "power_mcse")])

surveys <- replicates(1000)
elapsed <- seconds(times = 1, on_daemons(
  run_study(data.frame(sites = 60, change = 0.7), simulate, fit, surveys, seed = 2)
))
report(
  data.frame(
    surveys, duiker_seconds = elapsed, three_distance_fits = 3 * sambar_distance_seconds()
  ),
  "speed"
)
