survey <- simulate_ctds(20, seed = 1)
fit <- fit_quickly(survey, breaks = 0:12, density = ~region)

test_that("areas in square metres are refused, wherever they are given", {
  cells <- data.frame(region = rep(c("north", "south"), 100), size = 1e4)
  expect_refusal(estimate_abundance(fit, 3e7), "units", "km.*divide")
  expect_refusal(estimate_abundance(fit, c(north = 8e5, south = 9e5), by = "region"), "units")
  expect_refusal(estimate_abundance(fit, "size", newdata = cells), "units")
  expect_refusal(estimate_abundance(fit, 1e4, newdata = cells), "units")
  expect_refusal(report_parts(fit, area = 3e7), "units")
  flat <- \(area) {
    fit_quickly(flatfile_survey(field_tables(10), area = area), breaks = 0:12, field_of_view = 42)
  }
  expect_refusal(estimate_abundance(flat(2.5e7), "area"), "units")
  # The area of a stratum is repeated for each of its sites.
  expect_equal(estimate_abundance(flat(3e5), "area")$area, 3e5)
})

test_that("areas with a unit are converted", {
  skip_if_not_installed("units")
  hectares <- units::set_units(c(north = 1200, south = 300), "ha")
  expect_equal(estimate_abundance(fit, hectares, by = "region")$area, c(12, 3))
  expect_equal(estimate_abundance(fit, units::set_units(2e6, "km2"))$area, 2e6)
  expect_refusal(estimate_abundance(fit, units::set_units(5, "km")), "units", "cannot be converted")
  report <- report_parts(fit, area = units::set_units(7e6, "m2"))
  expect_match(paste(unlist(report$findings), collapse = " "), "Over 7(\\.0+)? km")

  survey$covariates$size <- units::set_units(rep(500, 20), "ha")
  rebuilt <- quiet_survey(survey$deployments, survey$observations, survey$covariates)
  expect_equal(estimate_abundance(fit_quickly(rebuilt, breaks = 0:12), "size")$area, 5)
  survey$covariates$size <- units::set_units(1:20, "ha")
  rebuilt <- quiet_survey(survey$deployments, survey$observations, survey$covariates)
  expect_no_error(estimate_density(fit_quickly(rebuilt, breaks = 0:12, density = ~size)))
})

test_that("a column from sf::st_area() is converted", {
  skip_if_not_installed("sf")
  box <- sf::st_bbox(c(xmin = 5e5, ymin = 5e6, xmax = 502000, ymax = 5003000), crs = 32631)
  cells <- sf::st_sf(region = "north", geometry = sf::st_make_grid(sf::st_as_sfc(box), 500))
  cells$size <- sf::st_area(cells)
  expect_equal(estimate_abundance(fit, "size", newdata = cells)$area, 6)
  expect_equal(estimate_abundance(fit, sf::st_area(cells), newdata = cells)$area, 6)
})
