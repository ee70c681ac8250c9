normal_sample <- function(n) structure(rnorm(n, 2), truth = 2)
mean_interval <- function(x) {
  se <- 1 / sqrt(length(x))
  data.frame(
    estimate = mean(x), sd = se, lower = mean(x) - 1.645 * se, upper = mean(x) + 1.645 * se
  )
}

test_that("a study of a normal mean finds its known bias, error and coverage", {
  study <- run_study(data.frame(n = c(4, 100)), normal_sample, mean_interval, 400, seed = 1)
  expect_lt(max(abs(study$bias) / study$bias_mcse), 4)
  expect_lt(max(abs(study$rmse - c(0.5, 0.1)) / study$rmse_mcse), 4)
  expect_lt(max(abs(study$coverage - 0.9) / study$coverage_mcse), 4)
  expect_equal(study$bias_mcse, c(0.5, 0.1) / 20, tolerance = 0.15)
  expect_no_warning(ggplot2::ggplot_build(autoplot(study, target_cv = 0.2)))
})

test_that("failed replicates are counted and shown, also when a whole scenario fails", {
  fit <- \(x) if (length(x) == 1 || x[[1]] > 3) stop("too {large} 100%s") else mean_interval(x)
  expect_warning(
    study <- run_study(data.frame(n = c(1, 5, 9)), normal_sample, fit, 40, seed = 1),
    "too {large} 100%s",
    fixed = TRUE
  )
  expect_equal(study$replicates + study$failed, c(40, 40, 40))
  expect_equal(study$failed == 40, c(TRUE, FALSE, FALSE))
  expect_equal(nrow(attr(study, "problems")), sum(study$failed))
})

test_that("an estimate finds its truth, and a column that nothing takes is refused", {
  fit <- \(survey, key) estimate_density(fit_quickly(survey, breaks = 0:12, key = key))
  study <- run_study(data.frame(density = 7, key = "hazard_rate"), simulate_ctds, fit, 2, seed = 1)
  expect_equal(study$truth, 7)
  expect_error(
    run_study(data.frame(m = 1), normal_sample, mean_interval), "column", class = "duiker_error"
  )
})

test_that("a folder resumes without repeats, and refuses another study", {
  folder <- withr::local_tempdir()
  calls <- 0
  centre <- 2
  counted <- function(n) {
    calls <<- calls + 1
    structure(rnorm(n, centre), truth = centre)
  }
  study <- \(replicates, n = 5, ...) {
    run_study(data.frame(n), counted, mean_interval, replicates, ...)
  }
  study(3, seed = 1, folder = folder)
  resumed <- study(8, folder = folder)
  expect_equal(calls, 8)
  expect_identical(resumed, study(8, seed = 1))
  expect_error(study(8, seed = 2, folder = folder), "seed", class = "duiker_error_study")
  expect_error(study(8, n = 6, folder = folder), "scenarios", class = "duiker_error_study")
  centre <- 3
  expect_error(study(8, folder = folder), "centre", class = "duiker_error_study")
})

test_that("a change has a power: the share of intervals that leave out no change", {
  # A known sd, so that the power is that of a z test.
  change <- function(fall, scale) {
    draws <- cbind(rep(1, 2000), exp(fall + rnorm(1, 0, 0.1) + qnorm(ppoints(2000), 0, 0.1)))
    estimate <- new_estimate(list(year = 1:2), draws, 0.9, "duiker_density", "D", "Density")
    result <- estimate_change(estimate, scale = scale)
    result$truth <- if (scale == "ratio") exp(fall) else exp(fall) - 1
    result
  }
  scenarios <- expand.grid(fall = c(0, -0.2), scale = c("ratio", "difference"))
  study <- run_study(scenarios, \(fall) fall, change, 200, seed = 1)
  expected <- pnorm(qnorm(0.05) - study$fall / 0.1) + pnorm(qnorm(0.05) + study$fall / 0.1)
  expect_lt(max(abs(study$power - expected) / study$power_mcse), 4)
  expect_s3_class(ggplot2::ggplot_build(autoplot(study, target_power = 0.8)), "ggplot_built")
})

test_that("the changes and the trend of simulated sessions find their truth", {
  simulate <- \(sites) simulate_ctds(sites, 5, sessions = 3, change = 0.7)
  density <- \(survey) {
    estimate_density(fit_quickly(survey, breaks = 0:12, density = ~session), by = "session")
  }
  study <- \(ask) run_study(data.frame(sites = 20), simulate, \(x) ask(density(x)), 1, seed = 1)
  expect_equal(study(estimate_change)$truth, c(0.7, 0.49))
  expect_equal(study(\(x) estimate_trend(x, "session"))$truth, 0.7)
  plain <- study(identity)
  expect_equal(plain$truth, c(10, 7, 4.9))
  expect_false("power" %in% names(plain))
})
