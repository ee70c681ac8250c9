covariates <- stats::setNames(
  habitat_covariates()[c(1, 2, 4)],
  c("forest_100", "forest_2500", "trail")
)
survey <- rate_survey(covariates, exp(-(covariates$forest_100 - 50) / 20))
fit <- quick_tomcat(survey, NULL, ~., ~trail, inclusion = 0.1, smooth = FALSE)

test_that("effects are per sd, and inclusion is split by sign", {
  effects <- estimate_effects(fit)
  expect_equal(effects$part, c("density", "density", "detection"))
  expect_equal(effects$term, names(covariates))
  spread <- sd(covariates$forest_100)
  expect_equal(effects$scale[[1]], spread)
  expect_recovers(effects[1, ], -spread / 20)
  expect_equal(effects$negative[[1]], 1)
  expect_lt(effects$inclusion[[2]], 0.5)
  expect_equal(posterior::as_draws_df(effects[3, ])[[1]], as.vector(fit$draws("detection")))
})

test_that("a covariate that the data cannot speak of keeps its prior chance, half to each sign", {
  # So narrow a slab is the same to the likelihood as no effect.
  blind <- quick_tomcat(
    survey, NULL, ~., inclusion = 0.3, slab_sd = 1e-3, smooth = FALSE, iter_sampling = 2000
  )
  effects <- estimate_effects(blind)[2, ]
  draws <- blind$draws("density[forest_2500]")
  error <- \(event) 4 * posterior::mcse_mean(matrix(event + 0, ncol = 2))
  expect_lt(abs(effects$inclusion - 0.3), error(draws != 0))
  expect_lt(abs(effects$positive - 0.15), error(draws > 0))
  expect_lt(abs(effects$negative - 0.15), error(draws < 0))
})

test_that("a fit without covariates has no effects, and plots its activity", {
  plain <- quick_tomcat(survey)
  expect_equal(nrow(estimate_effects(plain)), 0)
  expect_s3_class(autoplot(plain), "ggplot")
  expect_error(autoplot(estimate_effects(plain)), "no covariates", class = "duiker_error")
})

test_that("the inclusion plot puts negative effects below zero, by buffer", {
  bars <- ggplot2::layer_data(autoplot(fit))
  expect_equal(nlevels(bars$PANEL), 2)
  expect_equal(as.numeric(bars$x[bars$ymin == -1]), 1)
  expect_equal(
    ggplot2::layer_data(autoplot(fit, "size", most = 1), 2)$x,
    estimate_effects(fit)$estimate[[1]]
  )
})

test_that("a long factor does not crowd covariates out of a plot, and keeps its order", {
  terms <- c(paste0("session", month.abb), "wetness")
  effects <- data.frame(
    part = "density", inclusion = 1, curved = 0, positive = c(rep(1, 12), 0.6),
    negative = c(rep(0, 12), 0.4), reference = c(rep("first", 12), NA)
  )
  expect_equal(levels(shown_effects(terms, effects, 4)), terms[c(1:3, 13)])
  effects$inclusion <- c(rep(0.2, 12), 0.9)
  expect_equal(levels(shown_effects(terms, effects, 3)), terms[c(13, 1:2)])
})
