# What `check_fit()`, `residuals()`, `$loo()` and `compare_fits()` need of an activity fit.

#' @export
replicated_counts.duiker_activity_fit <- function(fit) {
  pooled <- pool_activity(activity_tally(fit$activity))
  draws <- some_draws(fit, 1000)
  counts <- if (has_smooth_model(fit)) {
    simulated <- call_core(rs_replicate_activity(c(smooth_draws(fit, draws), list(
      tally = unit_tally(fit$activity), site = unit_sites(fit$activity),
      bursts = unit_burst_sizes(fit$activity)
    ))))
    list(expected = colMeans(simulated), simulated = simulated)
  } else {
    surveys <- call_core(rs_replicate_shared_curve(list(
      curves = shared_curves(fit)[, draws, drop = FALSE], tally = activity_tally(fit$activity),
      seed = fit$settings$seed
    )))
    list(expected = colMeans(surveys$expected), simulated = surveys$simulated)
  }
  watched <- pooled$exposure > 0
  list(
    observed = stats::setNames(pooled$counts, interval_hours(length(watched)))[watched],
    expected = counts$expected[watched], simulated = counts$simulated[, watched, drop = FALSE]
  )
}

# Intervals x draws, where all sites share one curve.
shared_curves <- function(fit) {
  t(activity_curves(fit, fit$activity$intervals))
}

#' @export
predictive_checks.duiker_activity_fit <- function(fit) {
  counts <- replicated_counts(fit)
  list(predictive_check(
    "Records by time of day", counts$observed, counts$simulated,
    "The curve misses some of the pattern. Try more `activity_intervals`, or give the sites.",
    x = as.numeric(names(counts$observed)), axis = "hour"
  ))
}

#' @export
pointwise_log_lik.duiker_activity_fit <- function(fit) {
  data <- fit$activity
  tally <- unit_tally(data)
  site <- unit_sites(data)
  seen <- sort(unique(site[colSums(tally$counts) > 0]))
  weights <- if (has_smooth_model(fit)) {
    unit_burst_sizes(data)
  } else {
    rep(pool_activity(activity_tally(data))$design_effect, length(site))
  }
  rows <- seq_along(site)
  if (length(seen) == 1) {
    # One site cannot be left out, so its records are dealt into up to 200 folds.
    cell <- rep(seq_along(tally$counts), tally$counts) - 1
    fold <- with_seed(1, sample(seq_along(cell) %% 200)) + 1
    part <- (fold - 1) * length(site) + cell %/% data$intervals + 1
    parts <- sort(unique(part))
    rows <- (parts - 1) %% length(site) + 1
    counts <- table(factor(cell %% data$intervals + 1, seq_len(data$intervals)), part)
    tally <- list(counts = unclass(counts), effort = tally$effort[, rows, drop = FALSE])
    site <- (parts - 1) %/% length(site) + 1
    seen <- unique(site)
  }
  tally$counts <- sweep(tally$counts, 2, weights[rows], `/`)
  log_lik <- if (has_smooth_model(fit)) {
    time_log_lik(replace(smooth_draws(fit), "rows", list(rows)), tally, site)[, seen, drop = FALSE]
  } else {
    shared_curve_log_lik(fit, tally, site, seen)
  }
  chains <- fit$settings$chains
  array(log_lik, c(count_draws(fit) / chains, chains, length(seen)))
}

shared_curve_log_lik <- function(fit, tally, site, seen) {
  by_site <- \(x) t(rowsum(t(x), site)[as.character(seen), , drop = FALSE])
  call_core(rs_shared_curve_log_lik(list(
    curves = shared_curves(fit), tally = lapply(tally[c("counts", "effort")], by_site)
  )))
}
