test_that("counts follow the stated truth", {
  survey <- simulate_tomcat(
    300, 20, 1, c(forest = 0.7), c(trail = -1), c(1, 3), site_sd = 0, seed = 1
  )
  truth <- attr(survey, "truth")
  sites <- survey$covariates
  counts <- as.vector(table(factor(survey$observations$site, sites$site)))
  model <- glm(counts ~ forest, poisson, sites, offset = log(20 * plogis(-trail)))
  expect_lt(max(abs(coef(model) - c(truth$intercept, 0.7)) / sqrt(diag(vcov(model)))), 4)
  expect_average(survey_records(survey)$clock %% 86400 >= 43200, 0.75)
  expect_equal(unname(truth$activity_level), 2 / 3)
})

test_that("two species have the overlap that was asked for", {
  for (
    overlap in list(
      c(time = 0.2), c(space = 0.5), c(space_time = 0.2), c(time = 0.9, space_time = 0.8)
    )
  ) {
    truth <- attr(simulate_tomcat(5, overlap = overlap, seed = 1), "truth")
    maps <- proportions(exp(as.matrix(truth$grid[colnames(truth$density)]) %*% t(truth$density)), 2)
    curves <- truth$activity / 1440
    plain <- c(
      time = sum(pmin(curves[, 1], curves[, 2])), space = sum(pmin(maps[, 1], maps[, 2])),
      space_time = sum(pmin(maps[, 1] %o% curves[, 1], maps[, 2] %o% curves[, 2]))
    )
    expect_equal(plain[names(overlap)], overlap, tolerance = 0.005)
    expect_equal(truth$overlap$overlap, unname(plain), tolerance = 1e-10)
  }
})

test_that("species take their names and number from the arguments", {
  species <- \(...) sort(unique(simulate_tomcat(10, ..., seed = 1)$observations$species))
  expect_equal(species(species = 2), c("species_1", "species_2"))
  expect_equal(species(density = rbind(fox = c(x = 1), hare = -1)), c("fox", "hare"))
  expect_equal(species(activity = list(fox = 1:2, hare = 2:1), density = NULL), c("fox", "hare"))
  expect_error(species(species = 3, per_day = 1:2), "per_day", class = "duiker_error_argument")
  expect_error(species(density = 1), "named", class = "duiker_error_argument")
  expect_error(species(overlap = 0.5), class = "duiker_error_argument")
  expect_error(species(overlap = c(time = 0.2, space_time = 0.5)), class = "duiker_error_argument")
})

test_that("an overlap that cannot be simulated is refused", {
  for (overlap in list(c(space = 0.5, space_time = 0.3), c(sites = 0.5))) {
    expect_error(
      simulate_tomcat(10, overlap = overlap), "one of `space`", class = "duiker_error_argument"
    )
  }
})

test_that("daily hours that hold no time are refused", {
  expect_error(simulate_tomcat(10, daily_hours = c(24, 0)), "a different end")
})

test_that("bursts and schedules lose no record, and a seed leaves R's generator alone", {
  set.seed(1)
  before <- .Random.seed
  survey <- simulate_tomcat(burst = 4, daily_hours = c(17.5, 6), seed = 1)
  expect_identical(.Random.seed, before)
  expect_equal(nrow(survey_problems(survey)), 0)
  expect_average(diff(survey_records(survey)$clock) == 2, 0.75)
})

test_that("the grid spans the cameras, so that maps on it have their field", {
  survey <- simulate_tomcat(sites = 200, days = 1, grid_size = 50, seed = 1)
  grid <- attr(survey, "truth")$grid
  for (axis in c("longitude", "latitude")) {
    expect_lt(max(abs(range(grid[[axis]]) - range(survey$deployments[[axis]]))), 0.01)
  }
  fit <- quick_hours_fit(survey, density = ~x1, spatial = TRUE, model = fit_tomcat)
  expect_no_message(predict(fit, grid), message = "field")
})
