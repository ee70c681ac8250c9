test_that("every way of writing a time of day reads the same", {
  expected <- c(6.5, 18.25) / 24
  expect_equal(times_of_day(c(6.5, 18.25), "hours"), expected)
  expect_equal(times_of_day(expected, "days"), expected)
  expect_equal(times_of_day(2 * pi * expected, "radians"), expected)
  expect_equal(times_of_day(c("06:30", "6:15:00 PM"), NULL), expected)
  expect_equal(times_of_day(as.difftime(c(390, 1095), units = "mins"), NULL), expected)
  expect_equal(times_of_day(data.table::as.ITime(c("06:30", "18:15")), NULL), expected)
  expect_equal(times_of_day(c("2024-01-01 06:30", "2024-07-01 18:15:00"), NULL), expected)
})

test_that("date-times are read in standard time, whatever the machine's zone", {
  withr::local_timezone("America/Edmonton")
  text <- c("2024-01-10 06:00", "2024-07-10 06:00")
  expect_equal(24 * times_of_day(as.POSIXct(text, tz = "Europe/Berlin"), NULL), c(6, 5))
  expect_equal(24 * times_of_day(as.POSIXct(text), NULL), c(6, 6))
})

test_that("numbers need a unit, and must fit it", {
  fractions <- seq(0.05, 0.95, 0.05)
  expect_error(fit_activity(fractions), "unit", class = "duiker_error_argument")
  expect_error(fit_activity(fractions, unit = "radians"), "fractions", class = "duiker_error_data")
  expect_error(fit_activity(24 * fractions, unit = "radians"), class = "duiker_error_data")
  expect_error(fit_activity(c(1, Inf), unit = "hours"), class = "duiker_error_data")
  expect_warning(fit_hours(2 * pi * fractions), class = "duiker_warning_unit")
})

test_that("missing times are reported, and unreadable ones refused", {
  expect_message(times_of_day(c(1, NA), "hours"), "1 missing", class = "duiker_message")
  expect_error(times_of_day(NA_real_, "hours"), class = "duiker_error_data")
  expect_error(times_of_day(c("06:00", "{dusk}"), NULL), "{dusk}", fixed = TRUE)
  expect_error(times_of_day("2024-01-01", NULL), class = "duiker_error_data")
  expect_error(times_of_day(Sys.Date(), NULL), class = "duiker_error_argument")
})

test_that("many times that all fit radians are not taken as hours", {
  radians <- seq(0.1, 6.2, length.out = 60)
  expect_refusal(fit_hours(radians), "data", "radians")
  expect_no_warning(fit_hours(c(radians, 22)))
})
