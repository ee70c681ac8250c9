fit_pair <- function(survey, density = ~x1, ..., iter_sampling = 400) {
  species <- stats::setNames(nm = colnames(attr(survey, "truth")$activity))
  lapply(species, function(name) {
    fit_tomcat(
      survey, name, density, ..., chains = 2, iter_warmup = 150, iter_sampling = iter_sampling
    )
  })
}

overlap_draws <- function(overlaps) {
  unname(unclass(posterior::as_draws_matrix(overlaps)))[, seq_len(nrow(overlaps)), drop = FALSE]
}

set.seed(1)
survey <- simulate_tomcat(
  80, 40, 1, c(x1 = 0), NULL, site_sd = 0, overlap = c(time = 0.4, space = 0.6)
)
# Without its coordinates, the maps have no field.
grid <- attr(survey, "truth")$grid[c("x", "y", "x1")]
fits <- fit_pair(survey)

test_that("each draw is the plain sum, for curves on different grids", {
  mixed <- list(
    a = fits[[1]], b = fit_pair(survey, activity_model = "steps", activity_intervals = 16)[[2]]
  )
  draws <- overlap_draws(estimate_overlap(mixed, grid, extrapolate = TRUE))
  for (draw in c(1, 400, 799)) {
    parts <- lapply(mixed, function(fit) {
      values <- draws_matrix(fit, NULL)[draw, ]
      levels <- values[startsWith(names(values), "activity[")]
      shift <- if ("shift" %in% names(values)) values[["shift"]] else 0
      curve <- rep(levels, each = 48 / length(levels))[(0:47 - shift) %% 48 + 1]
      proportions(exp(values[["density[x1]"]] * grid$x1) %o% curve)
    })
    plain <- vapply(list(colSums, rowSums, identity), \(f) sum(pmin(f(parts$a), f(parts$b))), 1)
    expect_lt(max(abs(draws[draw, 1:3] - plain)), 1e-10)
  }
})

test_that("the exact results hold", {
  overlaps <- estimate_overlap(fits, data.frame(x1 = qnorm(ppoints(20000))), extrapolate = TRUE)
  draws <- overlap_draws(overlaps)
  gap <- abs(draws_matrix(fits[[1]], "density") - draws_matrix(fits[[2]], "density"))
  expect_lt(max(abs(draws[, 2] - 2 * pnorm(-gap / 2))), 1e-3)
  expect_true(all(draws[, 1] * draws[, 2] <= draws[, 3] + 1e-12))
  expect_true(all(draws[, 3] <= pmin(draws[, 1], draws[, 2]) + 1e-12))
  truth <- attr(survey, "truth")$overlap$overlap
  expect_lt(max(abs(overlaps$estimate[1:3] - truth) / overlaps$sd[1:3]), 4)
  expect_false(any(overlaps$mostly_prior))

  halves <- function(counts) {
    fit_hours(rep(interval_hours(48), rep(counts, each = 24)), activity_model = "steps")
  }
  half_days <- estimate_overlap(list(a = halves(c(1700, 300)), b = halves(c(300, 1700))))
  expect_equal(half_days$estimate, 1 - 0.7, tolerance = 1e-3)
})

test_that("the prior's bias at low overlap is corrected, and the raw draws keep it", {
  set.seed(1)
  results <- replicate(40, {
    pair <- lapply(c(a = 0.8, b = -0.8), function(c) {
      fit_hours(draw_hours(500, \(t) 1 + c * sign(cos(t))), activity_model = "steps")
    })
    overlap <- estimate_overlap(pair)
    c(overlap$estimate, mean(overlap_draws(overlap)), overlap$lower < 0.2 & 0.2 < overlap$upper)
  })
  expect_average(results[1, ], 0.2)
  expect_average(results[2, ], (500 * 0.2 + 24) / 524)
  expect_gte(sum(results[3, ]), qbinom(0.001, 40, 0.9))
})

test_that("identical patterns with 100 records each read at least 0.9", {
  set.seed(1)
  hours <- replicate(12, draw_hours(100, \(t) exp(2 * cos(t))), simplify = FALSE)
  same <- lapply(hours, fit_activity, unit = "hours")
  overlaps <- estimate_overlap(stats::setNames(same, letters[1:12]))
  expect_equal(unique(overlaps$type), "time")
  expect_gt(mean(overlaps$estimate), 0.9)
  expect_gt(mean(overlaps$upper == 1), 0.8)
  expect_true(all(overlaps$lower < overlaps$estimate & overlaps$estimate <= overlaps$upper))
})

test_that("Tomcat's bursts and busy intervals do not leak into the correction", {
  set.seed(1)
  busy <- simulate_tomcat(20, 30, 25, site_sd = 0, burst = 3, overlap = c(time = 0.3))
  overlap <- estimate_overlap(fit_pair(busy, ~ x1 + x2, detection = ~y1, iter_sampling = 800))[1, ]
  expect_lt(abs(overlap$estimate - 0.3), 4 * overlap$sd)
  expect_lt(overlap$sd, 0.02)
})

test_that("cells that are extrapolated or incomplete are left out, and counted", {
  inner <- grid[abs(grid$x1) < 1.5, "x1"]
  extended <- rbind(inner, data.frame(x1 = c(9, 10, NA)))
  expect_message(
    expect_message(overlaps <- estimate_overlap(fits, extended), "Left out 1 of"),
    "Left out 2 of .* extrapolated"
  )
  expect_identical(overlaps, estimate_overlap(fits, inner, cores = 1))
  expect_error(
    suppressMessages(estimate_overlap(fits, inner + 100)), class = "duiker_error_newdata"
  )
  expect_error(estimate_overlap(fits, data.frame(x2 = 1:3)), "x1", class = "duiker_error_newdata")
})

test_that("sf and raster grids give the result of a data frame", {
  skip_if_not_installed("sf")
  skip_if_not_installed("terra")
  estimate <- \(cells) estimate_overlap(fits, cells, extrapolate = TRUE)$estimate
  expect_equal(estimate(sf::st_as_sf(grid, coords = c("x", "y"))), estimate(grid))
  expect_equal(estimate(terra::rast(as.data.frame(grid))), estimate(grid))
})

test_that("there is no overlap in space without covariates or shared sites", {
  flat <- fit_pair(survey, ~1)
  expect_message(overlaps <- estimate_overlap(c(fits, list(flat = flat[[1]]))), "flat")
  expect_equal(overlaps$type, rep(overlap_types, c(3, 1, 1, 3)))
  expect_error(estimate_overlap(flat, grid), "covariates", class = "duiker_error_argument")
  elsewhere <- fit_pair(subset(survey, site = survey$covariates$site[1:40]), iter_sampling = 1000)
  expect_error(
    estimate_overlap(list(a = fits[[1]], b = elsewhere[[2]])), "newdata",
    class = "duiker_error_argument"
  )
})

test_that("results that are mostly prior say so", {
  set.seed(1)
  thin <- simulate_tomcat(12, 1, 0.7, overlap = c(time = 0.5, space = 0.8))
  pair <- suppressWarnings(fit_pair(thin))
  expect_warning(expect_warning(overlaps <- estimate_overlap(pair), "in time"), "in space")
  expect_true(all(overlaps$mostly_prior))
  expect_lt(overlaps$lower[[2]], 0.8)
})

test_that("hours without cameras are left out", {
  by_day <- simulate_tomcat(
    per_day = 2, activity = list(a = c(9, 1, 3, 1), b = c(1, 3, 1, 9)), daily_hours = c(6, 18),
    seed = 1
  )
  pair <- lapply(c(a = "a", b = "b"), \(name) fit_activity(by_day, name, seed = 1))
  expect_message(overlap <- estimate_overlap(pair), "12 hours")
  expect_lt(abs(overlap$estimate - 0.5), 4 * overlap$sd)
})

test_that("fits must be named, several, and on one time scale", {
  for (bad in list(fits[[1]], fits[1], unname(fits), list(a = fits[[1]], b = 1))) {
    expect_error(estimate_overlap(bad), class = "duiker_error_argument")
  }
  solar <- fit_activity(survey, "species_1", time = "solar")
  expect_error(
    estimate_overlap(list(a = fits[[1]], b = solar)), "solar", class = "duiker_error_argument"
  )
})

test_that("a clear effect that two alike covariates share is not mostly prior", {
  survey <- simulate_tomcat(40, 30, 1, c(x1 = 0), NULL, overlap = c(space = 0.4), seed = 1)
  covariates <- transform(survey$covariates, twin = x1)
  twins <- camera_survey(survey$deployments, survey$observations, covariates)
  fits <- fit_community(twins, density = ~ x1 + twin, inclusion = 0.1, seed = 1)
  expect_lt(max(estimate_effects(fits)$inclusion), 0.9)
  expect_false(any(estimate_overlap(fits)$mostly_prior))
})

test_that("a very large map is summed in 1,000 draws", {
  long <- fit_community(survey, density = ~x1, iter_sampling = 300, seed = 1)
  cells <- data.frame(x1 = rep(c(-1, 0, 1), 17000))
  draws <- \(cells) overlap_draws(estimate_overlap(long, cells, types = overlap_types[1:3]))
  few <- draws(cells[1:3, , drop = FALSE])
  expect_equal(draws(cells), few[evenly_spaced(1200, 1000), ])
})
