test_that("under the right model, quantile residuals are standard normal", {
  survey <- simulate_tomcat(300, per_day = 0.2, detection = NULL, seed = 1)
  fit <- quick_tomcat(survey, NULL, ~ x1 + x2, spatial = FALSE, activity_model = "steps")
  expect_gt(ks.test(residuals(fit), "pnorm")$p.value, 0.001)
  plain <- quick_hours_fit(survey, model = fit_tomcat, seed = 1)
  expect_gt(cor(residuals(plain), survey$covariates$x1), 0.5)
  expect_equal(unname(coef(fit)[-1]), estimate_effects(fit)$estimate)
  expect_named(fitted(fit), survey$covariates$site)
})

test_that("every kind of fit gives its counts, their fitted values, coefficients and a plot", {
  survey <- simulate_ctds(cover_effect = 0.5, seed = 1)
  fits <- list(
    fit_quickly(survey, breaks = 0:12, density = ~cover), fit_activity(survey, seed = 1),
    ctds_model()$sample(ctds_data(survey$observations, 0:12), seed = 1)
  )
  withr::local_pdf(NULL)
  for (fit in fits) {
    counts <- fitted(fit) + residuals(fit, "response")
    expect_equal(sum(counts), nrow(survey$observations), tolerance = 0.001)
    expect_equal(sum(fitted(fit)), sum(counts), tolerance = 0.15)
    expect_gt(cor(residuals(fit), residuals(fit, "response")), 0.5)
    expect_equal(unname(coef(fit)), fit$summary(names(coef(fit)))$median)
    expect_equal(plot(fit)$labels, autoplot(fit)$labels)
  }
})

test_that("a community answers as its species do, with the key species", {
  fits <- fit_community(simulate_tomcat(species = c("a", "b"), seed = 1), density = ~x1, seed = 1)
  questions <- list(
    estimate_rate, estimate_activity, estimate_activity_level, \(fit) estimate_response(fit, "x1"),
    predict, check_fit
  )
  for (ask in questions) {
    all <- ask(fits)
    own <- ask(fits$b)
    expect_equal(unique(all$species), names(fits))
    expect_equal(as.list(all[all$species == "b", names(own)]), as.list(own), ignore_attr = TRUE)
    expect_no_error(ggplot2::ggplot_build(autoplot(all)))
  }
  rates <- estimate_rate(fits)
  expect_equal(estimate_draws(rates[rates$species == "b", ]), estimate_draws(estimate_rate(fits$b)))
  expect_equal(coef(fits)["a", ], coef(fits$a))
  expect_equal(nrow(attr(predict(fits), "cameras")), 60)
})

test_that("a p that no simulated survey reached is not printed as zero", {
  check <- tibble::new_tibble(
    list(check = c("A", "B"), p_value = c(0, 0.3), verdict = c("", "")), class = "duiker_check"
  )
  expect_output(print(check), "A, p < 0.01.*B, p = 0.30")
})
