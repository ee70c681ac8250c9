test_that("checks pass the true key and fail a wrong one", {
  survey <- simulate_ctds(150, shape = 8, seed = 1)
  p_values <- \(key) check_fit(fit_quickly(survey, truncation = 12, key = key))$p_value
  expect_gt(min(p_values("hazard_rate")), 0.01)
  expect_lt(p_values("half_normal")[[2]], 0.01)
})

distance_check <- function(survey, ...) {
  checks <- check_fit(fit_quickly(survey, ...))
  checks[checks$check == "Records by distance", ]
}

# Each record is repeated, as by an animal that lingers, and those within 2 m `near` times as often.
lingering_survey <- function(seed, near = 1) {
  withr::with_seed(seed, still_survey(50, edit = function(records) {
    stay <- (1 + rgeom(nrow(records), 1 / 6)) * ifelse(records$distance < 2, near, 1)
    records[rep(seq_along(stay), stay), ]
  }))
}

test_that("animals that come to the camera fail the check, and so do those that pass under it", {
  drawn <- distance_check(lingering_survey(1, near = 4), breaks = 0:12, key = "auto")
  expect_lt(drawn$p_value, 0.05)
  expect_match(drawn$verdict, "more records within 2 m")
  missed <- distance_check(lingering_survey(1, near = 0), truncation = 12, key = "auto")
  expect_lt(missed$p_value, 0.05)
  expect_match(missed$verdict, "fewer records within 2 m")
})

test_that("the check's p-values are uniform when animals linger", {
  p_values <- vapply(1:30, \(i) distance_check(lingering_survey(i), breaks = 0:6 * 2)$p_value, 0)
  expect_gt(suppressWarnings(ks.test(p_values, "punif"))$p.value, 0.001)
})

test_that("a key with as many parameters as the bins allow does not fail", {
  expect_gt(distance_check(lingering_survey(1, near = 3), breaks = c(0, 5, 12))$p_value, 0.05)
})

test_that("a site's log-likelihood is its negative binomial count and its distances", {
  survey <- withr::with_seed(1, still_survey(30))
  fit <- fit_quickly(survey, breaks = c(0, 4, 12))
  draw <- as.list(draws_matrix(fit, c("D", "sigma", "site_sd"))[9, ])
  cells <- -diff(exp(-c(0, 4, 12)^2 / (2 * draw$sigma^2))) * 2 * draw$sigma^2 / 144
  distance <- with(survey$observations, distance[site == fit$units$site[[3]]])
  count <- dnbinom(length(distance), draw$site_sd^-2, mu = draw$D * sum(cells), log = TRUE)
  bins <- sum(log(cells / sum(cells))[1 + (distance >= 4)])
  expected <- count / fit$design_effects$encounters + bins / fit$design_effects$distances
  expect_equal(pointwise_log_lik(fit)[9, 1, 3], expected, tolerance = 1e-5)
})
