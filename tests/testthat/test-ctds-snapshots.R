# The seconds after noon of the records that stay.
kept_seconds <- function(seconds, measured = NULL, interval = 2, site = "a", ...) {
  noon <- as.POSIXct("2024-01-01 12:00:00", tz = "UTC")
  survey <- camera_survey(
    data.frame(site = c("a", "b"), start = "2024-01-01", end = "2024-01-05"),
    data.frame(site, time = noon + seconds, distance = seq_along(seconds), ...)
  )
  kept <- suppressMessages(snapshot_records(survey, "animal", rep(interval, 2), measured))
  structure(kept$records$clock - as.numeric(noon), count = kept$records$count)
}

expect_kept <- function(kept, expected) {
  expect_equal(kept, expected, ignore_attr = TRUE)
}

test_that("bursts keep one frame at each snapshot moment, on each date", {
  expect_kept(kept_seconds(c(0, 0, 1, 1, 2, 3, 4, 51)), c(0, 2, 4))
  expect_kept(kept_seconds(c(0:2, 86400 + 0:2)), c(0, 2, 86400, 86402))
  expect_kept(kept_seconds(0:6, interval = 3), c(0, 3, 6))
  expect_kept(kept_seconds(rep(0:1, each = 3), interval = 0.5), c(0, 0, 1, 1))
})

test_that("thinned records all stay, on any phase, beside a camera that takes bursts", {
  thinned <- c(1, 3, 5, 100, 102, 201)
  expect_kept(kept_seconds(thinned), thinned)
  expect_kept(kept_seconds(c(thinned, 0:3), site = rep(c("a", "b"), c(6, 4))), c(thinned, 0, 2))
})

test_that("rows that share a frame stay if each animal is measured", {
  expect_kept(kept_seconds(c(1, 1, 3, 3, 3), "each"), c(1, 1, 3, 3, 3))
  expect_kept(kept_seconds(c(0, 0, 1, 1, 2, 2), "each"), c(0, 0, 2, 2))
})

test_that("photo identifiers tell a burst from several animals", {
  photo <- c("p1", "p1", "p2", "p2", "p3")
  expect_kept(kept_seconds(c(0, 0, 0, 0, 2), "each", photo = photo), c(0, 0, 2))
  expect_equal(attr(kept_seconds(c(0, 0, 0, 0, 2), "nearest", photo = photo), "count"), c(2, 1))
  expect_error(kept_seconds(c(0, 0, 0, 0, 2), photo = photo), "measured", class = "duiker_error")
})

test_that("counts above one need `measured`", {
  expect_error(kept_seconds(c(0, 2), count = 1:2), "measured.*whose", class = "duiker_error")
})

test_that("a record with only a date stays, and is not a frame at midnight", {
  survey <- suppressMessages(camera_survey(
    data.frame(site = "a", start = "2024-01-01", end = "2024-01-05"),
    data.frame(
      site = "a", time = c("2024-01-02", "2024-01-02", "2024-01-02 10:00:00"), distance = 1
    )
  ))
  expect_length(snapshot_records(survey, "animal", 2, NULL)$records$unit, 3)
})
