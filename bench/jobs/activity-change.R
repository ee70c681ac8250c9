#' Activity: does a difference between groups of cameras hold?
#'
#' The change in the night's share (18:00 to 06:00) between two halves of the cameras, with 90%
#' intervals from one short chain of 300 draws.
#'
#' The first table is of `world_hours()`, where each camera has its own curve. `covered` is how
#' often the interval holds the true difference between the halves' mean shares, and `found` how
#' often it lies above zero. `found_t_test` is the same for a t-test on the sites' own shares.
#'
#' In the second, a coin splits the cameras of Kananaskis Country, so there is no difference.
#' `overlap_reaches_1` is for the overlap in time between the two halves.

worlds <- source_baseline("worlds.R")
source(file.path("bench", "cells.R"), local = TRUE)
models <- list(fit_activity = fit_activity, fit_tomcat = fit_tomcat)

fit_halves <- function(model, survey, species = NULL) {
  suppressWarnings(suppressMessages(models[[model]](
    survey, species, activity = ~disturbed, chains = 1, iter_warmup = 100, iter_sampling = 300
  )))
}

night_change <- function(fit) {
  shares <- estimate_diel(fit, "disturbed", periods = list(day = c(6, 18), night = c(18, 6)))
  estimate_change(shares[shares$period == "night", ], scale = "difference")
}

true_change <- function(shift, curve_sd) {
  hours <- seq(0.125, 24, 0.25)
  waves <- cbind(cospi(hours / 12), sinpi(hours / 12), cospi(hours / 6), sinpi(hours / 6))
  own <- exp(waves %*% (matrix(rnorm(8e4, 0, curve_sd), 4) * c(1, 1, 0.5, 0.5)))
  share <- function(shift) {
    curves <- own * worlds$day_patterns$two_peaks(hours) * exp(shift * waves[, 1])
    mean(colSums(curves[waves[, 1] > 0, ]) / colSums(curves))
  }
  share(shift) - share(0)
}

in_world <- function(shift, curve_sd) {
  truth <- true_change(shift, curve_sd)
  runs <- replicate(replicates(200), {
    world <- worlds$world_hours(shift = shift, curve_sd = curve_sd)
    survey <- camera_survey(world$deployments, world$observations, world$covariates, tz = "UTC")
    hour <- as.numeric(substr(world$observations$time, 12, 13))
    own <- tapply(hour < 6 | hour >= 18, world$observations$site, mean)
    is_disturbed <- world$covariates$disturbed[as.integer(names(own))] == "yes"
    test <- stats::t.test(own[is_disturbed], own[!is_disturbed], conf.level = 0.9)
    vapply(names(models), function(model) {
      change <- night_change(fit_halves(model, survey))
      c(change$lower < truth && truth < change$upper, change$lower > 0, test$conf.int[[1]] > 0)
    }, c(covered = NA, found = NA, found_t_test = NA))
  })
  shares <- t(apply(runs, 1:2, mean))
  data.frame(shift, curve_sd, model = names(models), replicates = dim(runs)[[3]], shares)
}

report(for_each_cell(expand.grid(curve_sd = c(0, 0.5, 1), shift = c(0, 0.4)), in_world))

path <- \(file) shared_path("data", "kananaskis", file)
survey <- suppressMessages(
  camera_survey(path("kananaskis_camop.csv"), path("kananaskis_30min_independent_detections.csv"))
)
sites <- unique(survey$deployments$site)
by_coin <- function(species, model) {
  runs <- replicate(replicates(100), {
    survey$covariates <- tibble::tibble(site = sites, disturbed = runif(length(sites)) < 0.5)
    fit <- fit_halves(model, survey, species)
    change <- night_change(fit)
    overlap <- suppressWarnings(estimate_overlap(fit, by = "disturbed"))
    c(covered = change$lower < 0 && 0 < change$upper, overlap_reaches_1 = overlap$upper == 1)
  })
  data.frame(species, model, tosses = ncol(runs), t(rowMeans(runs)))
}
species <- c("White-tailed Deer", "Coyote", "Moose", "Grizzly Bear", "Mule Deer")
cells <- expand.grid(species = species, model = names(models), stringsAsFactors = FALSE)
report(for_each_cell(cells, by_coin), "kananaskis")
