test_that("an end that is a date alone counts whole, for an outage too", {
  records <- sightings(c("2024-03-20 23:59:59", "2024-03-21 00:00:00", "2024-03-01 00:00"))
  survey <- quiet_survey(
    two_cameras(),
    records,
    outages = data.frame(site = "B", start = "2024-03-05", end = "2024-03-06")
  )
  expect_equal(survey_effort(survey), tibble::tibble(site = c("A", "B"), days = c(20, 18)))
  expect_equal(problem_rows(survey), 2)
  timed <- quiet_survey(two_cameras(end = "2024-03-21 00:00:00"), records)
  expect_equal(survey_effort(timed)$days, c(20, 20))
  expect_equal(nrow(timed$observations), 3)
})

test_that("periods that overlap or share a day count once", {
  cameras <- two_cameras(
    site = "A", start = c("2024-03-01", "2024-03-10"), end = c("2024-03-10", "2024-03-20")
  )
  survey <- camera_survey(cameras, sightings("2024-03-10 12:00"))
  expect_equal(survey_effort(survey)$days, 20)
  expect_equal(survey$observations$deployment, "A_1")
  periods <- working_periods(survey)
  expect_equal((periods$end - periods$start) / 86400, c(10, 10))
})

test_that("every Problem column is an outage", {
  cameras <- two_cameras(
    site = c("A", "B", "C", "D"),
    Problem1_from = c("", "2024-03-02", "2024-03-16", "2024-03-01"),
    Problem1_to = c("", "2024-03-03", NA, "2024-03-20"),
    problem2_from = c(NA, "2024-03-10", NA, NA), problem2_to = c(NA, "2024-03-10", NA, NA)
  )
  survey <- quiet_survey(cameras, sightings())
  expect_equal(survey_effort(survey)$days, c(20, 17, 15, 0))
  expect_equal(
    survey_problems(survey)[c("row", "problem")],
    tibble::tibble(row = 4L, problem = "no effort")
  )
  expect_message(units <- survey_units(survey), "1 deployment with no effort")
  expect_equal(units$site, c("A", "B", "C"))
  cameras$Problem1_to[[2]] <- "broken"
  expect_equal(quiet_survey(cameras, sightings())$deployments$site, c("A", "C", "D"))
})

test_that("a listed outage with no end runs to retrieval and no further", {
  cameras <- two_cameras(
    site = "A", start = c("2024-03-01", "2024-04-01"), end = c("2024-03-20", "2024-04-10")
  )
  outages <- data.frame(site = "A", start = "2024-03-11", end = NA)
  expect_equal(days_of(cameras, sightings(), outages = outages), 20)
  outages$end <- "2024-03-01"
  expect_refusal(camera_survey(cameras, sightings(), outages = outages), "time", "row 1")
})

test_that("daily schedules give effort by time of day, also across midnight", {
  cameras <- two_cameras(daily_start = c("06:00", "18:00"), daily_end = c("15:00", "06:00"))
  records <- sightings(
    c("2024-03-05 10:00", "2024-03-05 16:00", "2024-03-05 02:00"),
    c("A", "A", "B")
  )
  survey <- quiet_survey(cameras, records)
  expect_equal(effort_by_time_of_day(survey, 4) / 3600, rbind(c(0, 120, 60, 0), c(120, 0, 0, 120)))
  expect_equal(problem_rows(survey), 2)
  expect_equal(
    days_of(two_cameras(daily_start = c(6, NA), daily_end = c(18, NA)), sightings()),
    c(10, 20)
  )
  expect_refusal(
    camera_survey(two_cameras(daily_start = 0.25, daily_end = 0.75), sightings()),
    "value",
    "fractions"
  )
})

test_that("a deployment with bad dates is set aside with its records", {
  cameras <- two_cameras(site = c("A", "B", "C"), end = c("2024-03-20", NA, "2024-02-29"))
  survey <- quiet_survey(cameras, sightings(site = c("A", "B", "B", "C")))
  expect_equal(survey$deployments$site, "A")
  expect_equal(survey_problems(survey)$problem, c(
    "missing or unreadable date", "end before start", rep("deployment set aside", 3)
  ))
  expect_refusal(camera_survey(two_cameras(end = "2023-01-01"), sightings()), "empty")
})

test_that("a clock shift moves one deployment's records", {
  cameras <- two_cameras(
    site = c("A", "A", "B"), start = c("2024-03-01", "2024-05-01", "2024-03-01"),
    end = c("2024-03-20", "2024-05-20", "2024-03-20"), clock_shift = c(NA, 365 * 86400 + 7200, 0)
  )
  records <- sightings(
    c("2024-03-05 10:00", "2023-05-06 10:00", "2024-03-05 10:00"),
    c("A", "A", "B")
  )
  survey <- quiet_survey(cameras, records)
  expect_equal(
    format(survey$observations$time, "%F %H"),
    c("2024-03-05 10", "2024-05-05 12", "2024-03-05 10")
  )
  expect_equal(problem_rows(survey, "deployments"), 2)
})

test_that("effort can be snapshots, but Effort is not taken for them", {
  cameras <- data.frame(site = c("A", "A", "B", "C"), snapshots = c(10, 20, 5, 0))
  survey <- quiet_survey(cameras, data.frame(site = c("A", "B", "C"), distance = 2))
  expect_equal(survey_units(survey, quiet = TRUE)$snapshots, c(30, 5))
  expect_equal(problem_rows(survey), 3)
  expect_refusal(working_periods(survey), "effort")
  expect_refusal(
    camera_survey(data.frame(site = "A", Effort = 30), sightings()), "columns", "means days"
  )
})

test_that("effort can be camera-days, with or without times of records", {
  cameras <- data.frame(site = c("A", "A", "B", "C", "D"), trap_nights = c(10, 2.5, 5, 0, NA))
  survey <- quiet_survey(cameras, sightings(site = c("A", "A", "B", "C"), species = "Fox"))
  expect_named(survey$deployments, c("deployment", "site", "days"))
  expect_equal(survey_effort(survey)$days, c(12.5, 5, 0))
  expect_equal(survey_units(survey, quiet = TRUE)$days, c(12.5, 5))
  expect_equal(hours_of(survey), c(10, 10, 10))
  expect_equal(problem_rows(survey, "deployments"), 4:5)
  expect_equal(summary(survey)$species$per_100_days, 300 / 17.5)
  expect_output(print(survey), "17.5 camera-days")
  expect_equal(ggplot2::layer_data(autoplot(survey))$x, c(12.5, 5, 0))
  expect_refusal(working_periods(survey), "effort")
  file <- text_file(c("site;Effort", "A;7,5"))
  expect_equal(days_of(file, data.frame(site = "A"), columns = c(days = "Effort")), 7.5)
  expect_refusal(camera_survey(data.frame(site = "A", days = -1), sightings()), "value", "row 1")
  scheduled <- data.frame(site = "A", days = 3, daily_start = 6, daily_end = 18)
  expect_refusal(camera_survey(scheduled, sightings()), "value", "effort is in days")
})

test_that("beside dates or snapshots, days are an ordinary column", {
  survey <- camera_survey(two_cameras(Days = c("few", "many")), sightings())
  expect_equal(survey_effort(survey)$days, c(20, 20))
  expect_equal(survey$deployments$Days, c("few", "many"))
  survey <- camera_survey(data.frame(site = "A", snapshots = 9, days = 0), sightings())
  expect_equal(survey_units(survey)$snapshots, 9)
  expect_equal(survey_units(survey)$days, NA_real_)
})

test_that("settings in the wrong unit and input past the limits are refused", {
  for (view in c(42 / 360, 0.73)) {
    expect_refusal(
      camera_survey(two_cameras(field_of_view = view), sightings()), "value", "radians"
    )
  }
  expect_refusal(camera_survey(two_cameras(latitude = 5630291), sightings()), "value", "degrees")
  expect_refusal(
    camera_survey(two_cameras(end = c("2024-03-20", "2204-03-20")), sightings()),
    "limit",
    "100 years"
  )
  local_mocked_bindings(
    survey_limits = list(rows = 2, bytes = 100, years = 100, scheduled_days = 30)
  )
  expect_refusal(camera_survey(two_cameras(), sightings(site = rep("A", 3))), "limit", "rows")
  expect_refusal(
    camera_survey(two_cameras(daily_start = 6, daily_end = 18), sightings()), "limit", "schedules"
  )
})

# Times are whole minutes from the start of 2024; records fall between minutes.
random_survey_tables <- function(cameras = 8) {
  start <- sample(5000, cameras)
  scheduled <- ifelse(stats::runif(cameras) < 0.4, 1, NA)
  outage <- sample(8000, 6)
  list(
    deployments = data.frame(
      deployment = paste0("d", seq_len(cameras)),
      site = c("A", "B", "C", sample(c("A", "B", "C"), cameras - 3, TRUE)),
      start = start, end = start + sample(2000:6000, cameras),
      daily_start = sample(2:23, cameras, TRUE) * scheduled,
      daily_end = sample(0:23, cameras, TRUE) * scheduled
    ),
    outages = data.frame(
      deployment = paste0("d", sample(cameras, 6, TRUE)),
      start = outage,
      end = outage + sample(1500, 6)
    )
  )
}

working_by_minute <- function(tables, site, minutes = 0:11999) {
  cameras <- tables$deployments[tables$deployments$site == site, ]
  hour <- minutes %/% 60 %% 24
  working <- FALSE
  for (camera in split(cameras, cameras$deployment)) {
    on <- minutes >= camera$start & minutes < camera$end
    if (!is.na(camera$daily_start)) {
      either <- if (camera$daily_start < camera$daily_end) `&` else `|`
      on <- on & either(hour >= camera$daily_start, hour < camera$daily_end)
    }
    for (i in which(tables$outages$deployment == camera$deployment)) {
      on <- on & !(minutes >= tables$outages$start[[i]] & minutes < tables$outages$end[[i]])
    }
    working <- working | on
  }
  working
}

survey_from_minutes <- function(tables, records) {
  write <- function(table) {
    times <- intersect(c("start", "end", "time"), names(table))
    table[times] <- lapply(table[times], \(x) {
      format(as.POSIXct("2024-01-01", tz = "UTC") + 60 * x, "%F %T")
    })
    table
  }
  quiet_survey(write(tables$deployments), write(records), outages = write(tables$outages))
}

test_that("effort and the records kept agree with a count by minute", {
  withr::local_seed(3)
  for (trial in 1:25) {
    tables <- random_survey_tables()
    working <- vapply(
      c(A = "A", B = "B", C = "C"), working_by_minute, logical(12000), tables = tables
    )
    cells <- c(sample(which(working), 60), sample(length(working), 30))
    records <- data.frame(
      site = colnames(working)[col(working)[cells]],
      time = row(working)[cells] - 0.5
    )
    survey <- survey_from_minutes(tables, records)

    expect_equal(survey_effort(survey)$days, unname(colSums(working)) / 1440)
    by_hour <- t(rowsum(working * 60, 0:11999 %/% 60 %% 24))[colSums(working) > 0, , drop = FALSE]
    expect_equal(effort_by_time_of_day(survey, 24), unname(by_hour))
    periods <- working_periods(survey)
    expect_equal(sum(periods$end - periods$start), 60 * sum(working))
    expect_equal(problem_rows(survey), which(!working[cells]))
    expect_equal(nrow(survey$observations), sum(working[cells]))

    shuffle <- \(table) table[sample(nrow(table)), ]
    seen <- \(x) list(survey_effort(x), effort_by_time_of_day(x, 48), survey_records(x)[-2])
    expect_identical(
      seen(survey_from_minutes(lapply(tables, shuffle), shuffle(records))),
      seen(survey)
    )

    halves <- tables$deployments[c(1, 1), ]
    halves$end[[1]] <- halves$start[[2]] <- halves$start[[1]] + sample(1999, 1)
    tables$deployments <- rbind(halves, tables$deployments[-1, ])
    expect_identical(seen(survey_from_minutes(tables, records)), seen(survey))
  }
})
