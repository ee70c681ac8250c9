test_that("the usual model's posterior is that of a sum over a grid", {
  # Fast visits and a part occasion, where the waits that the sampler draws matter most.
  survey <- simulate_occupancy(40, 17, per_day = 0.2, site_sd = 0, detection = NULL, seed = 1)
  history <- detection_history(survey)
  grid <- expand.grid(intercept = seq(-2, 5, 0.05), detection_intercept = seq(-3, -0.5, 0.02))
  by_site <- mapply(grid$intercept, grid$detection_intercept, FUN = function(a, b) {
    given <- exp(rowSums(dbinom(history$y, 1, -expm1(-exp(b) * history$effort), log = TRUE)))
    log(plogis(a) * given + plogis(-a) * (rowSums(history$y) == 0))
  })
  prior <- dnorm(grid$intercept, 0, 1.5) * dnorm(grid$detection_intercept, -3, 2)
  weights <- proportions(exp(colSums(by_site)) * prior)
  means <- colSums(weights * grid)

  fit <- quick_occupancy(survey, site_effects = FALSE, iter_sampling = 4000)
  found <- fit$summary(names(grid), "mean", "sd", "mcse_mean", "mcse_sd")
  expect_all_true(abs(found$mean - means) < 4 * found$mcse_mean)
  expect_all_true(abs(found$sd - sqrt(colSums(weights * grid^2) - means^2)) < 4 * found$mcse_sd)
  log_lik <- matrix(pointwise_log_lik(fit), ncol = 40)
  errors <- apply(log_lik, 2, posterior::mcse_mean)
  expect_all_true(abs(colMeans(log_lik) - drop(by_site %*% weights)) < 4 * errors)
})

test_that("with site effects, the posterior is the prior weighted by the integrated likelihood", {
  withr::local_seed(1)
  count <- 12000
  for (sessions in 1:2) {
    survey <- simulate_occupancy(12, 38, per_day = 0.15, site_sd = 1, sessions = sessions, seed = 1)
    fit <- suppressWarnings(
      quick_occupancy(survey, iter_sampling = count / 2), classes = "duiker_warning_thin_data"
    )
    prior <- cbind(
      intercept = rnorm(count, 0, 1.5), detection_intercept = rnorm(count, -3, 2),
      site_sd = abs(rnorm(count, 0, 0.55)), session_sd = sqrt(expm1(rnorm(count, 0, 0.55)^2)),
      occupancy_site_sd = rexp(count)
    )[, variable_names(fit)]
    found <- fit$summary(NULL, "mean", "mcse_mean")
    fit$stored[, , colnames(prior)] <- prior
    weights <- proportions(exp(rowSums(matrix(pointwise_log_lik(fit), count))))
    means <- colSums(weights * prior)
    variances <- colSums(weights^2 * sweep(prior, 2, means)^2)
    expect_all_true(abs(found$mean - means) < 4 * sqrt(variances + found$mcse_mean^2))
  }
})

test_that("unequal cameras fool the usual model, which its check shows, and not the default", {
  survey <- simulate_occupancy(600, site_sd = 1.2, detection = NULL, occupancy = NULL, seed = 1)
  truth <- mean(attr(survey, "truth")$occupied)
  usual <- quick_occupancy(survey, site_effects = FALSE)
  expect_lt(estimate_occupancy(usual, level = 0.99)$upper, truth)
  expect_match(check_fit(usual)$verdict[[1]], "site_effects = TRUE")
  expect_no_warning(fit <- fit_occupancy(survey, seed = 1, progress = FALSE))
  estimate <- estimate_occupancy(fit)
  expect_recovers(estimate, truth, sds = 3)
  expect_gt(check_fit(fit)$p_value[[1]], 0.01)
  comparison <- compare_fits(usual, fit)
  expect_lt(comparison$difference[[2]], -2 * comparison$se[[2]])
  expect_equal(comparison$fit[[1]], "fit")
})

test_that("sessions, a change and a covariate in both formulas are recovered", {
  survey <- simulate_occupancy(
    200, per_day = 0.15, occupancy = c(x1 = 1), detection = c(x1 = -0.5), sessions = 3,
    change = 0.8, session_sd = 0.4, occupancy_site_sd = 1.2, seed = 1
  )
  fit <- quick_occupancy(survey, occupancy = ~ x1 + year, detection = ~x1, spatial = FALSE)
  scale <- sd(survey$covariates$x1)
  truth <- c(
    "occupancy[x1]" = scale, "detection[x1]" = -0.5 * scale, site_sd = 0.6, session_sd = 0.4,
    occupancy_site_sd = 1.2
  )
  found <- fit$summary(names(truth))
  expect_recovers(list(estimate = found$mean, sd = found$sd), truth, cv = 0.3, sds = 3.5)
  years <- estimate_occupancy(fit, "year")
  expect_recovers(years, attr(survey, "truth")$chances[, 1], sds = 3.5)
  trend <- estimate_trend(years, "year")
  expect_recovers(trend, 0.8, sds = 3.5)
  expect_refusal(estimate_occupancy(fit, "site"), "groups", "occupancy = ~ x1 \\+ year \\+ site")

  # A map's chances are means over the lasting effects.
  draws <- fit$draws(format = "df")
  eta <- draws$intercept + draws$`occupancy[x1]` * (1 - mean(survey$covariates$x1)) /
    estimate_effects(fit)$scale[[1]]
  chances <- rowMeans(plogis(eta + outer(draws$occupancy_site_sd, normal_quantiles(500))))
  place <- data.frame(x1 = 1, year = 2025)
  expect_equal(predict(fit, place)$estimate, median(chances), tolerance = 1e-3)
  expect_equal(estimate_occupancy(fit, newdata = place)$mean, mean(chances), tolerance = 1e-3)
  expect_equal(estimate_response(fit, "x1", 1)$estimate, median(chances), tolerance = 1e-3)
  rate <- exp(draws$detection_intercept)
  response <- estimate_response(fit, "x1", mean(survey$covariates$x1), part = "detection")
  expect_equal(response$estimate, median(1 - exp(-7 * rate)))
})

test_that("a fit with a field maps chances, plots, and is the same on any number of cores", {
  survey <- simulate_occupancy(60, occupancy = c(x1 = 3), seed = 1)
  fit <- quick_occupancy(survey, occupancy = ~x1, cores = 1)
  expect_identical(fit$draws(), quick_occupancy(survey, occupancy = ~x1, cores = 2)$draws())
  expect_named(coef(fit), c("intercept", "occupancy[x1]", "detection_intercept"))
  expect_output(print(fit), "Mean occupancy: 0\\..*field_sd")
  expect_equal(sum(fitted(fit)), sum(detection_history(survey)$y), tolerance = 0.15)
  map <- suppressMessages(predict(fit, attr(survey, "truth")$grid))
  expect_gt(max(map$estimate) / min(map$estimate), 20)
  legend <- plot_map(map)$scales$get_scales("fill")
  expect_match(legend$name, "Chance")
  expect_equal(diff(range(diff(legend$breaks))), 0)
  cells <- ggplot2::layer_data(autoplot(fit, "history"))
  expect_equal(sum(cells$fill == duiker_colours[["blue"]]), sum(detection_history(survey)$y))
})

test_that("the elephants' usual model agrees with unmarked 1.5", {
  habitat <- ~ fence + elevation + slope + tree_volume + to_river + to_dambo + to_boundary
  fit <- quick_occupancy(
    nkhotakota_survey(), "elephant", habitat, site_effects = FALSE, spatial = FALSE, inclusion = 1
  )
  unmarked <- c(-0.4599, 1.311, -0.1196, -0.3417, -0.01602, -0.2217, -0.009291, 0.1005)
  found <- fit$summary(c("intercept", "occupancy"))
  expect_all_true(abs(found$median - unmarked) < found$sd / 3)
  expect_lt(abs(estimate_occupancy(fit)$estimate - 0.4372), 0.01)
})

test_that("a species that is everywhere, or barely seen, says what cannot be known", {
  everywhere <- simulate_occupancy(60, share = 0.99, per_day = 0.5, seed = 1)
  expect_warning(fit <- quick_occupancy(everywhere), class = "duiker_warning_everywhere")
  expect_output(print(fit), "nearly everywhere")
  rare <- simulate_occupancy(60, share = 0.2, per_day = 0.01, seed = 1)
  expect_warning(quick_occupancy(rare), "hard to detect", class = "duiker_warning_thin_data")
})

test_that("what cannot be fitted is refused by its cause", {
  survey <- simulate_occupancy(20, seed = 1)
  expect_refusal(fit_occupancy(survey, "lynx"), "species")
  expect_refusal(fit_occupancy(simulate_occupancy(20, per_day = 0, seed = 1)), "data", "no record")
  expect_refusal(fit_occupancy(survey, occasion = 100), "data", "second occasion")
  expect_refusal(fit_occupancy(survey, priors = list(intercept = c(0, Inf))), "argument")
  expect_refusal(fit_occupancy(survey, density = ~x1), "argument")
  expect_refusal(fit_community(survey, model = "fit_occupancy"), "argument", "model")
  expect_refusal(simulate_occupancy(sessions = 3, change = 2), "argument", "change")
  expect_refusal(simulate_occupancy(occupancy = c(x = 1)), "argument")
})

test_that("a community of any model answers by species, and reports", {
  survey <- simulate_occupancy(share = c(fox = 0.3, hare = 0.7), sessions = 2, seed = 1)
  fits <- fit_community(
    survey, model = fit_occupancy, occupancy = ~ session + x1, spatial = FALSE, chains = 2, seed = 1
  )
  occupancy <- estimate_occupancy(fits)
  expect_equal(occupancy$species, c("hare", "fox"))
  expect_recovers(occupancy, c(0.7, 0.3), sds = 3.5)
  expect_equal(summary(fits)$occasions[[2]], sum(detection_history(survey, "fox")$y))
  expect_refusal(estimate_rate(fits), "argument", "fit_tomcat")
  activity <- fit_community(simulate_tomcat(species = 2, seed = 1), model = fit_activity, seed = 1)
  expect_s3_class(activity[[2]], "duiker_activity_fit")
  expect_output(print(activity), "2 species")

  skip_if_not_installed("htmltools")
  parts <- report_parts(fits)
  expect_match(toString(parts$findings), "Occupancy of hare rises with x1")
  expect_match(toString(parts$methods), "MacKenzie, Nichols")
  expect_no_match(toString(parts$methods), "Overlap|Tomcat")
  expect_output(print(report_parts(fits$fox)$estimates), "Change by year.*2025")
})
