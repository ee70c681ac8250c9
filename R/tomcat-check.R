# What the likelihood depends on. `rates` are each unit's pictures a day without site effects; they
# and the activity `levels` have a column for each of `draws`.
tomcat_parameters <- function(fit, draws = seq_len(count_draws(fit))) {
  c(effect_sds(fit, draws), list(
    cells = fit_cells(fit), site = site_numbers(fit$units), rates = t(unit_rates(fit, draws)),
    levels = t(interval_levels(fit)[draws, , drop = FALSE]), seed = fit$settings$seed,
    cores = fit_cores(fit)
  ))
}

#' @export
replicated_counts.duiker_tomcat <- function(fit) {
  draws <- some_draws(fit, 400)
  parameters <- tomcat_parameters(fit, draws)
  if (has_smooth_model(fit)) parameters$smooth_activity <- smooth_draws(fit, draws)
  simulated <- call_core(rs_tomcat_replicate(parameters))
  list(
    observed = stats::setNames(unit_counts(fit), unit_names(fit$units)),
    expected = simulated$expected,
    simulated = simulated$by_unit, by_interval = simulated$by_interval
  )
}

#' @export
pointwise_log_lik.duiker_tomcat <- function(fit) {
  log_lik <- call_core(rs_tomcat_log_lik(tomcat_parameters(fit)))
  if (has_smooth_model(fit)) log_lik <- log_lik + own_curve_gain(fit)
  by_site_array(fit, log_lik)
}

# Draws x sites: how much likelier the hours of the hits are under each site's own curve than under
# the species'. The hits stand for the pictures, which is close unless most intervals have one.
own_curve_gain <- function(fit) {
  cells <- fit_cells(fit)
  parts <- curve_parts(fit$model)
  part <- (cells$interval - 1) %/% (fit$model$observation_intervals / parts) + 1
  by_part <- \(x) matrix(sum_by(x, (cells$unit - 1) * parts + part, parts * nrow(fit$units)), parts)
  tally <- list(counts = by_part(cells$hits), effort = by_part(cells$trials * cells$days))
  own <- smooth_draws(fit)
  site <- site_numbers(fit$units)
  time_log_lik(own, tally, site) - time_log_lik(without_departures(own), tally, site)
}

# Sites are compared in order of size, which tests how much they differ. The hours are compared at
# the observed total.
#' @export
predictive_checks.duiker_tomcat <- function(fit) {
  cells <- fit_cells(fit)
  counts <- replicated_counts(fit)
  watched <- sort(unique(cells$interval))
  by_hour <- counts$by_interval[, watched, drop = FALSE]
  site_advice <- if (fit$model$site_effects) {
    unusual_sites_advice
  } else {
    "Sites differ more than the model allows, so effects may be false. Use `site_effects = TRUE`."
  }
  sites <- site_checks(fit, counts, "Pictured intervals", site_advice)
  list(
    sites$sites,
    if (!is.null(fit$activity)) predictive_check(
      "Pictured intervals by time of day", as.vector(rowsum(cells$hits, cells$interval)),
      by_hour * sum(cells$hits) / pmax(rowSums(by_hour), 1),
      "The curve misses some of the pattern. Try more `activity_intervals`.",
      interval_hours(fit$model$observation_intervals)[watched], "hour"
    ),
    sites$space
  )
}
