#' A field and ten covariates, beside mgcv
#'
#' Counts at 500 sites with ten covariates and a Matérn field (`spatial_case()`). mgcv gives a point
#' fit. duiker's time is all of `fit_tomcat()`, and `seconds_for_400` is that time over its least
#' bulk ESS among the intercept and coefficients, times 400. The short run has two chains of 150 +
#' 600 iterations. The last row has ten times the sites.
#' mgcv is timed once loaded; a first call, which loads it, takes several times as long.
peer <- new.env()
source(shared_path("baselines", "peer_data.R"), local = peer, chdir = TRUE)
covariates <- paste0("v", 1:10)

ours <- function(fit, world, times, ...) {
  survey <- camera_survey(world$deployments, world$observations, world$covariates)
  formula <- stats::reformulate(covariates)
  time <- seconds(times = times, {
    fitted <- fit_tomcat(survey, density = formula, ..., seed = 1, progress = FALSE)
  })
  ess <- min(fitted$summary(c("intercept", "density"))$ess_bulk, na.rm = TRUE)
  data.frame(
    fit, sites = nrow(world$cameras), seconds = time, ess, seconds_for_400 = 400 * time / ess
  )
}

case <- peer$spatial_case()
counts <- data.frame(
  y = tabulate(as.integer(case$observations$site), 500), case$covariates, case$cameras[1],
  north = case$cameras$y
)
formula <- stats::reformulate(c(covariates, "s(x, north, bs = 'gp', k = 100)"), "y")
mgcv <- seconds(mgcv::gam(formula, mgcv::nb(), counts, method = "REML"), times = 3)
table <- rbind(
  data.frame(fit = "mgcv", sites = 500, seconds = mgcv, ess = NA, seconds_for_400 = NA),
  ours("duiker, default", case, 3),
  ours("duiker, short", case, 3, chains = 2, iter_warmup = 150, iter_sampling = 600),
  ours("duiker, default", peer$world_spatial(5000, covariates = 10, effects = c(0.5, -0.3)), 1)
)
report(cbind(table, over_mgcv = replace(table$seconds_for_400 / mgcv, 4, NA)))
