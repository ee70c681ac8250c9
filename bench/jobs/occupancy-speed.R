#' Speed, beside spOccupancy
#'
#' Nkhotakota's elephants, with seven covariates: the least effective sample size of the occupancy
#' coefficients for each second of CPU, over the whole call. duiker's is the median of three seeds.
#' spOccupancy 0.8 is `PGOcc()`, and `spPGOcc()` with camera effects, whose chain has not converged,
#' so that ratio is rough. `unmarked::occu()` gives a point estimate of the plain model. The second
#' table grows a simulated survey of three sessions, with a field.
source(file.path("bench", "occupancy-surveys.R"), local = TRUE)
data <- nkhotakota()
cpu <- \(code) sum(system.time(code)[1:2])

efficiency <- function(peer, ...) {
  runs <- vapply(1:3, FUN.VALUE = c(0, 0), function(seed) {
    used <- cpu(fit <- fit_occupancy(data$survey, "elephant", data$habitat, ..., seed = seed))
    c(used, min(fit$summary(c("intercept", "occupancy"))$ess_bulk))
  })
  ours <- stats::median(runs[2, ] / runs[1, ])
  data.frame(
    cpu = stats::median(runs[1, ]), ess = round(stats::median(runs[2, ])), ess_a_second = ours,
    peer_cpu = peer[["cpu"]], peer_ess = peer[["ess"]], ratio = ours * peer[["cpu"]] / peer[["ess"]]
  )
}

options <- options(mc.cores = 1)
invisible(fit_occupancy(simulate_occupancy(seed = 1), occupancy = ~x1, seed = 1))
plain <- peer_job("occupancy_spoccupancy", "spOccupancy")
spatial <- peer_job("occupancy_spatial", "spOccupancy")
report(cbind(
  model = c("plain", "default", "default, without selection"),
  rbind(
    efficiency(plain, site_effects = FALSE, spatial = FALSE, inclusion = 1), efficiency(spatial),
    efficiency(spatial, inclusion = 1)
  ),
  unmarked_seconds = c(peer_job("occupancy_unmarked", "unmarked")[["seconds"]], NA, NA)
))

sites <- c(200, 2000)
used <- vapply(sites, FUN.VALUE = 0, function(count) {
  survey <- simulate_occupancy(count, sessions = 3, occupancy_site_sd = 1, grid_size = 60, seed = 1)
  cpu(fit_occupancy(survey, occupancy = ~ x1 + x2, detection = ~y1, seed = 1))
})
report(data.frame(sites, cpu = used, ratio = used / used[[1]]), "sites")
options(options)
