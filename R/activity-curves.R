# What a fit says of its daily curve, whether that is smooth or in steps.

has_smooth_model <- function(fit) {
  "activity_shape" %in% names(fit[["basis_weights"]])
}

is_stepped <- function(fit) {
  "shift" %in% variable_names(fit)
}

activity_steps <- function(fit) {
  sum(startsWith(variable_names(fit), "activity["))
}

# The fewest equal intervals of the day within which the curve is constant in every draw.
curve_intervals <- function(fit) {
  if (is_stepped(fit)) fit$activity$intervals else activity_steps(fit)
}

# Draws x `intervals` from midnight, for any multiple of `curve_intervals()`.
activity_curves <- function(fit, intervals = curve_intervals(fit)) {
  levels <- unname(draws_matrix(fit, "activity"))
  step_at <- \(by) (seq_len(intervals) - 1 - by) %% intervals %/% (intervals / ncol(levels)) + 1
  curves <- levels[, step_at(0), drop = FALSE]
  shifts <- if (is_stepped(fit)) draws_matrix(fit, "shift") * intervals / fit$activity$intervals
  for (shift in setdiff(shifts, 0)) {
    curves[shifts == shift, ] <- levels[shifts == shift, step_at(shift)]
  }
  curves
}

activity_variables <- function(fit) {
  fit[["activity_design"]]$variables
}

check_activity_curve <- function(fit, arg = caller_arg(fit), call = caller_env()) {
  expected <- "a fit from `fit_activity()` or `fit_tomcat()`"
  check_duiker_fit(fit, expected = expected, arg = arg, call = call)
  if (inherits(fit, "duiker_tomcat") && is.null(fit$activity)) {
    stop_duiker(
      "The records of {.val {fit$species}} have no times of day, so no activity curve.",
      "data",
      call = call
    )
  }
  if (!"activity[1]" %in% variable_names(fit)) stop_argument(fit, expected, arg, call)
}

# The variables of a smooth curve in hours when no camera worked.
unwatched_variables <- function(fit) {
  if (has_smooth_model(fit)) {
    sprintf("activity[%d]", which(!watched_intervals(fit$activity, max(activity_steps(fit), 1))))
  }
}

independent_records <- function(fit) {
  data <- likelihood_data(fit)
  if (!has_smooth_model(fit)) {
    return(length(data$clock) / pool_activity(activity_tally(data))$design_effect)
  }
  sum(1 / unit_burst_sizes(data)[data$unit])
}

# Draws x the columns of `activity`: their `draws` of the night's effect, and whether they are
# `bent`.
night_effects <- function(fit) {
  design <- fit[["activity_design"]]
  labels <- term_items(design, "labels")
  draws <- optional_draws(fit, sprintf("night_effect[%s]", labels))
  is_bent <- labels %in% term_items(design, "name", "bend")
  list(draws = draws, bent = matrix(is_bent, nrow(draws), ncol(draws), byrow = TRUE))
}

activity_formula_line <- function(fit) {
  design <- fit[["activity_design"]]
  if (length(design$terms) > 0) {
    paste("The shape of the day depends on:", sub("^~ *", "", design$formula))
  }
}
