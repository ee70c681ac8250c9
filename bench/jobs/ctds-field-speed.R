#' Density with an interval, beside a bootstrap and Distance
#'
#' The duikers' hazard-rate density with default settings, beside the fastest frequentist route:
#' 1,000 bootstrap samples of cameras, refitted to bin counts. The default sambar fit from its files
#' (herds, two keys, activity and an interval), beside one hazard-rate point estimate from
#' `Distance::ds()`. The second table grows a simulated survey of herds.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
ctds_bootstrap <- source_baseline("ctds_bootstrap.R")$ctds_bootstrap
flatfile <- utils::read.csv(shared_path("data", "duiker_tai", "peak_flatfile.csv"))
duikers <- read_duikers()

table <- data.frame(
  job = c("duikers, hazard-rate", "sambar, from files"),
  duiker_seconds = c(
    seconds(duiker_fit <- fit_duikers(duikers, key = "hazard_rate"), times = 15),
    seconds(sambar_fit <- fit_sambar(read_sambar()))
  ),
  ess_of_density = c(duiker_fit$summary("D")$ess_bulk, sambar_fit$summary("D")$ess_bulk),
  baseline = c("bootstrap", "Distance::ds()"),
  baseline_seconds = c(
    seconds(ctds_bootstrap(flatfile, duiker_breaks, 42)),
    sambar_distance_seconds()
  )
)
report(cbind(table, times = table$baseline_seconds / table$duiker_seconds))

report(part = "sites", do.call(rbind, lapply(c(30, 300, 3000), function(sites) {
  survey <- simulate_ctds(sites, herd_size = 3, seed = 1)
  fit <- \() {
    suppressMessages(fit_ctds(
      survey, breaks = 0:12, measured = "nearest", seed = 1, progress = FALSE
    ))
  }
  data.frame(sites, records = nrow(survey$observations), seconds = seconds(fit(), times = 3))
})))
