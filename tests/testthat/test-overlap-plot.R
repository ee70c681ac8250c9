survey <- simulate_tomcat(per_day = 1, overlap = c(time = 0.5, space = 0.6), seed = 1)
fits <- fit_community(survey, c("species_1", "species_2"), density = ~x1, spatial = FALSE, seed = 1)

test_that("the shaded area is the overlap of the two curves", {
  shaded <- ggplot2::layer_data(plot_overlap(fits), 2)
  expect_equal(mean(shaded$ymax), estimate_overlap(fits)$estimate[[1]], tolerance = 0.15)
  expect_error(plot_overlap(c(fits, list(third = fits[[1]]))), class = "duiker_error_argument")
})

test_that("the map is the first species' share over the second's, for tables and rasters", {
  grid <- attr(survey, "truth")$grid
  shades <- \(cells) suppressMessages(plot_overlap(fits, "space", cells))$layers[[1]]$data$shade
  surveyed <- pmin(pmax(grid$x1, min(survey$covariates$x1)), max(survey$covariates$x1))
  expect_equal(cor(log(shades(grid)), surveyed, use = "complete.obs"), 1, tolerance = 1e-3)
  skip_if_not_installed("terra")
  expect_equal(sort(shades(terra::rast(as.data.frame(grid)))), sort(shades(grid)))
})

test_that("long names are broken into lines, and none of their words is lost", {
  long <- c("Cephalophus silvicultor (the yellow-backed duiker)", "Philantomba {maxwellii} 100%s")
  pair <- stats::setNames(list(fits[[1]], fits[[2]]), long)
  labels <- suppressMessages(plot_overlap(pair, "space", attr(survey, "truth")$grid))$labels
  expect_lte(max(nchar(unlist(strsplit(c(labels$title, labels$subtitle), "\n")))), 45)
  for (name in long) expect_match(gsub("\n", " ", labels$subtitle), name, fixed = TRUE)
})

test_that("the matrix shows every estimate", {
  overlaps <- estimate_overlap(fits)
  expect_equal(ggplot2::layer_data(autoplot(overlaps), 2)$label, sprintf("%.2f", overlaps$estimate))
  expect_equal(as.matrix(overlaps, "space")[2, 1], overlaps$estimate[[2]])
})
