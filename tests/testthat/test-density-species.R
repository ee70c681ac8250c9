species <- c("deer", "hare [{x}]")
survey <- withr::with_seed(1, {
  records <- \(name, ...) {
    data.frame(still_survey(...)$observations[c("site", "distance")], species = name)
  }
  camera_survey(
    still_survey()$deployments,
    rbind(records(species[[1]], 400, sigma = 7), records(species[[2]], 400, sigma = 2.5)),
    data.frame(site = 1:30, cover = rnorm(30))
  )
})
fit <- fit_quickly(survey, species, breaks = 0:12, density = ~cover)

test_that("each species has its own detection function", {
  density <- estimate_density(fit)
  expect_equal(density$species, species)
  expect_lt(max(abs(density$estimate / 400 - 1)), 0.1)
  expect_recovers(estimate_detection(fit, 4), exp(-8 / c(49, 6.25)))
  expect_equal(fit$summary("D")$median, density$estimate)
  expect_equal(fit$summary("sigma")$variable, sprintf("sigma[%s]", species))
  one <- estimate_effective_radius(fit, data.frame(species = species[[2]]))
  expect_equal(one$estimate, estimate_effective_radius(fit)$estimate[[2]])
  expect_lt(abs(cor(draws_matrix(fit, "D"))[1, 2]), 4 / sqrt(500))
})

test_that("a fit of several species answers every question, also once saved", {
  skip_if_not_installed("loo")
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  saved <- readRDS(file)
  for (answer in list(predict(saved), estimate_effects(saved), estimate_response(saved, "cover"))) {
    expect_equal(unique(answer$species), species)
  }
  expect_equal(sum(endsWith(check_fit(saved)$check, ": deer")), 2)
  expect_length(residuals(saved), 60)
  each <- vapply(species_fits(saved), \(own) sum(pointwise_log_lik(own)), 0)
  expect_equal(sum(pointwise_log_lik(saved)), sum(each))
  expect_equal(nrow(compare_fits(saved, fit_quickly(survey, species, breaks = 0:12))), 2)
  expect_output(print(summary(saved)), "Density of hare [{x}]", fixed = TRUE)
  for (type in c("detection", "density", "availability")) {
    expect_s3_class(ggplot2::ggplot_build(autoplot(saved, type)), "ggplot_built")
  }
})

test_that("breaks can be given by species, and a problem names its species", {
  breaks <- stats::setNames(list(0:12, 0:5), species)
  own <- fit_quickly(survey, species, breaks = breaks)
  curves <- estimate_detection(own)
  expect_equal(as.vector(tapply(curves$distance, curves$species, max)), c(12, 5))
  expect_lt(max(abs(estimate_density(own)$estimate / 400 - 1)), 0.15)
  expect_refusal(fit_quickly(survey, species, breaks = breaks[1]), "argument", "name each")
  expect_refusal(
    fit_quickly(survey, species, breaks = breaks, share_detection = TRUE), "argument", "must share"
  )
  breaks[[2]] <- 20:22
  expect_refusal(fit_quickly(survey, species, breaks = breaks), "thin_data", "For \"hare \\[\\{x")
})

test_that("species can share a detection function, or its form", {
  shared <- fit_quickly(survey, species, breaks = 0:12, share_detection = TRUE)
  expect_length(unique(estimate_effective_radius(shared)$estimate), 1)
  by_form <- fit_quickly(survey, species, breaks = 0:12, detection = ~species)
  expect_recovers(estimate_density(by_form), c(400, 400))
  expect_equal(predict(by_form, data.frame(id = 1))$species, species)
  expect_equal(nrow(check_fit(by_form)), 3)
})

test_that("a community of density fits answers and reports as one", {
  skip_if_not_installed("htmltools")
  fits <- suppressMessages(fit_community(
    survey, model = fit_ctds, breaks = 0:12, key = "half_normal", activity_level = 1, chains = 2,
    seed = 1
  ))
  expect_setequal(estimate_abundance(fits, 10)$species, species)
  for (x in list(fits, fit)) {
    expect_match(unlist(report_parts(x)$findings), "density of deer", all = FALSE)
  }
})
