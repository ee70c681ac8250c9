covariates <- habitat_covariates()
block_effects <- c(-0.9, 0.6, 0, 0.8, -0.4, 0.2)
survey <- rate_survey(
  covariates,
  exp((covariates$forest - 50) / 20 + block_effects[covariates$block])
)
fit <- quick_tomcat(survey, NULL, ~ forest + rain, inclusion = 0.5)
grid <- expand.grid(x = 1:6, y = 5:1)
grid <- transform(grid, forest = 30 + 6 * x, rain = 1 + y / 3)
columns <- c("estimate", "sd", "lower", "upper", "extrapolated")

test_that("predictions summarise exp(a + XA) over every draw", {
  x <- scale(grid[3:4], colMeans(covariates[1:2]), sapply(covariates[1:2], sd))
  draws <- exp(tcrossprod(draws_matrix(fit, c("intercept", "density")), cbind(1, x)))
  found <- predict(fit, grid, level = 0.8, clamp = FALSE)
  expect_named(found, c(names(grid), columns))
  expect_equal(
    unname(t(found[c("lower", "estimate", "upper")])),
    unname(apply(draws, 2, quantile, c(0.1, 0.5, 0.9)))
  )
  expect_equal(found$sd, unname(apply(draws, 2, sd)))
  expect_equal(
    surface_totals(new_surface(fit, grid, FALSE), grid, grid$y, grid$x)$draws,
    unname(t(rowsum(t(draws) * grid$y, grid$x)))
  )
})

test_that("far cells are extrapolated, and incomplete ones are NA", {
  cells <- data.frame(forest = c(50, 200, NA), rain = 2)
  expect_message(expect_message(found <- predict(fit, cells), "1 row"), "1 of 2 places")
  expect_equal(found$extrapolated, c(FALSE, TRUE, NA))
  expect_equal(is.na(found$estimate), c(FALSE, FALSE, TRUE))
  expect_equal(nrow(predict(fit, grid[0, ])), 0)
  expect_equal(predict(fit)$site, fit$units$site)
})

test_that("sf objects and rasters come back as they came, with the same numbers", {
  skip_if_not_installed("sf")
  skip_if_not_installed("terra")
  grid$rain[[4]] <- NA
  expected <- suppressMessages(predict(fit, grid))
  points <- suppressMessages(predict(fit, sf::st_as_sf(grid, coords = c("x", "y"))))
  expect_s3_class(points, "sf")
  expect_equal(points$upper, expected$upper)
  raster <- predict(fit, terra::rast(grid, type = "xyz"))
  expect_equal(terra::values(raster), as.matrix(expected[columns]), ignore_attr = TRUE)
  expect_named(raster, columns)
  for (prediction in list(expected, points, raster)) {
    expect_equal(nrow(ggplot2::layer_data(plot_map(prediction))), 29)
  }
})

test_that("a known level uses its effect, and a new one its group's distribution", {
  mixed <- quick_tomcat(survey, NULL, ~ forest + (1 | block), iter_sampling = 2000)
  cells <- data.frame(forest = mean(covariates$forest), block = c(1:6, 99, 100))
  eta <- log(surface_totals(new_surface(mixed, cells, TRUE), cells, rep(1, 8), 1:8)$draws)
  known <- eta[, 1:6] - log(2) - (cells$forest[[1]] - 50) / 20
  expect_lt(max(abs(colMeans(known) - block_effects) / apply(known, 2, sd)), 4)
  z <- (eta[, 7:8] - draws_matrix(mixed, "intercept")[, 1]) / draws_matrix(mixed, "density_sd")[, 1]
  expect_lt(max(abs(cov(z) - diag(2))), 4.5 * sqrt(2 / nrow(z)))
  expect_equal(predict(mixed, cells[8, ])$upper, predict(mixed, cells)$upper[[8]])
  expect_message(predict(mixed, cells["forest"]), "new level")
})

placed <- simulate_tomcat(sites = 40, days = 10, grid_size = 50, seed = 1)
spatial <- suppressWarnings(quick_tomcat(placed, density = ~x1), "duiker_warning_convergence")

test_that("a fine map agrees with its cells taken a few at a time, within Monte Carlo error", {
  map <- attr(placed, "truth")$grid
  for (axis in c("longitude", "latitude")) {
    map[[axis]] <- mean(map[[axis]]) + (map[[axis]] - mean(map[[axis]])) / 10
  }
  some <- seq(1, nrow(map), 3)
  whole <- predict(spatial, map, clamp = FALSE)[some, ]
  exact <- predict(spatial, map[some, ], clamp = FALSE)
  # A limit of 800 independent draws has an error of 0.07 sd.
  for (column in columns[1:4]) {
    errors <- abs(whole[[column]] - exact[[column]]) / exact$sd
    expect_lt(mean(errors), 0.07 / 3)
    expect_lt(max(errors), 3 * 0.07)
  }
})

test_that("a response has the field at its mean over the sites", {
  field <- with_terms(main_design(spatial), "field")
  expect_equal(mean_field(spatial, field), rowMeans(predictor_values(spatial, field)))
})
