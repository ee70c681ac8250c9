# The daily curves that overlap compares.

# Which of the day's equal intervals every fit watched. Each fit's curve is constant within them.
shared_day <- function(fits, call = caller_env()) {
  sizes <- vapply(fits, curve_intervals, 1)
  candidates <- seq(max(sizes), max(sizes, 2880), max(sizes))
  intervals <- Find(\(n) all(n %% sizes == 0), candidates)
  if (is.null(intervals)) {
    stop_duiker(c(
      "The fits divide the day into {unique(sizes)} intervals, which share no grid.",
      i = "Fit them with the same {.arg activity_intervals}."
    ), "argument", call = call)
  }
  schedules <- lapply(fits, \(fit) fit$activity$periods)
  watched <- lapply(fits[!duplicated(schedules)], \(fit) watched_intervals(fit$activity, intervals))
  watched <- Reduce(`&`, watched)
  if (!any(watched)) {
    stop_duiker(
      "There is no time of day at which cameras worked for every fit.", "data", call = call
    )
  }
  if (!all(watched)) {
    inform_duiker(
      "Overlap is for the {signif(24 * mean(watched), 3)} hour{?s} a day that cameras worked."
    )
  }
  watched
}

# A column for each draw, from draws x the steps of one curve after another. Each curve sums to 1
# over the `watched` intervals.
as_shares <- function(curves, steps, watched) {
  step <- rep(seq_len(steps), each = length(watched) / steps)[watched]
  shares <- matrix(t(curves), steps)[step, , drop = FALSE] + 1e-300
  matrix(shares / rep(colSums(shares), each = length(step)), ncol = nrow(curves))
}

# The `curves` of a fit's `draws`: the mean of its sites, with the counts that it was fitted to, or
# the mean over a table of `cells`.
daily_shares <- function(fit, draws, watched, cells = NULL) {
  if (!is.null(cells)) {
    cells <- in_classes(cells[activity_variables(fit)])
    return(curves_at(fit, draws, watched, list(cells = cells, group = rep(1L, nrow(cells)))))
  }
  curves <- activity_curves(fit)[draws, , drop = FALSE]
  shares <- list(curves = as_shares(curves, ncol(curves), watched))
  # Pooled counts are of the busier groups, and the curve is of all groups alike.
  if (length(activity_variables(fit)) > 0) shares else c(shares, unsmoothed_counts(fit, watched))
}

curves_at <- function(fit, draws, watched, groups) {
  steps <- activity_steps(fit)
  list(curves = as_shares(group_curves(fit, groups, steps, draws), steps, watched))
}

unsmoothed_counts <- function(fit, watched) {
  data <- likelihood_data(fit)
  pooled <- call_core(rs_unsmoothed_counts(list(
    tally = activity_tally(data),
    seconds = if (inherits(fit, "duiker_tomcat")) 86400 / data$intervals,
    variance = if (has_smooth_model(fit)) {
      variances <- smooth_draws(fit, some_draws(fit, 100))$variances
      mean(variances[1, ] + variances[5, ])
    }
  )))
  # The pooled counts may be on a finer or a coarser grid than the curves.
  size <- c(length(pooled$counts), length(watched))
  lapply(pooled, \(x) colMeans(matrix(rep(x, each = size[[2]]), size[[1]]))[watched])
}

most_curves <- 64

# Where a table has more than `most_curves` different rows, each number becomes the mean of its
# class.
in_classes <- function(cells) {
  is_scale <- vapply(cells, \(x) is.numeric(x) && length(unique(x)) > 3, NA)
  if (!any(is_scale) || count_different_rows(cells) <= most_curves) {
    return(cells)
  }
  categories <- max(count_different_rows(cells[!is_scale]), 1)
  classes <- max(3, floor((most_curves / categories)^(1 / sum(is_scale))))
  cells[is_scale] <- lapply(cells[is_scale], function(x) {
    stats::ave(as.double(x), ceiling(rank(x, ties.method = "min") * classes / length(x)))
  })
  cells
}

# The fits with too few records for their curves to say much. Free steps need one for each step.
thin_curves <- function(fits) {
  least <- vapply(fits, \(fit) if (is_stepped(fit)) max(15, activity_steps(fit)) else 15, 1)
  names(fits)[vapply(fits, independent_records, 1) < least]
}
