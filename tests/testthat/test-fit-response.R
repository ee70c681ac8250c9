covariates <- habitat_covariates(150)
hump <- \(forest) 2 * exp(-((forest - 50) / 10)^2 / 2)
soils <- c(clay = 1, loam = 3, sand = 0.5)
survey <- rate_survey(covariates, hump(covariates$forest) * soils[covariates$soil])
fit <- quick_tomcat(survey, NULL, ~ s(forest) + s(rain) + soil)

test_that("a smooth follows a hump, and stays straight where the truth is", {
  response <- estimate_response(fit, "forest", c(35, 42, 50, 58, 65))
  expect_named(response, c("forest", "estimate", "sd", "lower", "upper"))
  # Half of the passes are recorded, and clay is the first of the commonest soils.
  expect_lt(max(abs(response$estimate / 2 - hump(response$forest)) / (response$sd / 2)), 4)
  expect_lt(max(response$sd / response$estimate), 0.2)
  effects <- estimate_effects(fit)
  expect_equal(effects$inclusion, rep(1, 4))
  expect_gt(effects$curved[[1]], 0.99)
  expect_lt(effects$curved[[2]], 0.5)
  expect_equal(range(estimate_response(fit, "rain")$rain), range(covariates$rain))
})

test_that("a factor's effects are log ratios to its named first level", {
  effects <- estimate_effects(fit)[3:4, ]
  expect_equal(effects$reference, c("clay", "clay"))
  expect_recovers(effects, log(soils[-1]))
  ratios <- estimate_change(estimate_response(fit, "soil"))
  expect_equal(log(estimate_draws(ratios)), estimate_draws(effects))
})

test_that("among many covariates the hump is found, and the noise is left out", {
  noise <- withr::with_seed(3, as.data.frame(matrix(rnorm(150 * 30), 150)))
  wide <- rate_survey(cbind(covariates["forest"], noise), hump(covariates$forest))
  effects <- estimate_effects(quick_tomcat(wide, NULL, ~.))
  expect_gt(effects$inclusion[[1]], 0.99)
  expect_lt(sum(effects$inclusion[-1]), 1)
  expect_equal(estimate_effects(quick_tomcat(wide, NULL, ~., smooth = FALSE))$curved, numeric(31))
})

test_that("a response of detection is a chance, and bad requests are refused", {
  seen <- quick_tomcat(survey, NULL, ~soil, ~rain)
  chance <- estimate_draws(estimate_response(
    seen,
    "rain",
    mean(covariates$rain) + c(0, sd(covariates$rain))
  ))
  expect_equal(chance, unname(cbind(0.5, plogis(draws_matrix(seen, "detection")))))
  expect_error(estimate_response(fit, "block"), "not a covariate", class = "duiker_error")
  expect_error(estimate_response(fit, "soil", "peat"), "peat", class = "duiker_error")
})

test_that("the plot draws the curve, or a point for each level", {
  curve <- estimate_response(fit, "forest")
  expect_equal(ggplot2::layer_data(autoplot(curve), 2)$y, curve$estimate)
  levels <- estimate_response(fit, "soil")
  expect_equal(ggplot2::layer_data(autoplot(levels))$ymax, levels$upper)
})
