#' A whole community
#'
#' All 17 species at Nkhotakota, with seven covariates, a year, a field and the default site
#' effects. The time is that of the fits, each species' yearly trend over the same cells, and its
#' map of 1,741 cells, on two cores. Beside it is spOccupancy's one spatial run for the elephants,
#' on one.
source(file.path("bench", "occupancy-surveys.R"), local = TRUE)
data <- nkhotakota()
# Every tenth cell is plenty for a mean over the reserve.
years <- merge(data$grid[seq(1, nrow(data$grid), 10), ], data.frame(year = 2019:2024))
used <- system.time(suppressMessages(suppressWarnings({
  fits <- fit_community(
    data$survey, model = fit_occupancy, occupancy = stats::update(data$habitat, ~ . + year),
    seed = 1
  )
  trends <- estimate_trend(estimate_occupancy(fits, "year", years), "year")
  maps <- stats::predict(fits, cbind(data$grid, year = 2024))
})))
report(data.frame(
  seconds = used[["elapsed"]], cpu = sum(used[1:2]), cells = nrow(maps),
  spOccupancy_seconds = peer_job("occupancy_spatial", "spOccupancy")[["cpu"]]
))
report(part = "species", data.frame(
  summary(fits), occupancy = estimate_occupancy(fits)$estimate, yearly_ratio = trends$estimate,
  warnings = lengths(lapply(fits, `[[`, "warnings"))
))
