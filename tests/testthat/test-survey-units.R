covariate_of <- function(values, save = identity) {
  sites <- LETTERS[seq_along(values)]
  covariates <- save(data.frame(site = sites, value = values))
  unit_covariates(quiet_survey(two_cameras(site = sites), sightings(), covariates), "value")$value
}

test_that("distances are converted where their unit is written, and reported", {
  written <- c("230 cm", "3", "4.5m", "10 ft", "100-250 cm", "500+ cm")
  survey <- quiet_survey(two_cameras(), sightings(distance = written))
  expect_equal(survey$observations$distance, c("2.3", "3", "4.5", "3.048", "1 - 2.5", "5+"))
  expect_equal(problem_rows(survey), c(1, 4:6))
  named <- text_file(c("site;time;Distance (cm)", "A;2024-03-05 10:00;230,5"))
  expect_identical(quiet_survey(two_cameras(), named)$observations$distance, 2.305)
  mapped <- quiet_survey(two_cameras(), sightings(r_cm = 230), columns = c(distance = "r_cm"))
  expect_identical(mapped$observations$distance, 2.3)
  for (bad in c("3 kg", "50 cm - 1 m", "\u22123")) {
    expect_refusal(camera_survey(two_cameras(), sightings(distance = bad)), "value", "row 1")
  }
})

test_that("settings are converted where their unit is written", {
  cameras <- two_cameras(
    field_of_view = c("42\u00b0", "1 rad"), snapshot_interval = "2 s", longitude = "\u22123.5",
    clock_shift = as.difftime(c(1, 0), units = "hours")
  )
  found <- quiet_survey(cameras, sightings())$deployments
  expect_equal(found$field_of_view, c(42, 180 / pi))
  expect_equal(found$clock_shift, c(3600, 0))
  expect_equal(found$longitude, c(-3.5, -3.5))
  worked <- data.frame(site = "A", days = as.difftime(36, units = "hours"))
  expect_equal(days_of(worked, sightings()), 1.5)
})

test_that("a flatfile's effort in days and area in hectares are converted", {
  flatfile <- data.frame(Sample.Label = "A", Area = "250 ha", Effort = "2 weeks", distance = 1:2)
  survey <- read_quietly(flatfile)
  expect_equal(as.list(survey$deployments[-(1:2)]), list(days = 14, area = 2.5))
  flatfile$Effort <- 14
  expect_equal(read_quietly(flatfile, columns = c(days = "Effort"))$deployments, survey$deployments)
})

test_that("columns of the units package are converted, or refused", {
  skip_if_not_installed("units")
  in_units <- \(x, unit) units::set_units(x, unit, mode = "standard")
  flatfile <- tibble::tibble(
    Sample.Label = "A", Area = in_units(3e6, "m^2"), Effort = in_units(48, "h"),
    distance = in_units(c(120, 80), "cm"), field_of_view = in_units(40, "degree"),
    height = in_units(50, "cm")
  )
  survey <- read_quietly(flatfile)
  expect_identical(survey$observations$distance, c(1.2, 0.8))
  expect_equal(
    as.list(survey$deployments[-(1:2)]), list(days = 2, field_of_view = 40, area = 3, height = 50)
  )
  flatfile$distance <- in_units(1:2, "kg")
  expect_refusal(read_survey(flatfile), "value", "not in kg")
})

test_that("covariates with a sign or one unit are numbers, in a table or a file", {
  for (save in list(identity, \(table) text_file(csv_lines(table), env = parent.frame()))) {
    expect_equal(covariate_of(c("51%", "0", "7.5 %", "n/a"), save), c(51, 0, 7.5, NA))
    expect_equal(covariate_of(c("\u22122.5", "3"), save), c(-2.5, 3))
    expect_equal(covariate_of(c("\u22124 \u00b0C", "11\u00b0C"), save), c(-4, 11))
    expect_equal(covariate_of(c("1.2 km", "800 m"), save), c(1200, 800))
    expect_equal(covariate_of(c("$12.50", "$3"), save), c(12.5, 3))
  }
  survey <- quiet_survey(two_cameras(cover = c("5%", NA)), sightings())
  expect_equal(problem_rows(survey, "deployments"), 1)
})

test_that("covariates in unclear units are refused, and codes and classes stay text", {
  unclear <- list(
    c("51%", "0.4", "9%"), c("3 m", "4 kg"), paste(1:3, "stems/ha"), c("(2.5)", "(1)", "3"),
    c("2.5-", "1-", "3")
  )
  for (values in unclear) {
    expect_refusal(covariate_of(values), "covariate", "plain numbers")
  }
  for (values in list(c("1A", "2A"), c("0-5 m", "5-10 m"), c("2019 wet", "2019 dry", "2020 wet"))) {
    expect_equal(covariate_of(values), values)
  }
  expect_s3_class(covariate_of(factor(c("250 m", "500 m"))), "factor")
})
