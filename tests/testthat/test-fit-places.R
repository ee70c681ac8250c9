survey <- placed_survey(crs = NA)
fit <- quick_tomcat(survey, NULL, ~forest, iter_sampling = 600)
grid <- cbind(expand.grid(x = 1:12 * 4000, y = 1:12 * 4000), forest = 0)

test_that("a field maps what no covariate holds, and is there only where it can be", {
  expect_gt(cor(log(predict(fit, grid)$estimate), waves(grid$x, grid$y)), 0.9)
  expect_equal(nrow(predict(fit, grid[0, ])), 0)
  has <- \(...) {
    "field_sd" %in% variable_names(suppressWarnings(quick_tomcat(..., iter_sampling = 5)))
  }
  expect_false(has(survey))
  expect_true(has(survey, spatial = TRUE))
  expect_false(has(survey, NULL, ~forest, spatial = FALSE))
  unplaced <- rate_survey(habitat_covariates(20))
  expect_false(has(unplaced, NULL, ~forest))
  expect_error(has(unplaced, spatial = TRUE), "coordinates", class = "duiker_error_spatial")
  survey$deployments$x[[3]] <- NA
  expect_warning(quick_tomcat(survey, NULL, ~forest), "s003", class = "duiker_warning_spatial")
})

test_that("the check finds the pattern that a model without a field leaves", {
  p_value <- \(fit) with(check_fit(fit), p_value[check == "Spatial pattern"])
  expect_lt(p_value(quick_tomcat(survey, NULL, ~forest, spatial = FALSE)), 0.01)
  expect_gt(p_value(fit), 0.05)
  expect_gt(p_value(quick_tomcat(placed_survey(wave_size = 0, crs = NA))), 0.01)
})

test_that("a smooth map of noise is less sure of an effect beside a field", {
  doubt <- \(...) estimate_effects(quick_tomcat(survey, NULL, ~ forest + east, ...))$sd
  ratio <- doubt() / doubt(spatial = FALSE)
  expect_lt(ratio[[1]], 1)
  expect_gt(ratio[[2]], 2)
})

test_that("far from the cameras, or nowhere, the field is drawn from its prior", {
  usual <- data.frame(forest = rep(mean(survey$covariates$forest), 2))
  expect_message(nowhere <- estimate_rate(fit, "row", cbind(usual, row = 1:2)), "from its prior")
  expect_output(print(nowhere), "from its prior")
  far <- estimate_rate(fit, "x", cbind(usual, x = c(1e7, -1e7), y = 0))
  for (estimate in list(nowhere, far)) {
    eta <- log(2 * estimate_draws(estimate)) - draws_matrix(fit, "intercept")[, 1]
    z <- eta / draws_matrix(fit, "field_sd")[, 1]
    expect_lt(max(abs(cov(z) - diag(2))), 4.5 * sqrt(2 / nrow(z)))
  }
})

test_that("degrees, projected columns, geometry and rasters all give a place the same field", {
  skip_if_not_installed("sf")
  skip_if_not_installed("terra")
  fit <- quick_tomcat(placed_survey(60, crs = 3857), NULL, ~forest, iter_sampling = 800)
  points <- sf::st_as_sf(grid, coords = c("x", "y"), crs = 3857)
  degrees <- sf::st_coordinates(sf::st_transform(points, 4326))
  expected <- predict(fit, grid)$estimate
  expect_gt(sd(log(expected)), 0.5)
  expect_equal(predict(fit, points)$estimate, expected)
  expect_equal(predict(fit, sf::st_transform(points, 32631))$estimate, expected, tolerance = 1e-6)
  cells <- data.frame(Longitude = degrees[, 1], Latitude = degrees[, 2], forest = 0)
  expect_equal(predict(fit, cells)$estimate, expected)
  raster <- terra::rast(grid, type = "xyz", crs = "EPSG:3857")
  expect_equal(terra::extract(predict(fit, raster), grid[1:2])$estimate, expected)
  expect_equal(
    estimate_rate(fit, newdata = raster)$estimate, estimate_rate(fit, newdata = grid)$estimate
  )
})
