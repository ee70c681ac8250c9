# What the likelihood depends on. Each part's `values` have a column for each of `draws`.
occupancy_parameters <- function(fit, draws = seq_len(count_draws(fit))) {
  part <- function(design, intercept) {
    rows <- distinct_rows(design, fit$units)
    intercept <- draws_matrix(fit, intercept)
    values <- predictor_values(fit, design, "identity", intercept, draws, rows$rows)
    list(values = t(values), row = rows$row)
  }
  c(
    core_history(fit), Map(part, fit$designs, c("intercept", "detection_intercept")),
    effect_sds(fit, draws, occupancy_sds), list(seed = fit$settings$seed, cores = fit_cores(fit))
  )
}

#' @export
replicated_counts.duiker_occupancy <- function(fit) {
  simulated <- call_core(rs_occupancy_replicate(occupancy_parameters(fit, some_draws(fit, 400))))
  list(
    observed = stats::setNames(unit_counts(fit), unit_names(fit$units)),
    expected = colMeans(simulated$by_unit), simulated = simulated$by_unit,
    by_occasion = simulated$by_occasion
  )
}

#' @export
pointwise_log_lik.duiker_occupancy <- function(fit) {
  by_site_array(fit, call_core(rs_occupancy_log_lik(occupancy_parameters(fit))))
}

# Occasions are compared at the observed total, which tests whether detection drifts.
#' @export
predictive_checks.duiker_occupancy <- function(fit) {
  counts <- replicated_counts(fit)
  site_advice <- if (fit$model$site_effects) {
    "Cameras differ in a way that the model misses. Look for a covariate of detection."
  } else {
    "Cameras differ more than the model allows, so occupancy is too low. Use `site_effects = TRUE`."
  }
  sites <- site_checks(fit, counts, "Detections", site_advice)
  most <- max(counts$observed)
  frequencies <- \(x) tabulate(pmin(x, most), most)
  worked <- which(colSums(fit$effort) > 0)
  observed <- tabulate((fit$hits - 1) %/% nrow(fit$units) + 1, max(worked))[worked]
  by_occasion <- counts$by_occasion[, worked, drop = FALSE]
  list(
    predictive_check(
      paste("Detected", unit_noun(fit)), frequencies(counts$observed),
      matrix(apply(counts$simulated, 1, frequencies), ncol = most, byrow = TRUE), site_advice,
      seq_len(most), "by number of detections"
    ),
    # This tests the lasting effects.
    if (anyDuplicated(fit$units$site)) sites$sites,
    predictive_check(
      "Detections through the session", observed,
      by_occasion * sum(observed) / pmax(rowSums(by_occasion), 1),
      "Detection changes within a session, as when animals come and go. Try shorter sessions.",
      worked, "occasion"
    ),
    sites$space
  )
}
