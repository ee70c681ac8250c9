wave <- \(t) 1 + 0.8 * cos(t)

test_that("free levels have their Dirichlet posterior", {
  hours <- rep(c(3, 9, 15, 21), c(2, 9, 0, 5))
  # Each time is in the second half of a step, so both shifts see the same counts, one step apart.
  fit <- fit_activity(
    hours + 1, unit = "hours", activity_model = "steps", activity_intervals = 4, seed = 1
  )
  draws <- draws_matrix(fit, c("activity", "shift"))
  for (step in 1:4) expect_average(draws[, step], 4 * c(3, 10, 1, 6)[[step]] / 20)
  expect_average(draws[, "shift"], 0.5)
})

test_that("bursts widen the band, with sites or without, and it still holds the truth", {
  set.seed(1)
  covered <- replicate(16, {
    pass <- rep(1:200, 1 + rgeom(200, 0.2))
    site <- sample(30, 200, TRUE)[pass]
    hours <- draw_hours(200, wave)[pass]
    vapply(list(site, NULL), function(site) {
      curve <- estimate_activity(suppressWarnings(fit_hours(hours, site = site)))
      truth <- wave(curve$hour * pi / 12)
      mean(curve$lower < truth & truth < curve$upper)
    }, 1)
  })
  for (row in 1:2) expect_gt(mean(covered[row, ]) + 3 * sd(covered[row, ]) / 4, 0.9)
})

test_that("a schedule is not mistaken for a daily pattern", {
  set.seed(1)
  by_day <- 1:10
  deployments <- data.frame(site = 1:20, start = "2024-01-01", end = "2024-01-30")
  deployments[by_day, c("daily_start", "daily_end")] <- list("06:00", "18:00")
  site <- sample(20, 6000, TRUE, rep(c(5, 1), each = 10))
  hour <- ifelse(site %in% by_day, runif(6000, 6, 18), runif(6000, 0, 24))
  time <- as.POSIXct("2024-01-01", tz = "UTC") + 86400 * sample(0:29, 6000, TRUE) + 3600 * hour
  curve <- estimate_activity(
    fit_activity(camera_survey(deployments, data.frame(site, time)), seed = 1)
  )
  # About 500 records fall at night, so its level has an sd of 6%.
  expect_lt(max(abs(curve$estimate - 1)), 0.2)
})

test_that("a seed gives the same draws on any number of cores, and fits survive saving", {
  survey <- simulate_tomcat(sites = 20, seed = 1)
  fit <- fit_activity(survey, seed = 2, cores = 1)
  expect_identical(fit$draws(), fit_activity(survey, seed = 2, cores = 2)$draws())
  expect_identical(
    estimate_activity_level(unserialize(serialize(fit, NULL))), estimate_activity_level(fit)
  )
  expect_output(print(fit), "records at .* sites")
})

test_that("thin data get an answer that says so, or a clear error", {
  expect_warning(
    fit <- fit_activity("06:00", seed = 1, iter_sampling = 3000), class = "duiker_warning_thin_data"
  )
  expect_true(all(is.finite(as.matrix(estimate_activity(fit)))))
  expect_warning(level <- estimate_activity_level(fit), class = "duiker_warning_thin_data")
  expect_gt(level$upper - level$lower, 0.5)
  expect_warning(fit_activity(simulate_tomcat(sites = 1, per_day = 3, seed = 1)), "one site")
  expect_error(fit_activity(simulate_tomcat(per_day = 0, seed = 1)), class = "duiker_error_data")
})

test_that("records with a date alone are never read as midnight", {
  survey <- camera_survey(
    data.frame(site = c("a", "b"), start = "2024-01-01", end = "2024-01-31"),
    data.frame(
      site = c("a", "b"),
      time = c(sprintf("2024-01-%02d 12:%02d", 1:20, 1:20), rep("2024-01-05", 30))
    )
  ) |> suppressMessages()
  expect_message(fit <- fit_activity(survey, activity_model = "steps", seed = 1), "30 records")
  expect_length(fit$activity$clock, 20)
})

test_that("arguments that do not apply are refused", {
  survey <- simulate_tomcat(sites = 5, seed = 1)
  expect_error(fit_activity(survey, unit = "hours"), "unit", class = "duiker_error_argument")
  expect_error(fit_hours(7:20, time = "solar"), "survey", class = "duiker_error_argument")
  expect_error(fit_hours(7:20, site = 1:3), "site", class = "duiker_error_argument")
})

test_that("check_fit() passes a good curve and fails one that is too coarse", {
  set.seed(1)
  hours <- draw_hours(2000, \(t) exp(cos(7 * t)))
  expect_gt(check_fit(fit_hours(hours))$p_value, 0.01)
  coarse <- suppressWarnings(fit_hours(hours, activity_intervals = 3))
  expect_lt(check_fit(coarse)$p_value, 0.01)
})

test_that("the log-likelihood of steps by site is multinomial", {
  hours <- c(1, 1, 7, 13, 19, 19, 2, 8, 14, 20) + 3
  fit <- fit_hours(
    hours, site = rep(1:2, c(6, 4)), activity_model = "steps", activity_intervals = 4, seed = 1
  )
  curves <- activity_curves(fit, 8)
  expect_equal(
    as.vector(pointwise_log_lik(fit)[, , 1]), drop(log(curves[, 1:4 * 2] / 8) %*% c(2, 1, 1, 2))
  )
  expect_equal(dim(pointwise_log_lik(fit_hours(hours)))[[3]], 10)
})

test_that("a site's log-likelihood is the mean over the curves that it might have had", {
  set.seed(1)
  fit <- quick_hours_fit(shifting_survey(sites = 20, curve_sd = 0.6, visits = 15))
  counts <- unit_tally(fit$activity)$counts / rep(unit_burst_sizes(fit$activity), each = 48)
  angles <- outer(interval_hours(48) * pi / 12, rep(1:4, each = 2))
  waves <- cos(angles - rep(c(0, pi / 2), each = 48))
  input <- smooth_draws(fit, 1)
  whole_day <- list(group = 1, share = 1, steps = 48, watched = rep(1, 48))
  own <- replace(without_departures(input), "rows", 1)
  usual <- drop(call_core(rs_summarise_activity(c(own, whole_day))))
  departures <- matrix(rnorm(8 * 5e4), 8) * rep(sqrt(input$variances[1:4]), each = 2)
  curves <- proportions(usual * exp(waves %*% departures), 2)
  plain <- log(rowMeans(exp(crossprod(counts, log(curves)))))[colSums(counts) > 0]
  expect_lt(max(abs(pointwise_log_lik(fit)[1, 1, ] - plain)), 0.25)
})

test_that("effort without dates is named as it was given", {
  records <- data.frame(site = c("a", "b"), time = sprintf("2024-03-01 %02d:30", 0:23))
  for (effort in c("days", "snapshots")) {
    cameras <- stats::setNames(data.frame(c("a", "b"), 30), c("site", effort))
    expect_message(
      fit_activity(camera_survey(cameras, records), seed = 1), paste("Effort in", effort)
    )
  }
})
