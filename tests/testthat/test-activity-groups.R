night_change <- function(fit, by) {
  shares <- estimate_diel(fit, by = by, periods = half_days)
  estimate_change(shares[shares$period == "night", ], scale = "difference")
}

test_that("halves of cameras with their own curves do not differ, in either model", {
  set.seed(1)
  for (model in list(fit_activity, fit_tomcat)) {
    scores <- replicate(20, {
      survey <- shifting_survey(24, curve_sd = 0.8, visits = 60)
      change <- night_change(quick_hours_fit(survey, activity = ~people, model = model), "people")
      change$estimate / change$sd
    })
    # With one curve for all cameras this would be about 20.
    expect_lt(mean(scores^2), qchisq(0.999, 20) / 20)
  }
})

test_that("a camera's change between years is not taken for the species'", {
  set.seed(1)
  survey <- shifting_survey(30, curve_sd = 0.8, visits = 80, years = 2, year_sd = 0.4)
  fit <- quick_hours_fit(survey, activity = ~year)
  sds <- draws_matrix(fit, "departure_sd")
  expect_lt(max(abs(colMeans(sds) - c(0.8, 0.4)) / apply(sds, 2, sd)), 4)
  # The night's share moves by about 0.3 for each unit of the first harmonic.
  paired <- 0.3 * sqrt(2 * (0.4^2 + 2 / 80) / 30)
  expect_equal(night_change(fit, "year")$sd / paired, 1, tolerance = 0.3)
})

test_that("a shift is recovered, in the shares, the effects and the comparison of fits", {
  set.seed(1)
  survey <- shifting_survey(60, shift = 1, curve_sd = 0.2)
  for (model in list(fit_activity, fit_tomcat)) {
    fit <- quick_hours_fit(survey, activity = ~people, model = model)
    change <- night_change(fit, "people")
    expect_lt(abs(change$estimate - (night_share(1) - 0.5)), 4 * change$sd)
    effect <- estimate_effects(fit)
    expect_equal(c(effect$part, effect$term), c("activity", "peoplenear"))
    expect_lt(abs(effect$estimate - 4 / pi), 4 * effect$sd)
    scores <- compare_fits(plain = quick_hours_fit(survey, model = model), people = fit)
    expect_equal(scores$fit[[1]], "people")
    expect_lt(scores$difference[[2]], -2 * scores$se[[2]])
    expect_true(all(check_fit(fit)$p_value > 0.001))
  }
  level <- estimate_activity_level(fit, by = "people")
  expect_lt(abs(level$estimate[[2]] - besselI(1, 0) / exp(1)), 4 * level$sd[[2]])
  expect_lt(estimate_change(level)$upper, 1)
  curves <- estimate_activity(fit, by = "people")
  expect_equal(unique(ggplot2::layer_data(autoplot(curves), 3)$colour), unname(duiker_colours[1:2]))
})

test_that("a number can bend the shape of the day", {
  set.seed(1)
  survey <- shifting_survey(80, shift = \(x) 1 - pmin(x^2, 2), curve_sd = 0.1, visits = 80)
  fit <- quick_hours_fit(survey, activity = ~ s(x))
  places <- data.frame(x = c(-1.2, 0, 1.2))
  shares <- estimate_diel(fit, by = "x", newdata = places, periods = half_days)
  night <- shares[shares$period == "night", ]
  expect_lt(max(abs(night$estimate - night_share(1 - places$x^2)) / night$sd), 4)
  expect_error(estimate_activity(fit, newdata = data.frame(x = c(1, NA))), "row 2")
})

test_that("groups that the curve cannot tell apart are refused, with the formula to use", {
  set.seed(1)
  survey <- shifting_survey(10)
  expect_error(
    estimate_activity(quick_hours_fit(survey), by = "people"), "activity = ~ people",
    class = "duiker_error_groups"
  )
  expect_error(estimate_activity(fit_hours(1:23), by = "people"), class = "duiker_error_groups")
  expect_error(fit_hours(1:23, activity = ~people), "survey", class = "duiker_error_argument")
  for (model in list(fit_activity, fit_tomcat)) {
    expect_error(
      model(survey, activity = ~people, activity_model = "steps"), class = "duiker_error_formula"
    )
  }
})
