#' Estimate the rate of pictures
#'
#' Gives the mean number of pictures a day at a camera, over the surveyed sites or over groups of
#' them. Pictures in one observation interval are one burst, and count about once. Pass the result
#' to [estimate_change()] or [estimate_trend()] to compare years, places or habitats.
#'
#' @inheritSection estimate_density Groups and means
#' @inheritSection estimate_density Cameras that moved
#' @param fit A fit from [fit_tomcat()], or the fits from [fit_community()].
#' @param newdata A data frame, sf object or SpatRaster with the covariates of `density`. Its
#'   cameras are taken to have average detection.
#' @inheritParams estimate_density
#' @return An [estimate][duiker_estimate] in pictures a day, with the posterior `mean` and `cv` too.
#' @export
#' @examples
#' survey <- simulate_tomcat(seed = 1)
#' survey$covariates$side <- ifelse(survey$covariates$x1 > 0, "wet", "dry")
#' fit <- fit_tomcat(survey, density = ~ side, seed = 1)
#' rates <- estimate_rate(fit, by = "side")
#' rates
#' estimate_change(rates)
estimate_rate <- function(fit, by = NULL, newdata = NULL, level = 0.9, clamp = TRUE) {
  if (is_community(fit)) {
    return(by_species(fit, estimate_rate, by, newdata, level, clamp))
  }
  fit <- check_duiker_fit(fit, "duiker_tomcat", "a fit from `fit_tomcat()`")
  groups <- place_groups(fit, by, newdata)
  group_estimate(fit, groups, level, clamp, "duiker_rate", "rate", "Pictures a day", scale = 0.5)
}

#' @export
unit_counts.duiker_tomcat <- function(fit) {
  sum_by(fit$hits, fit$cells$unit, nrow(fit$units))
}

#' @export
unit_rates.duiker_tomcat <- function(fit, draws) {
  designs <- fit$designs
  passes <- predictor_values(fit, designs$density, "log", draws_matrix(fit, "intercept"), draws)
  passes * predictor_values(fit, designs$detection, "logit", draws = draws)
}

# An interval's first picture comes halfway through it on average, and later ones are not counted.
#' @export
unit_encounters.duiker_tomcat <- function(fit) {
  cells <- fit$cells
  open <- cells$days * (cells$trials - fit$hits / 2)
  levels <- interval_levels(fit)
  exposure <- sum_by(open * colMeans(levels)[cells$interval], cells$unit, nrow(fit$units))
  by_interval <- sum_by(open, cells$interval, ncol(levels))
  list(exposure = exposure, scale = drop(levels %*% by_interval) / sum(exposure))
}

# Draws x observation intervals of the activity curve, which is flat where records have no times.
interval_levels <- function(fit) {
  if (is.null(fit$activity)) {
    return(matrix(1, count_draws(fit)))
  }
  intervals <- fit$model$observation_intervals
  if (!has_smooth_model(fit)) {
    return(activity_curves(fit, intervals))
  }
  # A site's own curve moves its pictures between hours, so the species' curve sets their total.
  parts <- curve_parts(fit$model)
  input <- replace(without_departures(smooth_draws(fit)), "rows", 1)
  whole_day <- list(group = 1, share = 1, steps = parts, watched = rep(1, parts))
  levels <- call_core(rs_summarise_activity(c(input, whole_day)))
  levels[, rep(seq_len(parts), each = intervals / parts), drop = FALSE]
}

#' @export
part_scale.duiker_tomcat <- function(fit, part = "density") {
  if (part == "density") {
    list(label = "Passes a day", link = "log", intercept = draws_matrix(fit, "intercept"))
  } else {
    list(label = "Chance of recording a pass", link = "logit", intercept = 0)
  }
}

#' @export
model_words.duiker_tomcat <- function(fit) {
  list(
    name = "Tomcat", fitter = "fit_tomcat()", counted = "intervals", meaning = "a picture",
    subject = "Habitat use", effects = log_effect_words
  )
}
