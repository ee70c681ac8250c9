test_that("density and abundance are sums of the predicted densities", {
  survey <- simulate_ctds(cover_effect = 0.5, region_effect = 1, seed = 1)
  fit <- fit_quickly(survey, breaks = 0:12, density = ~ cover + region)
  draws <- \(estimate) unname(unclass(posterior::as_draws_matrix(estimate))[, ])
  expect_named(estimate_density(fit), c("estimate", "sd", "lower", "upper", "mean", "cv"))
  expect_equal(draws(estimate_density(fit)), as.vector(fit$draws("D")))
  regions <- draws(estimate_density(fit, by = "region"))
  overall <- as.vector(fit$draws("D"))
  expect_equal(as.vector(posterior::as_draws_matrix(estimate_density(fit))), overall)
  expect_true(all(overall > apply(regions, 1, min) & overall < apply(regions, 1, max)))
  abundance <- estimate_abundance(fit, c(south = 3, north = 2), by = "region")
  expect_equal(draws(abundance), sweep(regions, 2, 2:3, "*"))

  grid <- data.frame(cell = 1:3, cover = -1:1, region = "north", km2 = c(1, 2, 4))
  cells <- estimate_density(fit, "cell", grid)
  expect_equal(draws(estimate_abundance(fit, "km2", grid)), drop(draws(cells) %*% grid$km2))
  expect_equal(predict(fit, grid)$estimate, cells$estimate, tolerance = 1e-4)
  expect_error(estimate_abundance(fit), "area", class = "duiker_error")
  expect_error(estimate_abundance(fit, 1:2, by = "region"), "named", class = "duiker_error")
})

test_that("groups that the formula cannot tell apart are refused", {
  fit <- fit_quickly(simulate_ctds(seed = 1), breaks = 0:12)
  expect_error(estimate_density(fit, by = "region"), "~ region", class = "duiker_error_groups")
})

test_that("sessions have their own densities, while the site stays the unit", {
  parts <- withr::with_seed(1, list(before = still_survey(400), after = still_survey(100)))
  table <- \(name, columns) {
    do.call(rbind, Map(\(x, period) data.frame(x[[name]][columns], period), parts, names(parts)))
  }
  survey <- camera_survey(
    table("deployments", c("site", "snapshots", "field_of_view")),
    table("observations", c("site", "distance")),
    session = "period"
  )
  fit <- fit_quickly(survey, breaks = 0:12, density = ~session)
  density <- estimate_density(fit, by = "session")
  expect_recovers(density, c(before = 400, after = 100)[as.character(density$session)])
  expect_equal(dim(pointwise_log_lik(fit))[[3]], 30)
})

test_that("a few very unequal sites give a wide interval, not an endless one", {
  records <- withr::with_seed(1, data.frame(
    site = rep(1:2, c(300, 2)), distance = 4 * sqrt(-2 * log(runif(302)))
  ))
  survey <- camera_survey(data.frame(site = 1:20, snapshots = 1e6, field_of_view = 42), records)
  expect_warning(class = "duiker_warning_thin_data", fit <- suppressMessages(
    fit_ctds(survey, breaks = 0:6 * 2, key = "half_normal", activity_level = 1, seed = 1)
  ))
  density <- estimate_density(fit)
  expect_gt(density$upper / density$lower, 10)
  # The prior alone has a mean of exp(2.5^2 / 2) times its median.
  expect_lt(density$mean / density$estimate, exp(2.5^2 / 2))
})
