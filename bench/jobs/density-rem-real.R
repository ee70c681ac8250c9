#' The random encounter model on fallow deer, beside Distance and activity
#'
#' Pablo Palencia's teaching data (40 cameras), truncated at 10 m and 0.41 radians, with speeds
#' under 8 m/s, as in his analysis, whose figures are the `reference`. Intervals are 95%. The
#' draws of 20 seeds are pooled, since one seed's density is off by up to 4%.
#'
#' The second table times the whole analysis, from two data frames to an interval, beside the same
#' analysis with the Distance and activity packages.
#'
#' The third is a placebo: the cameras are labelled by a coin, and `covered` is the share of 90%
#' intervals for the ratio of the two labels' densities that hold 1.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
tables <- fallow_deer_tables()
analyse <- \(...) fit_fallow_deer(tables, ...)

variables <- c("D", "radius", "angle", "speed", "activity_level")
seed_draws <- \(seed) unclass(analyse(seed = seed)$draws(variables, format = "matrix"))
draws <- do.call(rbind, lapply(1:20, seed_draws))
draws <- cbind(draws, day_range = 86.4 * draws[, "speed"] * draws[, "activity_level"])
limits <- apply(draws, 2, stats::quantile, c(0.5, 0.025, 0.975))
reference <- c(3.347, 5.74, 0.82 * 180 / pi, 0.1458, 0.332, 4.185)
report(data.frame(
  quantity = c(
    "density (per km2)", "radius (m)", "angle (degrees)", "speed (m/s)", "activity level",
    "day range (km)"
  ),
  estimate = limits[1, ], lower = limits[2, ], upper = limits[3, ], reference,
  ratio = limits[1, ] / reference, reference_interval = c("1.78 to 6.28", character(5))
))

own <- seconds(estimate_density(analyse(seed = 1)), times = 15)

placebo <- vapply(seq_len(replicates(200)), FUN.VALUE = NA, function(toss) {
  set.seed(toss)
  coin <- data.frame(camera = tables$deployments$camera, coin = sample(rep(c("a", "b"), 20)))
  fit <- suppressWarnings(analyse(coin, density = ~coin, seed = toss))
  change <- estimate_change(estimate_density(fit, by = "coin"))
  change$lower <= 1 && change$upper >= 1
})
report(
  part = "placebo",
  data.frame(
    tosses = length(placebo), covered = mean(placebo),
    mcse = stats::sd(placebo) / sqrt(length(placebo))
  )
)

peer <- peer_job("rem", c("Distance", "activity"))
report(part = "speed", data.frame(
  duiker_seconds = own, peer_seconds = peer[["seconds"]], times = peer[["seconds"]] / own
))
