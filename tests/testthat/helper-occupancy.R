nkhotakota_survey <- function() {
  files <- c("deployments.csv", "records.csv.gz", "covariates.csv")
  files <- shared_path("data", "nkhotakota", files)
  quiet_survey(files[[1]], files[[2]], files[[3]], session = "period", crs = NA)
}

quick_occupancy <- function(survey, ...) {
  fit_occupancy(survey, ..., chains = 2, iter_warmup = 300, seed = 1, progress = FALSE)
}
