fit <- sample_small()

test_that("every method refuses an argument that it does not honour, by name", {
  skip_if_not_installed("loo")
  for (name in names(fit_methods())) {
    method <- do.call(`$`, list(fit, name))
    expect_error(method(permuted = TRUE), "permuted", class = "duiker_error_argument")
  }
  expect_error(fit$time(1), "unnamed", class = "duiker_error_argument")
  expect_error(fit$loo(moment_match = TRUE), "moment_match", class = "duiker_error_argument")
  expect_error(fit$loo(r_eff = "yes"), "r_eff", class = "duiker_error_argument")
  expect_error(fit$summary("N", probs = 0.5), "probs", class = "duiker_error_argument")
  expect_error(fit$save_object(), "file", class = "duiker_error_argument")
  expect_error(sample_small(fixed_param = TRUE), "fixed_param", class = "duiker_error_argument")
  expect_error(sample_small(diagnostics = ""), "diagnostics", class = "duiker_error_argument")
})

test_that("the arguments that are taken have their effect", {
  skip_if_not_installed("loo")
  loo <- \(...) suppressWarnings(fit$loo(...))
  expect_equal(loo(moment_match = FALSE, r_eff = NULL, cores = 1), loo())
  expect_s3_class(loo(save_psis = TRUE)$psis_object, "psis")
  expect_s3_class(loo(is_method = "tis"), "tis_loo")
  expect_equal(unique(loo(r_eff = 0.5)$diagnostics$r_eff), 0.5)
  expect_equal(fit$draws(variable = "N"), fit$draws("N"))
  expect_named(fit$summary("N", "mean", top = max, high = ~ max(.x) + 1, .cores = 1)[-1],
               c("mean", "top", "high"))
  path <- withr::local_tempfile()
  fit$save_object(path, ascii = TRUE, compress = FALSE)
  expect_equal(readLines(path, 1), "A")
  expect_identical(
    sample_small(adapt_engaged = TRUE, fixed_param = FALSE, metric = "diag_e")$draws(), fit$draws()
  )
})

test_that("a method of cmdstanr that is absent says so, and other absent items are NULL", {
  expect_identical(fit$return_codes(), c(0L, 0L))
  expect_error(fit$output_files(), "$output_files()", fixed = TRUE, class = "duiker_error_method")
  expect_error(ctds_model()$optimize(groups_data()), "optimize", class = "duiker_error_method")
  expect_null(fit$designs)
  expect_null(ctds_model()$designs)
})
