march <- function(..., longitude = 4) {
  times <- c("2024-03-02 10:00", "2024-03-10 23:30", "2024-03-11 00:00", "2024-03-15")
  records <- sightings(times, c("A", "A", "B", "B"), species = c("Fox", "Hare", "Fox", "Hiker"))
  cameras <- two_cameras(
    Problem1_from = c("2024-03-05", NA),
    Problem1_to = c("2024-03-06", NA),
    latitude = 50:51,
    longitude = longitude
  )
  quiet_survey(cameras, records, data.frame(site = c("A", "B"), cover = 1:2), ...)
}

test_that("choosing species keeps the effort, and choosing sites cuts it", {
  hares <- subset(march(), species = "hare")
  expect_equal(nrow(hares$observations), 1)
  expect_equal(survey_effort(hares)$days, c(18, 20))
  one <- subset(march(), site = "b")
  expect_equal(survey_effort(one), tibble::tibble(site = "B", days = 20))
  expect_equal(one$covariates$cover, 2)
  expect_equal(survey_records(one)$unit, c(1, 1))
  expect_refusal(subset(march(), site = "Z"), "argument", "Z")
  expect_refusal(subset(march(), session = "wet"), "argument", "no sessions")
})

test_that("dates cut effort and records on the cameras' clocks", {
  for (survey in list(march(), march(tz = "Asia/Tokyo", longitude = 140))) {
    early <- subset(survey, to = "2024-03-10")
    late <- subset(survey, from = as.Date("2024-03-11"))
    expect_equal(survey_effort(early)$days, c(8, 10))
    expect_equal(survey_effort(late)$days, c(10, 10))
    expect_equal(c(early$observations$site, late$observations$site), survey$observations$site)
    expect_equal(nrow(early$observations), 2)
  }
  expect_refusal(subset(march(), from = "01/03/2024"), "argument", "from")
  expect_refusal(subset(march(), from = "2025-01-01"), "empty")
})

test_that("print and summary show the figures of a field notebook", {
  text <- paste(utils::capture.output(print(march())), collapse = "\n")
  facts <- c("2024-03-01 to 2024-03-20", "38 camera-days", "1 outage", "Fox (2)", "no time of day")
  for (fact in facts) {
    expect_match(text, fact, fixed = TRUE)
  }
  summary <- summary(march())
  expect_equal(summary$sites$species, c(2, 1))
  expect_equal(summary$sites$last, as.Date(rep("2024-03-20", 2)))
  expect_equal(summary$species$per_100_days, 100 * c(2, 1, 1) / 38)
  expect_equal(summary$species$wild, c(TRUE, TRUE, FALSE))
})

test_that("the plot shows deployments, outages and records, and a map", {
  plot <- autoplot(march())
  expect_equal(nrow(ggplot2::layer_data(plot, 1)), 3)
  expect_equal(nrow(ggplot2::layer_data(plot, 2)), 4)
  expect_equal(ggplot2::layer_data(autoplot(march(), "map"), 2)$y, 50:51)
  expect_refusal(autoplot(camera_survey(two_cameras(), sightings()), "map"), "columns")
  withr::local_pdf(NULL)
  expect_no_warning(print(plot))
  expect_no_warning(print(autoplot(camera_survey(two_cameras(), sightings()[0, ]))))
})
