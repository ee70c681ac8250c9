cells_of <- function(distance, breaks = NULL, truncation = NULL) {
  survey <- camera_survey(data.frame(site = "a", snapshots = 10), data.frame(site = "a", distance))
  sort(distance_bins(survey_records(survey), breaks, truncation, NULL)$cell, na.last = TRUE)
}

test_that("bins hold their lower edge, and the last both", {
  expect_equal(cells_of(c(0.5, 1, 2, 4, 4.1, Inf, NA), c(1, 2, 4)), c(0, 0, 0, 1, 2, 2, NA))
})

test_that("labels bring their own bins, and an open one needs closing", {
  labels <- c("0 - 2.5", "2.5 - 5", "5 - 10", "10+")
  expect_equal(cells_of(labels[1:3]), 1:3)
  expect_equal(cells_of(labels, c(0, 5, 10, 15)), c(1, 1, 2, 3))
  expect_equal(cells_of(labels, c(2.5, 5, 10)), c(0, 0, 1, 2))
  expect_error(cells_of(labels), "open.*breaks", class = "duiker_error")
  expect_error(cells_of(labels, c(0, 4, 10)), "4 m splits", class = "duiker_error")
  expect_error(cells_of(labels, c(0, 10, 12, 15)), "12 m splits", class = "duiker_error")
})

test_that("unusable bins say why", {
  expect_error(cells_of(1:3, c(0, 10)), "two distance bins", class = "duiker_error")
  expect_error(cells_of(rep("0 - 5", 3)), "two distance bins", class = "duiker_error")
  expect_error(cells_of(1:3, 0:10, c(0, 8)), "truncation.*breaks", class = "duiker_error")
  expect_error(cells_of(1:3), "breaks.*truncation", class = "duiker_error")
  expect_refusal(cells_of(1:3, seq(0, 12, length.out = 10001)), "limit", "1,000")
})

test_that("breaks made by arithmetic hold the distances that they print as", {
  tenths <- 1:30 / 10
  for (breaks in list(seq(0, 3, 0.1), cumsum(c(0, rep(0.1, 30))), 0:30 * 0.1)) {
    records <- list(distance = tenths, bin_start = NA)
    expect_equal(distance_cells(records, breaks), c(2:30, 30))
  }
  records <- data.frame(site = "a", distance = c(0.3, 0.7), count = 1)
  expect_equal(which(ctds_data(records, seq(0, 1, 0.1))$y > 0), c(4, 8))
  edges <- data.frame(site = "a", distbegin = 0:5 * 0.1, distend = 0:5 * 0.1 + 0.1)
  survey <- camera_survey(data.frame(site = "a", snapshots = 10), edges)
  expect_equal(distance_bins(survey_records(survey), NULL, NULL, NULL)$edges, 0:6 / 10)
})

test_that("breaks may carry a unit", {
  skip_if_not_installed("units")
  expect_equal(cells_of(c(0.5, 1.5, 3), units::set_units(c(0, 100, 400), "cm")), c(1, 2, 2))
})

test_that("groups were counted as far as several sites recorded them, whatever one stray says", {
  radius <- function(distance, site = seq_along(distance), breaks = 0:8, given = NULL) {
    cameras <- data.frame(site = unique(site), snapshots = 10)
    records <- survey_records(camera_survey(cameras, data.frame(site, distance)))
    suppressMessages(distance_bins(records, breaks, NULL, given, in_groups = TRUE))$radius
  }
  spread <- seq(0.13, 11.93, 0.1)
  expect_equal(radius(spread), 11.73)
  expect_equal(radius(c(spread, 95, 96, 97, Inf), c(seq_along(spread), 1, 1, 1, 2)), 11.83)
  expect_equal(radius(c(spread[spread < 8], 40)), 8)
  expect_equal(radius(spread, given = 10), 10)
  expect_equal(radius(rep(0:5 * 2 + 1, 5), breaks = 0:4 * 2), 12)
  labels <- rep(c("0 - 4", "4 - 8", "8 - 15"), 4)
  expect_equal(radius(labels, breaks = c(0, 4, 8)), 15)
  expect_refusal(radius(sub("8 - 15", "8+", labels), breaks = c(0, 4, 8)), "argument", "counting")
})

test_that("the published model's availability reaches as far as groups were counted", {
  records <- withr::with_seed(1, scattered_records(sigma = 8))
  data <- suppressMessages(ctds_data(records, 0:6))
  expect_equal(data$max_distance, 12, tolerance = 0.01)
  expect_equal(data$pi[2, ], pr_closest(0:5, 1:6, data$max_distance, 2))
  expect_equal(suppressMessages(ctds_data(records, 0:6, counting_radius = 6))$max_distance, 6)
})

test_that("labels, edge columns and midpoints give one fit", {
  draws <- function(edit) {
    survey <- withr::with_seed(1, still_survey(50, edit = \(x) edit(x$site, 3 * x$distance %/% 3)))
    fit_quickly(survey, breaks = 0:4 * 3)$draws()
  }
  expected <- draws(\(site, from) data.frame(site, distance = from + 1.5))
  expect_identical(
    draws(\(site, from) data.frame(site, distance = paste(from, "-", from + 3))),
    expected
  )
  expect_identical(
    draws(\(site, from) data.frame(site, distbegin = from, distend = from + 3)),
    expected
  )
})

test_that("records without a distance count as encounters, in the share that would be within", {
  survey <- withr::with_seed(1, still_survey(edit = \(x) within(x, distance[c(TRUE, FALSE)] <- NA)))
  density <- estimate_density(fit_quickly(survey, breaks = 0:6))
  expect_recovers(density, 400)
  expect_lt(density$sd, 40)
})

test_that("cameras that saw nothing, or only beyond the truncation, count as zeros", {
  survey <- withr::with_seed(1, still_survey(sites = 100, edit = \(x) {
    within(x[x$site <= 75, ], distance[site > 50] <- 20)
  }))
  expect_equal(estimate_density(fit_quickly(survey, breaks = 0:12))$estimate, 200, tolerance = 0.1)
})

test_that("thin data give a warning or a clear error", {
  thin <- \(edit) fit_quickly(withr::with_seed(1, still_survey(20, edit = edit)), breaks = 0:12)
  expect_error(thin(\(x) x[x$site == 1, ]), "one site", class = "duiker_error")
  expect_error(thin(\(x) x[1, ]), "one site", class = "duiker_error")
  expect_error(thin(\(x) x[0, ]), "No record", class = "duiker_error")
  expect_warning(fit <- thin(\(x) x[x$site <= 3, ]), "priors", class = "duiker_warning_thin_data")
  expect_true(all(is.finite(unlist(estimate_density(fit)))))
})
