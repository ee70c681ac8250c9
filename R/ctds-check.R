# How well a detection function describes its distances.

# The core's test of the distances, with its `bands`. `observed`, `expected` and `replicated` have
# a column for each band: those of `all` records, and those of `groups`.
distance_fit <- function(fit) {
  bands <- distance_bands(fit$model)
  # The first sixth of the range is near the camera: 2 m of the usual 12.
  near_edge <- bands$from[[1]] + diff(range(fit$model$edges)) / 6
  bands$near <- bands$to <= max(near_edge + distance_slack(bands$to), bands$to[[1]])
  test <- call_core(rs_distance_fit(c(detection_draws(fit, some_draws(fit, 400)), list(
    bands = bands$of_cell, near_bands = sum(bands$near),
    design_effect = fit$design_effects$distances
  ))))
  # An empty band is a sum of residuals and expectations, which can round to just below zero.
  test$observed <- pmax(test$observed, 0)
  counts <- lapply(test[c("observed", "expected", "replicated")], rbind)
  lone <- seq_along(bands$from)
  groups <- lapply(counts, \(x) x[, -lone, drop = FALSE])
  all <- Map(\(x, groups) x[, lone, drop = FALSE] + groups, counts, groups)
  c(test[endsWith(names(test), "p_value")], list(bands = bands, all = all, groups = groups))
}

#' @export
position_checks.duiker_ctds <- function(fit) {
  test <- distance_fit(fit)
  check <- function(name, counts, p_value, advice) {
    middles <- (test$bands$from + test$bands$to) / 2
    observed <- drop(counts$observed)
    predictive_check(name, observed, counts$replicated, advice, middles, "metres", p_value)
  }
  in_groups <- sum(test$groups$observed)
  list(
    check("Records by distance", test$all, test$p_value, distance_advice(test)),
    if (in_groups > 0 && sum(test$all$observed) - in_groups > 0.5) {
      check(
        "Groups by distance", test$groups, test$groups_p_value,
        "Groups are not where the model expects. Check `availability` and `counting_radius`."
      )
    }
  )
}

distance_advice <- function(test) {
  near <- test$bands$near
  within <- sprintf("within %s m", signif(max(test$bands$to[near]), 3))
  if (test$near_p_value >= 0.05) {
    "The detection function misses the distances. Try another key, `adjustments`, or other breaks."
  } else if (sum(test$all$observed[near]) > sum(test$all$expected[near])) {
    paste(
      "There are more records", within, "than the detection function allows. If animals come to",
      "look at the camera, density is too high: leave out the frames in which they react.",
      "Otherwise try another key."
    )
  } else {
    paste(
      "There are fewer records", within, "than the detection function expects. Try another key or,",
      "if animals pass under the camera, start the distances further out."
    )
  }
}
