cosine_curve <- function(distance, coefficients, orders = seq_along(coefficients), width = 12) {
  drop(1 + cos(outer(distance, orders) * pi / width) %*% coefficients) / (1 + sum(coefficients))
}

# 400 animals per km2, detected by `curve`.
curve_survey <- function(curve, sites = 60) {
  thin <- \(records) records[runif(nrow(records)) < curve(records$distance), ]
  withr::with_seed(1, still_survey(sites = sites, sigma = Inf, edit = thin))
}

test_that("cosine terms and density are recovered, in the orders that Distance uses", {
  expect_truth <- function(fit, truth) {
    table <- fit$summary(names(truth))
    expect_lt(max(abs(table$median - truth) / table$sd), 4)
  }
  uniform <- curve_survey(\(r) cosine_curve(r, c(0.8, 0.12)))
  fit <- fit_quickly(uniform, breaks = 0:12, key = "uniform", adjustments = 2)
  expect_truth(fit, c(D = 400, "cosine[1]" = 0.8, "cosine[2]" = 0.12))
  expect_output(print(fit), "Key: uniform with 2 cosine terms")
  expect_recovers(estimate_detection(fit, c(3, 9)), cosine_curve(c(3, 9), c(0.8, 0.12)))
  area <- integrate(\(r) 2 * r * cosine_curve(r, c(0.8, 0.12)), 0, 12)$value
  expect_recovers(estimate_effective_radius(fit), sqrt(area))

  peaked <- curve_survey(\(r) exp(-r^2 / 50) * cosine_curve(r, 0.25, 2))
  fit <- fit_quickly(peaked, truncation = 12, adjustments = 1)
  expect_truth(fit, c(D = 400, sigma = 5, "cosine[2]" = 0.25))
  expect_gt(abs(estimate_density(fit_quickly(peaked, truncation = 12))$estimate - 400), 60)
})

test_that("no draw of an adjusted key rises or is negative, though the records have a hump", {
  survey <- curve_survey(\(r) exp(-(r - 4)^2 / 18), sites = 8)
  for (key in c("uniform", "half_normal", "hazard_rate")) {
    fit <- fit_quickly(survey, breaks = 0:12, key = key, adjustments = 3)
    input <- list(curves = detection_curves(fit), distances = seq(0, 20, 0.05))
    curves <- call_core(rs_detection_curves(input))
    expect_equal(range(curves[1, ]), c(1, 1))
    # The constraint is checked every 0.2 m.
    expect_lt(max(diff(curves)), 1e-3)
    expect_gte(min(curves), 0)
  }
})

test_that("where the constraint binds, the fit is that of constrained maximum likelihood", {
  survey <- curve_survey(\(r) exp(-(r - 3)^2 / 24))
  fit <- fit_quickly(survey, breaks = 0:12, adjustments = 1)
  counts <- tabulate(ceiling(survey$observations$distance), 12)
  r <- seq(0.05, 12, 0.1)
  # The least coefficient with which the curve does not rise at the camera.
  least <- \(sigma) -1 / (1 + (2 * pi * sigma / 12)^2)
  cells <- function(sigma) {
    colSums(matrix(
      2 * r * 0.1 / 144 * exp(-r^2 / 2 / sigma^2) * cosine_curve(r, least(sigma), 2), 10
    ))
  }
  sigma <- optimize(\(x) sum(counts * log(proportions(cells(x)))), c(3, 9), maximum = TRUE)$maximum
  table <- fit$summary(c("D", "sigma", "cosine[2]"))
  best <- c(sum(counts) / sum(cells(sigma)) / 60, sigma, least(sigma))
  expect_lt(max(abs(table$median - best) / table$sd), 0.5)
})

test_that("the duikers agree with Distance under cosine terms", {
  duikers <- read_survey(shared_path("data", "duiker_tai", "peak_flatfile.csv"))
  density <- function(key, adjustments) {
    breaks <- c(2:8, 10, 12, 15)
    fit <- fit_quickly(
      duikers, breaks = breaks, field_of_view = 42, key = key, adjustments = adjustments
    )
    estimate_density(fit)$estimate
  }
  ours <- mapply(density, c("uniform", "uniform", "uniform", "half_normal"), c(1:3, 1))
  expect_lt(max(abs(ours / c(19.25, 18.20, 17.02, 17.52) - 1)), 0.1)
})

test_that("adjustments that cannot be fitted are refused", {
  survey <- simulate_ctds(10, seed = 1)
  refused <- function(pattern, ..., bins = 0:12) {
    expect_error(fit_quickly(survey, breaks = bins, ...), pattern, class = "duiker_error_argument")
  }
  refused("needs `adjustments`", key = "uniform")
  refused("adjustments", adjustments = 6)
  refused("adjustments", adjustments = 1.5)
  refused("3 parameters", adjustments = 2, bins = 0:3 * 4)
  refused("floor", adjustments = 1, floor = TRUE)
  refused("covariates", adjustments = 1, detection = ~cover)
})

test_that("floors are tried only where each animal is measured and frames are not used", {
  keys <- \(..., frames = NULL) ctds_keys(detection_form(...), frames)$name
  plain <- c("half_normal", "hazard_rate")
  expect_equal(keys("auto", measured = "each"), c(plain, paste0(plain, "_floor")))
  expect_equal(keys("auto", measured = "each", frames = 1:3), plain)
  expect_equal(keys("auto", measured = "nearest"), plain)
  expect_equal(keys("auto", 2, measured = "each"), paste0(plain, "_cosine_2"))
  expect_equal(keys("half_normal", measured = "each"), "half_normal")
})
