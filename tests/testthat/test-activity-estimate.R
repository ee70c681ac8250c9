level_of <- function(hours, site = NULL, ...) {
  fit <- suppressWarnings(fit_activity(
    hours, unit = "hours", site = site, chains = 1, iter_warmup = 100, iter_sampling = 300
  ))
  unname(unlist(estimate_activity_level(fit, ...)[c("lower", "estimate", "upper")]))
}

test_that("the activity level is near the truth and covers it, also in bursts", {
  set.seed(1)
  pattern <- \(t) 0.1 + exp(4 * sin(t)) + exp(-4 * sin(t))
  truth <- (0.1 + 2 * besselI(4, 0)) / pattern(pi / 2)
  for (burst in c(1, 5)) {
    levels <- replicate(30, {
      pass <- rep(1:300, 1 + rgeom(300, 1 / burst))
      level_of(draw_hours(300, pattern)[pass], sample(30, 300, TRUE)[pass])
    })
    expect_average(levels[2, ], truth, slack = 0.01)
    expect_gte(sum(levels[1, ] < truth & truth < levels[3, ]), qbinom(0.001, 30, 0.9))
  }
})

test_that("the duikers' activity level agrees with the activity package", {
  videos <- utils::read.delim(shared_path("data", "duiker_tai", "VideoStartTimes_FullDays.txt"))
  for (site in list(NULL, substr(videos$folder, 1, 2))) {
    fit <- fit_activity(videos$hour + videos$minute / 60, unit = "hours", site = site, seed = 1)
    expect_lt(abs(estimate_activity_level(fit)$estimate - 0.335), 0.04)
  }
})

test_that("noise on a plateau is no peak, and a flat day's interval reaches 1", {
  set.seed(1)
  on_and_off <- replicate(10, level_of(draw_hours(1000, \(t) ifelse(cos(t) < 0, 1, 0.05)))[[2]])
  expect_average(on_and_off, 0.525, slack = 0.01)
  expect_gte(sum(replicate(10, level_of(runif(1000, 0, 24))[[3]]) == 1), qbinom(0.001, 10, 0.9))
})

test_that("a few dozen records leave room for a flat day, and for a narrow peak", {
  set.seed(1)
  narrow <- \(t) 0.05 + exp(15 * (cos(t) - 1))
  for (pattern in list(\(t) 1 + 0 * t, narrow)) {
    truth <- mean(pattern(interval_hours(1440) * pi / 12)) / pattern(0)
    levels <- replicate(20, level_of(draw_hours(30, pattern)))
    expect_gte(sum(levels[1, ] < truth & truth <= levels[3, ]), qbinom(0.001, 20, 0.9))
  }
})

test_that("the level is that of the fitted curve, in which Tomcat counts a burst once", {
  survey <- simulate_tomcat(per_day = 1, activity = \(hour) 2 + cos(hour * pi / 12), seed = 1)
  records <- survey$observations
  by_night <- which(format(records$time, "%H") < "03")
  again <- records[rep(by_night, each = 4), ]
  again$time <- again$time + 1:4
  bursty <- suppressMessages(camera_survey(survey$deployments, rbind(records, again)))
  for (model in list(fit_tomcat, fit_activity)) {
    fit <- suppressWarnings(model(bursty, chains = 1, iter_sampling = 300, seed = 1))
    quarters <- group_curves(fit, activity_groups(fit), 96)
    hours <- t(rowsum(t(quarters), rep(1:24, each = 4))) / 4
    expect_equal(hours, draws_matrix(fit, "activity"), ignore_attr = TRUE)
    level <- estimate_activity_level(fit)
    expect_equal(level$estimate, median(1 / apply(quarters, 1, max)))
    if (inherits(fit, "duiker_tomcat")) expect_lt(abs(level$estimate - 2 / 3), 4 * level$sd)
  }
})

test_that("the level within some hours is their mean over the whole day's peak", {
  set.seed(1)
  hours <- draw_hours(50000, \(t) 1 + 0.8 * cos(t))
  by_night <- (1 + 0.8 * 2 / pi) / 1.8
  expect_equal(level_of(hours, daily_hours = c(18, 6))[[2]], by_night, tolerance = 0.03)
  expect_equal(level_of(hours, daily_hours = c(6, 18))[[2]], 2 / 1.8 - by_night, tolerance = 0.04)
  expect_error(level_of(hours, daily_hours = c(6, 6)), class = "duiker_error_argument")
})

test_that("cameras that run across midnight give a curve and a level for those hours", {
  survey <- simulate_tomcat(
    per_day = 10, activity = \(hour) 1 + 0.8 * cos(hour * pi / 12), daily_hours = c(18, 6), seed = 1
  )
  expect_no_warning(fit <- fit_activity(survey, seed = 1))
  curve <- estimate_activity(fit)
  truth <- 1 + 0.8 * cos(curve$hour * pi / 12)
  expect_equal(curve$hour, c(0:5, 18:23) + 0.5)
  expect_lt(max(abs(curve$estimate - truth / mean(truth)) / curve$sd), 4)
  level <- estimate_activity_level(fit)
  expect_lt(abs(level$estimate - mean(truth) / 1.8), 4 * level$sd)
  expect_error(estimate_activity_level(fit, daily_hours = c(6, 18)), class = "duiker_error_data")
})

test_that("a stepped curve is read with its shift, and has mean 1", {
  set.seed(1)
  fit <- fit_hours(runif(3000, 6.5, 9.5), activity_model = "steps")
  curve <- estimate_activity(fit)
  expect_equal(curve$hour[curve$estimate > 1], seq(6.75, 9.25, 0.5))
  expect_equal(unname(rowMeans(unclass(posterior::as_draws_matrix(curve)))), rep(1, 1000))
})

test_that("a record on a camera's last second counts in the interval that it closes", {
  data <- list(
    sites = "a", site = 1, clock = 18 * 3600, periods = list(group = 1, start = 0, end = 18 * 3600)
  )
  expect_equal(which(activity_tally(data, 24)$counts == 1), 18)
})
