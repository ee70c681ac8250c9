test_that("short or stunted runs warn in plain words", {
  run <- \(...) ctds_model()$sample(groups_data(), seed = 1, ...)
  expect_warning(run(iter_sampling = 10), "not run long enough", class = "duiker_warning")
  expect_warning(fit <- run(max_treedepth = 2), "cut short", class = "duiker_warning")
  expect_message(summary <- fit$diagnostic_summary(), "max_treedepth")
  depths <- unclass(fit$sampler_diagnostics())[, , "treedepth__"]
  expect_equal(summary$num_max_treedepth, colSums(depths == 2), ignore_attr = TRUE)
})

test_that("E-BFMI is judged by cmdstanr's threshold", {
  fit <- sample_small()
  warned <- \(ebfmi) hamiltonian_problems(fit, list(ebfmi = ebfmi))
  expect_match(warned(c(1, 0.29)), "E-BFMI")
  expect_null(warned(c(1, 0.31)))
})

test_that("a fit counts the trajectories that really diverged", {
  # Half the sites are empty, so under a wide prior their rate has a flat tail and then a cliff.
  survey <- rate_survey(data.frame(x = rep(0:1, each = 15)), rep(c(5, 0), each = 15))
  fit <- suppressWarnings(fit_tomcat(
    survey, NULL, ~x, inclusion = 1, slab_sd = 100, site_effects = FALSE, seed = 1
  ))
  counted <- fit$diagnostic_summary(quiet = TRUE)$num_divergent
  expect_gt(sum(counted), 0)
  expect_equal(counted, colSums(unclass(fit$sampler_diagnostics())[, , 1]), ignore_attr = TRUE)
  easy <- quick_tomcat(rate_survey(habitat_covariates()), NULL, ~forest, activity_model = "steps")
  expect_equal(easy$diagnostic_summary()$num_divergent, c(0, 0))
})

test_that("more draws than memory could hold are refused before any is made", {
  survey <- simulate_ctds(seed = 1)
  expect_error(
    fit_ctds(survey, breaks = 0:12, chains = 100, iter_sampling = 1e7), "5,000,000",
    class = "duiker_error_limit"
  )
  wide <- rate_survey(as.data.frame(matrix(sin(1:6000), 20)))
  expect_error(fit_tomcat(wide, NULL, ~., iter_sampling = 1e6), "4 GB", class = "duiker_error")
})
