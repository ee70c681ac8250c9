one_camera <- function(seconds, end = 86400 * 2, ...) {
  deployments <- data.frame(site = "a", start = origin + 600, end = origin + end, ...)
  camera_survey(deployments, data.frame(site = rep("a", length(seconds)), time = origin + seconds))
}

test_that("a burst counts once, and a partial interval for its part", {
  survey <- one_camera(c(700, 701, 702, 90000), end = 90000)
  cells <- tomcat_cells(activity_times(survey, "animal"), 48)
  expect_equal(sum(cells$trials * cells$days), (90000 - 600) / 86400)
  hit <- cells[cells$hits > 0, ]
  expect_equal(hit$interval, 1:2)
  expect_equal(hit$days * 1440, c(20, 30))
  expect_equal(hit$hits, c(1, 1))
})

test_that("effort by interval agrees with the survey's, across midnight", {
  survey <- one_camera(3000, end = 86400 * 9.3, daily_start = "19:20", daily_end = "04:45")
  cells <- tomcat_cells(activity_times(survey, "animal"), 24)
  seconds <- tapply(
    86400 * cells$trials * cells$days, factor(cells$interval, 1:24), sum, default = 0
  )
  expect_equal(as.vector(seconds), as.vector(effort_by_time_of_day(survey, 24)))
})

test_that("one record at one site gives finite draws and a warning", {
  suppressWarnings(classes = "duiker_warning_convergence", {
    expect_warning(fit <- quick_tomcat(one_camera(5000)), class = "duiker_warning_thin_data")
  })
  expect_true(all(is.finite(fit$draws())))
  expect_true(all(is.finite(unlist(predict(fit)[c("estimate", "lower", "upper")]))))
})

test_that("data that cannot bound the rate are refused", {
  expect_error(fit_tomcat(one_camera(numeric())), "no records", class = "duiker_error")
  expect_error(fit_tomcat(one_camera(seq(700, 172000, 900))), "Every", class = "duiker_error_data")
  flat <- camera_survey(
    data.frame(site = "a", snapshots = 100),
    data.frame(site = "a", distance = 1)
  )
  expect_error(fit_tomcat(flat), "when the cameras worked", class = "duiker_error")
})
