#' Habitat effects beside a field that nobody measured
#'
#' Use follows a Matérn field, and the covariates are smooth maps too (`world_spatial()`). There are
#' 200 cameras, scattered or in arrays of 10, and 200 surveys for each figure, under the defaults.
#' `coverage` is of three named effects (0.5, 0 and 0) by their 90% intervals, and `false
#' covariates` counts those of 20 maps of noise, offered with `.`, whose inclusion is above 0.95.
#' The log map, with one effect of 0.5, is set beside that of mgcv with a field, for the first 50
#' surveys. `width` is that of the named effects' intervals where there is no field, over their
#' width without one in the model.
worlds <- source_baseline("worlds.R")
named <- ~ v1 + v2 + v3

fit_world <- function(world, ...) {
  survey <- camera_survey(world$deployments, world$observations, world$covariates)
  fit_tomcat(survey, ..., progress = FALSE)
}

mgcv_map <- function(world) {
  sites <- data.frame(
    y = tabulate(as.integer(world$observations$site), 200), world$covariates, world$deployments
  )
  fit <- mgcv::gam(
    y ~ v1 + s(longitude, latitude, bs = "gp", k = 100), mgcv::nb(), sites, method = "REML"
  )
  stats::predict(fit, world$grid)
}

measures <- list(
  coverage = function(per_array) {
    effects <- estimate_effects(fit_world(
      worlds$world_spatial(200, per_array, 3, 0.5), density = named
    ))
    truth <- c(0.5, 0, 0) * effects$scale
    mean(effects$lower <= truth & truth <= effects$upper)
  },
  "false covariates" = function(per_array) {
    fit <- fit_world(worlds$world_spatial(200, per_array), density = ~.)
    sum(estimate_effects(fit)$inclusion > 0.95)
  },
  "map correlation" = function(per_array) {
    world <- worlds$world_spatial(200, per_array, 1, 0.5)
    map <- predict(fit_world(world, density = ~v1), world$grid)
    ours <- stats::cor(log(map$estimate), world$log_use)
    compared <<- compared + 1
    beside <- (compared - 1) %% replicates(200) < 50
    c(ours, " less mgcv's" = if (beside) ours - stats::cor(mgcv_map(world), world$log_use))
  },
  width = function(per_array) {
    world <- worlds$world_spatial(200, per_array, 3, 0.5, field_sd = 0)
    width <- \(...) {
      with(estimate_effects(fit_world(world, density = named, ...)), sum(upper - lower))
    }
    width() / width(spatial = FALSE)
  }
)

compared <- 0
measured <- function(measure, per_array) {
  value <- measures[[measure]](per_array)
  data.frame(
    what = paste0(measure, names(value)), estimate = value, lower = 0, upper = 0, truth = 0
  )
}
scenarios <- expand.grid(per_array = c(1, 10), measure = names(measures))
study <- run_study(scenarios, measured, identity, replicates(200), seed = 1)
study <- study[study$replicates > 0, ]
report(data.frame(
  study[c("what", "per_array", "replicates", "warned", "estimate")], mcse = study$bias_mcse
))
