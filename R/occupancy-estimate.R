#' Estimate occupancy
#'
#' Gives the mean chance of being occupied, over the surveyed sites, over groups of them, or over a
#' map. Pass the result to [estimate_change()] or [estimate_trend()] to compare years or places.
#'
#' Each place's chance follows its covariates and the spatial field, and is averaged over the
#' lasting effects that a site like it might have. Every site and session has the same weight.
#'
#' @inheritSection estimate_density Cameras that moved
#' @param fit A fit from [fit_occupancy()], or the fits from [fit_community()].
#' @param by The names of columns that group the sites, or the rows of `newdata`. The `occupancy`
#'   formula must be able to tell the groups apart.
#' @param newdata A data frame, sf object or SpatRaster with the covariates of `occupancy`.
#' @inheritParams estimate_density
#' @return An [estimate][duiker_estimate] between 0 and 1, with the posterior `mean` and `cv` too.
#' @export
#' @examples
#' survey <- simulate_occupancy(sessions = 2, change = 0.7, seed = 1)
#' fit <- fit_occupancy(survey, occupancy = ~ session + x1, spatial = FALSE, seed = 1)
#' occupancy <- estimate_occupancy(fit, by = "session")
#' occupancy
#' estimate_change(occupancy)
estimate_occupancy <- function(fit, by = NULL, newdata = NULL, level = 0.9, clamp = TRUE) {
  if (is_community(fit)) {
    return(by_species(fit, estimate_occupancy, by, newdata, level, clamp))
  }
  fit <- check_duiker_fit(fit, "duiker_occupancy", "a fit from `fit_occupancy()`")
  groups <- place_groups(fit, by, newdata)
  group_estimate(
    fit, groups, level, clamp, "duiker_occupancy_estimate", "occupancy", part_scale(fit)$label
  )
}

#' @export
part_scale.duiker_occupancy <- function(fit, part = "occupancy") {
  if (part == "occupancy") {
    spread <- optional_draws(fit, "occupancy_site_sd")
    return(list(
      label = "Chance of being occupied", link = "logit",
      intercept = draws_matrix(fit, "intercept"), spread = if (ncol(spread) > 0) spread
    ))
  }
  list(
    label = sprintf("Chance of detection in %s", count_of(fit$model$occasion, "day")),
    link = "cloglog", intercept = draws_matrix(fit, "detection_intercept") + log(fit$model$occasion)
  )
}

#' @export
unit_counts.duiker_occupancy <- function(fit) {
  as.double(tabulate(hit_units(fit), nrow(fit$units)))
}

# Chances are bounded, so no extreme site can rule their plain mean.
#' @export
site_means.duiker_occupancy <- function(fit, group) {
  occupancy_means(fit, group)
}

# Draws x groups of units.
occupancy_means <- function(fit, group = rep(1L, nrow(fit$units)), draws = TRUE) {
  scale <- part_scale(fit)
  design <- main_design(fit)
  row <- distinct_rows(design, fit$units)$row
  sets <- alike_rows(list(group, row))
  first <- sets$first
  input <- predictor_input(
    fit, design, scale$link, scale$intercept, draws, first, spread = scale$spread
  )
  weights <- tabulate(sets$set) / tabulate(group)[group[first]]
  call_core(rs_total_surface(c(input, list(weights = weights, group = group[first]))))
}
