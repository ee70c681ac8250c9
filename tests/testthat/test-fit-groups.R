test_that("a change between sessions is covered as often as its interval says", {
  withr::local_seed(1)
  covered <- replicate(60, {
    fit <- suppressWarnings(fit_tomcat(
      two_year_survey(0.7), density = ~session, chains = 1, iter_warmup = 100, iter_sampling = 200
    ))
    change <- estimate_change(estimate_rate(fit, by = "session"))
    c(change$lower < 0.7 && 0.7 < change$upper, change$upper / change$lower)
  })
  expect_gt(mean(covered[1, ]), 0.9 - 3 * sqrt(0.9 * 0.1 / 60))
  # Unpaired sites would give a ratio of 2.4 between the limits.
  expect_lt(median(covered[2, ]), 2)
})

test_that("sessions come in order of date, and both kinds of effect are measured", {
  fit <- quick_tomcat(withr::with_seed(1, two_year_survey(sites = 150)), NULL, ~year)
  expect_equal(as.character(estimate_rate(fit, by = "session")$session), c("before", "after"))
  sds <- fit$summary(c("site_sd", "session_sd"))
  expect_recovers(list(estimate = sds$mean, sd = sds$sd), c(0.7, 0.6))
})

test_that("groups that the formula does not name are refused, with the formula to use", {
  survey <- rate_survey(habitat_covariates())
  fit <- quick_tomcat(survey, NULL, ~forest)
  expect_error(estimate_rate(fit, "soil"), "~ forest \\+ soil", class = "duiker_error_groups")
  expect_equal(nrow(estimate_rate(quick_tomcat(survey, NULL, ~ (1 | block)), "soil")), 3)
  sessions <- quick_tomcat(withr::with_seed(1, two_year_survey()))
  expect_error(estimate_rate(sessions, "session"), "~ session", class = "duiker_error_groups")
})

test_that("covariates explain the mean over the sites, and do not move it", {
  covariates <- withr::with_seed(1, data.frame(x = c(rnorm(59), 9)))
  rates <- withr::with_seed(2, c(exp(covariates$x[-60]), 0.5) * rgamma(60, 1, 1))
  survey <- rate_survey(covariates, rates)
  fit <- quick_tomcat(survey, NULL, ~x)
  seen <- nrow(survey$observations) / 600
  expect_gt(mean(predict(fit)$estimate) / 2, 2 * seen)
  expect_lt(abs(estimate_rate(fit)$estimate / seen - 1), 0.15)
})

test_that("a stratum with no records says so, and is the same whichever level is first", {
  covariates <- habitat_covariates()
  empty <- function(levels) {
    covariates$soil <- factor(covariates$soil, levels)
    survey <- rate_survey(covariates, covariates$soil != "clay")
    expect_warning(fit <- quick_tomcat(survey, NULL, ~soil, iter_sampling = 2000), "soil.*clay")
    expect_message(rates <- estimate_rate(fit, "soil"), "No record.*clay")
    log(estimate_draws(rates[rates$soil == "clay", ]))
  }
  first <- empty(c("clay", "loam", "sand"))
  last <- empty(c("sand", "loam", "clay"))
  expect_mean_near(first, mean(last), posterior::mcse_mean(c(last)))
})

test_that("one wild cell does not rule an abundance, and its area is reported", {
  fit <- fit_quickly(simulate_ctds(cover_effect = 0.8, seed = 1), breaks = 0:12, density = ~cover)
  surveyed <- range(fit$survey$covariates$cover)
  grid <- data.frame(cover = c(seq(-1, 1, length.out = 999), 20), km2 = rep(1:2, c(999, 1)))
  expect_message(held <- estimate_abundance(fit, "km2", grid), "2 of 1,001 km")
  expect_equal(held$clamped_area, 2)
  at_edge <- transform(grid, cover = pmin(cover, surveyed[[2]]))
  expect_equal(held$estimate, estimate_abundance(fit, "km2", at_edge)$estimate)
  expect_gt(estimate_abundance(fit, "km2", grid, clamp = FALSE)$estimate, 100 * held$estimate)
})

test_that("cameras with no records, and so no detection covariate, have average detection", {
  survey <- simulate_ctds(60, site_sd = 1.5, detection_effect = 0.3, seed = 1)
  detected <- \(survey) fit_ctds(survey, breaks = 0:12, detection = ~undergrowth, seed = 1)
  whole <- estimate_density(detected(survey))
  empty <- !survey$covariates$site %in% survey$observations$site
  survey$covariates$undergrowth[empty] <- NA
  expect_message(
    fit <- detected(survey),
    "average"
  )
  expect_lt(abs(estimate_density(fit)$estimate - whole$estimate), 0.5 * whole$sd)
  survey$covariates$undergrowth[which(!empty)[[1]]] <- NA
  expect_error(
    detected(survey),
    "missing",
    class = "duiker_error"
  )
})

test_that("records with dates alone give a rate and a map, and no activity", {
  covariates <- habitat_covariates()
  timed <- rate_survey(covariates, 0.5 * exp((covariates$forest - 50) / 20), days = 30)
  records <- with(timed$observations, data.frame(site, date = format(time, "%F")))
  dated <- suppressMessages(camera_survey(timed$deployments[-1], records, timed$covariates))
  expect_message(fit <- quick_tomcat(dated, NULL, ~forest), "no times of day")
  rate <- estimate_rate(fit)
  expect_recovers(rate, nrow(records) / 1800, sds = 3)
  expect_gt(min(check_fit(fit)$p_value), 0.01)
  expect_error(estimate_activity(fit), "no times of day", class = "duiker_error")
})
