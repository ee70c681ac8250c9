# The camera-days of each site. Deployments and records are dated by their day in March.
camera_days <- function(start, end, site = "A", seen = list(), ...) {
  day <- \(x) sprintf("2024-03-%02d", x)
  deployment <- paste0("d", seq_along(start))
  survey <- quiet_survey(
    data.frame(deployment, site, start = day(start), end = day(end), ...),
    data.frame(
      deployment = rep(deployment[seq_along(seen)], lengths(seen)),
      time = sprintf("%s 10:00:00", day(unlist(seen)))
    )
  )
  periods <- suppressMessages(camera_periods(survey))
  as.vector(rowsum(periods$end - periods$start, periods$unit)) / 86400
}

test_that("a swap day, or one camera's overlapping dates, count once", {
  expect_equal(camera_days(c(1, 10), c(10, 20), seen = list(5, 15)), 20)
  expect_equal(camera_days(c(1, 10), c(10, 20), seen = list(5, 15), cameraID = c("x", "y")), 20)
  expect_equal(camera_days(c(1, 8), c(14, 20), seen = list(c(2, 9), c(11, 19))), 20)
  expect_equal(camera_days(c(1, 1), c(20, 20), seen = list(c(2, 9))), 20)
})

test_that("two cameras both count, over the days that each worked", {
  expect_equal(camera_days(c(1, 1), c(20, 20), seen = list(2, 9)), 40)
  expect_equal(camera_days(c(1, 8), c(14, 20), seen = list(c(2, 12), c(9, 19))), 27)
  swapped <- camera_days(c(1, 1, 10, 10), c(10, 10, 20, 20), seen = list(2, 3, 12, 13))
  expect_equal(swapped, 40)
})

test_that("a second camera that saw nothing counts if it is named, or like the others", {
  expect_equal(camera_days(c(1, 1), c(20, 20), seen = list(2), camera_id = c("x", "y")), 40)
  pairs <- \(...) camera_days(rep(1, 4), rep(20, 4), c("A", "A", "B", "B"), list(2, 3, 4), ...)
  expect_equal(pairs(), c(40, 40))
  expect_equal(pairs(camera = c("w", "x", "y", "y")), c(40, 20))
})

test_that("paired cameras give the density of single ones, at one site each", {
  tables <- field_tables(60, site_sd = 0.3)
  single <- quick_density(field_survey(tables))
  tables <- lapply(tables, function(table) {
    table$deployment <- table$site
    table$site <- paste("pair", (as.integer(substring(table$site, 4)) + 1) %/% 2)
    table
  })
  for (survey in list(field_survey(tables), export_survey(tables))) {
    expect_equal(survey_effort(survey)$days, rep(30, 30))
    expect_equal(quick_density(survey), single, tolerance = 0.02)
  }
})
