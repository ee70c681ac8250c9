timed_survey <- function(...) {
  camera_survey(
    data.frame(site = c("a", "b"), start = "2024-01-01 00:00", end = "2024-01-02 00:00", ...),
    data.frame(site = "a", time = "2024-01-01 12:00:00", distance = 3)
  )
}

test_that("effort is the view's area times the snapshots, camera by camera", {
  survey <- timed_survey(field_of_view = c(36, 72), snapshot_interval = c(2, NA))
  cameras <- snapshot_settings(survey, NULL, 2)
  expect_equal(view_effort(survey, cameras, 10), c(0.1, 0.2) * pi * 100 / 1e6 * 43200)
})

test_that("the field of view and the snapshot interval have no default", {
  fit <- \(survey = timed_survey(), ...) fit_ctds(survey, breaks = 0:5, ...)
  expect_error(fit(snapshot_interval = 2), "field_of_view.*area", class = "duiker_error")
  expect_error(fit(field_of_view = 42), "snapshot_interval.*snapshots", class = "duiker_error")
  expect_error(fit(field_of_view = 42 / 360), "fraction", class = "duiker_error")
  expect_error(fit(field_of_view = 0.73), "radians", class = "duiker_error")
  expect_error(fit(timed_survey(field_of_view = 40), field_of_view = 42), "one place")
})

test_that("a flatfile's multiplier must be the field of view", {
  tables <- field_tables(10)
  density <- \(...) quick_density(flatfile_survey(tables, ...), field_of_view = 38)
  expect_refusal(density(multiplier = 0.15), "argument", "multiplier.*54.*38")
  for (share in c(38 / 360, 0.11, 1)) expect_equal(density(multiplier = share), density())
})

test_that("effort in camera-days gives the density that dates give", {
  tables <- field_tables(20, days = 25)
  density <- \(survey, ...) quick_density(survey, activity_level = NULL, ...)
  days <- field_survey(tables, start = NULL, end = NULL, days = 25)
  expect_equal(density(days), density(field_survey(tables)), tolerance = 0.01)
  lacking <- field_survey(tables, start = NULL, end = NULL, days = 25, snapshot_interval = NULL)
  expect_refusal(density(lacking), "argument", "snapshot_interval")
})
