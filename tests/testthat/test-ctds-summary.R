test_that("the summary says what became of each record", {
  withr::local_seed(1)
  lose_some <- \(records) within(records, distance[1:7] <- NA)
  survey <- still_survey(edit = lose_some)
  distance <- survey$observations$distance
  inside <- sum(distance >= 1 & distance <= 10, na.rm = TRUE)
  records <- summary(fit_quickly(survey, breaks = 1:10))$records
  expect_equal(
    unlist(records[c("recorded", "between_snapshots", "truncated", "no_distance", "measured")]),
    c(length(distance), 0, length(distance) - inside - 7, 7, inside), ignore_attr = TRUE
  )
})

test_that("the shares of variance are those of the delta method", {
  withr::local_seed(1)
  survey <- still_survey(c(20, 60), sites = 300)
  counts <- table(factor(survey$observations$site, 1:300))
  encounter_rate <- var(counts) / mean(counts)^2 / 300
  # Squared half-normal distances are a truncated exponential, whose information is its variance.
  squares <- survey$observations$distance^2
  detection <- mean(squares)^2 / var(squares) / length(squares)
  shares <- summary(fit_quickly(survey, truncation = 12))$variance
  # Two variances, each from several hundred effective draws, give a ratio with an error of 9%.
  ratio <- shares$detection / shares$encounter_rate
  expect_lt(abs(log(ratio / (detection / encounter_rate))), 0.3)
  expect_equal(shares$activity, 0)
})

test_that("an activity level that is estimated has its share, and a species' name stays text", {
  survey <- simulate_ctds(herd_size = 3, species = "{deer} 100%s", seed = 1)
  fit <- fit_quickly(survey, breaks = 1:10, measured = "nearest", activity_level = NULL)
  log_variance <- \(estimate) var(log(posterior::as_draws_df(estimate)[[1]]))
  expect_equal(
    summary(fit)$variance$activity /
      (log_variance(estimate_activity_level(fit)) / log_variance(estimate_density(fit))),
    1, tolerance = 0.2
  )
  expect_output(print(summary(fit)), "{deer} 100%s at 40 sites", fixed = TRUE)
})
