# Cameras on a local grid, where use follows waves about 30 km long that no covariate holds.
waves <- \(x, y) sin(x / 5000) + cos(y / 4000 + 1)

placed_survey <- function(sites = 120, wave_size = 1, seed = 1, ...) {
  withr::local_seed(seed)
  places <- data.frame(x = stats::runif(sites, 0, 5e4), y = stats::runif(sites, 0, 5e4))
  covariates <- data.frame(
    forest = stats::rnorm(sites), east = places$x + stats::rnorm(sites, 0, 500)
  )
  rates <- exp(0.5 * covariates$forest + wave_size * waves(places$x, places$y))
  plain <- rate_survey(covariates, rates * stats::rgamma(sites, 10, 10))
  camera_survey(
    cbind(plain$deployments[c("site", "start", "end")], places),
    plain$observations[c("site", "time")], plain$covariates, ...
  )
}

# The same cameras in two years, with a lasting effect and another in each year.
two_year_survey <- function(ratio = 1, year_sd = 0.6, sites = 40) {
  lasting <- stats::rlnorm(sites, 0, 0.7)
  expected <- 20 * c(lasting, ratio * lasting) * stats::rlnorm(2 * sites, 0, year_sd)
  starts <- as.POSIXct(c("2025-05-01", "2026-05-01"), tz = "UTC")
  deployments <- data.frame(
    site = seq_len(sites), year = rep(c("before", "after"), each = sites),
    start = rep(starts, each = sites)
  )
  deployments$end <- deployments$start + 40 * 86400
  records <- deployments[rep(seq_along(expected), stats::rpois(2 * sites, expected)), ]
  records$time <- records$start + floor(stats::runif(nrow(records), 0, 40 * 86400))
  camera_survey(deployments, records[c("site", "time")], session = "year")
}

estimate_draws <- function(estimate) {
  unname(unclass(posterior::as_draws_matrix(estimate))[, , drop = FALSE])
}
