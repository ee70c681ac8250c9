test_that("a saved fit answers every method in a new process", {
  skip_if_not_installed("loo")
  answers <- function(paths) {
    lapply(lapply(paths, readRDS), \(fit) {
      list(
        fit$draws(), fit$summary(), suppressWarnings(fit$loo())$estimates, fit$time(),
        fit$diagnostic_summary(), fit$metadata(), fit$num_chains(), capture.output(print(fit)),
        class(autoplot(fit))
      )
    })
  }
  paths <- c(withr::local_tempfile(), withr::local_tempfile())
  sample_small()$save_object(paths[[1]])
  fit_quickly(withr::with_seed(1, still_survey()), breaks = 0:12)$save_object(paths[[2]])
  expect_identical(in_new_r(answers, paths), answers(paths))
})

test_that("a fit from a later format is refused", {
  fit <- sample_small()
  fit$format <- fit_format + 1
  expect_error(fit$draws(), "Update duiker", class = "duiker_error_format")
})

test_that("what a fit warned of stays with it, in its print and its report", {
  skip_if_not_installed("htmltools")
  thin <- rate_survey(habitat_covariates(8), 0.05)
  expect_warning(fit <- quick_tomcat(thin), "says little")
  fit <- unserialize(serialize(fit, NULL))
  expect_output(print(fit), "Warning: .*says\\s+little")
  expect_output(print(report_parts(fit)$findings), "says little")

  survey <- simulate_ctds(seed = 1)
  expect_warning(short <- fit_ctds(survey, breaks = 0:12, iter_sampling = 5), "long enough")
  expect_output(print(short), "long enough")
  expect_output(print(summary(short)), "long enough")
  expect_length(fit_ctds(survey, breaks = 0:12, seed = 1)$warnings, 0)
})

test_that("a community saves its survey once, and each species' fit stands alone", {
  survey <- simulate_tomcat(sites = 40, per_day = 3, species = 8, seed = 1)
  fits <- suppressWarnings(fit_community(survey, chains = 1, iter_sampling = 50, seed = 1))
  size <- \(x) length(serialize(x, NULL))
  expect_lt(size(fits), 2 * size(survey))
  alone <- unserialize(serialize(fits[[3]], NULL))
  expect_identical(alone$survey, survey)
  expect_equal(check_fit(alone), check_fit(fits[[3]]))
})
