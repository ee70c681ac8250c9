shared <- \(a, b) sum(pmin(proportions(a), proportions(b)))

# Species `a` and `b` expect these `visits` at each camera, whose `tilts` are as in `night_share()`.
pair_survey <- function(visits, cameras, tilts = 0 * visits) {
  counts <- matrix(stats::rpois(length(visits), visits), ncol = 2)
  hours <- unlist(Map(\(n, b) draw_hours(n, \(t) exp(b * cos(t))), counts, tilts))
  cell <- rep(seq_along(counts), counts)
  start <- ISOdate(2024, 3, 1, 0)
  records <- data.frame(
    site = row(counts)[cell], species = c("a", "b")[col(counts)[cell]],
    time = start + floor(86400 * sample(0:59, length(cell), TRUE) + 3600 * hours)
  )
  site <- seq_len(nrow(counts))
  is_place <- names(cameras) %in% c("longitude", "latitude")
  deployments <- data.frame(site, start, end = start + 60 * 86400, cameras[is_place])
  suppressMessages(camera_survey(deployments, records, data.frame(site, cameras[!is_place])))
}

fit_both <- function(survey, ...) {
  lapply(c(a = "a", b = "b"), \(name) quick_hours_fit(survey, name, ..., model = fit_tomcat))
}

test_that("overlap at the sites finds their own effects, shared or not", {
  set.seed(1)
  for (is_shared in c(FALSE, TRUE)) {
    errors <- replicate(4, {
      visits <- matrix(12 * rgamma(if (is_shared) 100 else 200, 1.5, 1.5), 100, 2)
      fits <- fit_both(pair_survey(visits, data.frame(x = 1:100)))
      estimate_overlap(fits, types = "sites")$estimate - shared(visits[, 1], visits[, 2])
    })
    # An estimate cannot pass 1, so at 1 its errors are all on one side.
    expect_average(errors, 0, slack = if (is_shared) 0.05 else 0)
  }
})

test_that("a map has its random intercepts and its field", {
  set.seed(1)
  cameras <- expand.grid(longitude = 1:10 / 10, latitude = 1:10 / 10)
  cameras$block <- round(10 * cameras$longitude)
  use <- exp(outer(sin(6 * cameras$longitude), c(1, -1)))
  survey <- pair_survey(20 * use, cameras)
  models <- list(fit_both(survey, ~ (1 | block), spatial = FALSE), fit_both(survey, spatial = TRUE))
  for (fits in models) {
    for (newdata in list(NULL, cameras)) {
      overlap <- estimate_overlap(fits, newdata, types = "space")
      expect_lt(abs(overlap$estimate - shared(use[, 1], use[, 2])), 0.05)
    }
  }
  expect_message(
    suppressWarnings(estimate_overlap(fits, cameras["block"], types = "space")), "spatial field"
  )
})

test_that("each cell has its own curve, and `by` compares within groups", {
  set.seed(1)
  cameras <- data.frame(habitat = rep(c("forest", "open"), 40))
  is_open <- cameras$habitat == "open"
  # The first is active by day, but by night in the open, where the second lives.
  use <- cbind(1, ifelse(is_open, 1.8, 0.2))
  tilts <- cbind(ifelse(is_open, 2, -2), -2)
  survey <- pair_survey(50 * use, cameras, tilts)
  fits <- fit_both(survey, ~habitat, activity = ~habitat)
  curves <- \(b) proportions(exp(outer(b, cos(interval_hours(24) * pi / 12))), 1)
  truth <- shared(use[, 1] * curves(tilts[, 1]), use[, 2] * curves(tilts[, 2]))
  for (newdata in list(NULL, cameras[rep(1:2, 300), , drop = FALSE])) {
    overlap <- estimate_overlap(fits, newdata, types = "space_time")
    expect_lt(abs(overlap$estimate - truth), 4 * overlap$sd)
    expect_lt(overlap$sd, 0.03)
  }

  apart <- shared(curves(2), curves(-2))
  within <- estimate_overlap(fits, by = "habitat", types = "time")
  expect_equal(within$habitat, c("forest", "open"))
  expect_lt(max(abs(within$estimate - c(1, apart)) / within$sd), 4)
  expect_error(as.matrix(within), "one group", class = "duiker_error_argument")
  between <- estimate_overlap(fits$a, by = "habitat")
  expect_equal(c(between$species_1, between$species_2), c("forest", "open"))
  expect_lt(abs(between$estimate - apart), 4 * between$sd)

  one_curve <- fit_both(survey, ~habitat)
  expect_message(
    overlap <- suppressWarnings(estimate_overlap(one_curve, by = "habitat")), "activity"
  )
  expect_setequal(overlap$type, c("space", "sites"))
  expect_error(
    estimate_overlap(one_curve, by = "habitat", types = "time"), class = "duiker_error_groups"
  )
  expect_output(print(overlap), "sites: in the use of the surveyed sites")
})

test_that("many values of a covariate are put in classes that keep its mean", {
  cells <- data.frame(x = 1:1000, soil = c("clay", "sand"))
  classes <- in_classes(cells)
  expect_equal(nrow(unique(classes)), most_curves)
  expect_lte(max(abs(classes$x - cells$x)), 16)
  expect_equal(in_classes(cells[1:40, ]), cells[1:40, ])
})
