test_that("a site's log-likelihood is the integral over its effect", {
  covariates <- habitat_covariates(8)
  survey <- rate_survey(covariates, c(0, 0.2, 0.5, 1, 3, 10, 40, 90), days = 3)
  fit <- suppressWarnings(quick_tomcat(
    survey, NULL, ~forest, ~rain, inclusion = 1, iter_sampling = 50, activity_model = "steps",
    priors = list(shift = 0)
  ))
  draw <- draws_matrix(fit, NULL)[77, ]
  rate <- exp(draw[["intercept"]] + scale(covariates$forest) * draw[["density[forest]"]]) *
    plogis(scale(covariates$rain) * draw[["detection[rain]"]])
  by_site <- vapply(split(list2DF(fit_cells(fit)), fit$cells$unit), function(cells) {
    mean <- rate[cells$unit] *
      cells$days *
      draw[sprintf("activity[%d]", (cells$interval + 1) %/% 2)]
    effect <- exp(seq(-80, 6, 0.01))
    means <- outer(mean, effect)
    given <- colSums(cells$hits * log(-expm1(-means)) - (cells$trials - cells$hits) * means)
    shape <- draw[["site_sd"]]^-2
    log(0.01 * sum(exp(given + dgamma(effect, shape, shape, log = TRUE)) * effect))
  }, 0)
  expect_equal(unname(pointwise_log_lik(fit)[27, 2, ]), unname(by_site), tolerance = 1e-6)
})

test_that("checks and leave-one-site-out both notice missing site effects", {
  skip_if_not_installed("loo")
  survey <- simulate_tomcat(density = NULL, detection = NULL, site_sd = 1, seed = 1)
  with <- quick_tomcat(survey)
  without <- quick_tomcat(survey, site_effects = FALSE)
  expect_gt(min(check_fit(with)$p_value), 0.01)
  expect_lt(check_fit(without)$p_value[[1]], 0.01)
  elpd <- \(fit) suppressWarnings(fit$loo())$pointwise[, "elpd_loo"]
  expect_length(elpd(with), 60)
  expect_gt(sum(elpd(with)), sum(elpd(without)) + 20)
})

test_that("the check by time of day notices a curve that is too coarse", {
  survey <- simulate_tomcat(density = NULL, detection = NULL, seed = 1)
  expect_lt(check_fit(quick_tomcat(survey, activity_intervals = 4))$p_value[[2]], 0.01)
})

test_that("fitted counts allow for site effects, which fill the intervals of busy sites", {
  rates <- withr::with_seed(1, 60 * rgamma(60, 0.5, 0.5))
  fit <- suppressWarnings(classes = "duiker_warning_convergence", quick_tomcat(
    rate_survey(habitat_covariates(), rates, days = 3), observation_intervals = 24,
    activity_intervals = 4, activity_model = "steps"
  ))
  totals <- rowSums(replicated_counts(fit)$simulated)
  # At the posterior means, and so not quite the mean over the draws.
  expect_lt(abs(sum(fitted(fit)) - mean(totals)), 4 * sd(totals) / 20 + 0.01 * mean(totals))
})
