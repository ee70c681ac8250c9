# Lognormal draws with a large error that all rows share, and an sd of 0.1 that is each row's own.
years <- c(2019, 2020, 2023)
keys <- data.frame(species = rep(c("fox", "hare"), each = 3), year = factor(rep(years, 2)))
truth <- c(10 * 0.8^(years - 2019), 0.1 * 1.02^(years - 2019))
draws <- withr::with_seed(1, exp(rnorm(8000) + sapply(log(truth), rnorm, n = 8000, sd = 0.1)))
made <- \(keys, draws) new_estimate(keys, draws, 0.8, "test", "D", "Density (per km)", chains = 4)
density <- made(keys, draws)
refused <- \(code, cause) testthat::expect_error(code, cause, class = "duiker_error")

test_that("a ratio has the lognormal's interval, without the error that rows share", {
  change <- estimate_change(density, "year")
  expect_named(
    change, c("species", "year", "estimate", "sd", "lower", "upper", "increase", "decrease")
  )
  ratio <- c(0.8, 0.8^4, 1.02, 1.02^4)
  sd <- sqrt(2) * 0.1
  expect_equal(change$estimate / ratio, rep(1, 4), tolerance = 0.01)
  expect_equal(change$upper / qlnorm(0.9, log(ratio), sd), rep(1, 4), tolerance = 0.01)
  expect_lt(max(abs(change$increase - pnorm(log(ratio) / sd))), 4 * sqrt(0.25 / 8000))
  expect_output(print(change), "(per km): ratio to year 2019, with 80%", fixed = TRUE)
  expect_equal(posterior::nchains(posterior::as_draws_df(change)), 4)
  expect_lt(estimate_change(density, "year", level = 0.5)$upper[[1]], change$upper[[1]])
})

test_that("filtered and sorted rows, another reference and a change of a change keep their draws", {
  drawn <- \(x, name) posterior::as_draws_df(x)[[name]]
  hare <- estimate_change(density[6:4, ])
  expect_equal(drawn(hare, "D_ratio[hare,2023]"), draws[, 6] / draws[, 4])
  expect_equal(
    drawn(estimate_change(density[6:1, ], "year", 2020, "difference"), "D_difference[fox,2019]"),
    draws[, 1] - draws[, 2]
  )
  expect_equal(as.character(estimate_change(density[3:2, ])$year), "2023")
  both <- estimate_change(estimate_change(density, "year"), "species")
  expect_equal(
    drawn(both, "D_ratio_ratio[hare,2020]"), (draws[, 5] / draws[, 4]) / (draws[, 2] / draws[, 1])
  )
  seasons <- made(list(session = factor(c("cool", "wet"), c("wet", "cool"))), draws[, 1:2])
  expect_equal(as.character(estimate_change(seasons)$session), "cool")
})

test_that("a trend is each draw's least-squares line, over years that are unevenly spaced", {
  trend <- estimate_trend(density[c(3, 5, 1, 4, 2, 6), ], "year")
  expect_named(trend, c("species", "estimate", "sd", "lower", "upper", "increase", "decrease"))
  slopes <- coef(lm(t(log(draws[, 4:6])) ~ years))["years", ]
  expect_equal(posterior::as_draws_df(trend)[["D_trend[hare]"]], exp(slopes))
  expect_equal(trend$estimate, c(0.8, 1.02), tolerance = 0.005)
  expect_equal(trend$increase, c(0, mean(slopes > 0)))
  as_text <- made(list(year = as.character(years)), draws[, 1:3])
  expect_equal(estimate_trend(as_text, "year")$estimate, trend$estimate[[1]])
  relative <- estimate_trend(estimate_change(density, "species"), "year")
  expect_equal(relative$estimate, 1.02 / 0.8, tolerance = 0.005)
})

test_that("draws that differ only by rounding are no increase", {
  tied <- cbind(draws[, 1], draws[, 1] * c(1 + 1e-15, 1 + 1e-15, 2, 0.5))
  expect_equal(estimate_change(made(list(year = 1:2), tied))$increase, 0.25)
  refused(estimate_change(made(list(year = 1:2), draws[, c(1, 1)])), "same in every draw")
  refused(estimate_trend(made(list(year = 1:3), draws[, c(1, 1, 1)]), "year"), "same in every draw")
})

test_that("what cannot be compared is refused, with the cause", {
  refused(estimate_change(as.data.frame(density)), "estimate_")
  refused(estimate_change(density), "species.*year")
  refused(estimate_change(density[1, ]), "two or more")
  refused(estimate_change(density[1:3, ], "species"), "two or more")
  refused(estimate_change(density, "year", 2021), "2019.*2023")
  refused(estimate_change(density[-4, ], "year"), "hare")
  refused(estimate_change(density[c(1, 2, 2), ]), "repeated")
  refused(estimate_change(rbind(density[1, ], made(keys, 2 * draws)[2, ])), "bind")
  refused(estimate_trend(density), "by")
  refused(estimate_trend(density, "species"), "fox")
  refused(estimate_trend(density[1:4, ], "year"), "hare")
  differences <- estimate_change(density, "species", scale = "difference")
  refused(estimate_change(differences), "above zero")
  refused(estimate_trend(differences, "year"), "above zero")
  expect_equal(nrow(estimate_change(differences, scale = "difference")), 2)
  fits <- fit_community(simulate_tomcat(species = 3, seed = 1), seed = 1)
  refused(estimate_change(suppressMessages(estimate_overlap(fits))), "bias")
})

test_that("a fit's regions differ by the ratio that was simulated", {
  survey <- simulate_ctds(sites = 120, region_effect = 1, seed = 1)
  fit <- fit_quickly(survey, breaks = 0:12, key = "half_normal", density = ~region)
  logs <- log(posterior::as_draws_matrix(estimate_change(estimate_density(fit, "region"))))
  expect_lt(abs(mean(logs) - 1), 4 * sd(logs))
})

test_that("plots mark no change, and a trend's shows its own rows with their line", {
  change <- \(...) autoplot(estimate_change(density, "year", ...))
  expect_equal(ggplot2::layer_data(change(), 2)$xintercept, log10(1))
  expect_equal(ggplot2::layer_data(change(scale = "difference"), 2)$xintercept, 0)
  hours <- made(expand.grid(hour = 1:15, year = 1:2), draws[, rep(1:2, each = 15)])
  expect_equal(ggplot2::layer_data(autoplot(estimate_change(hours, "year")), 2)$x, 1:15)
  plot <- autoplot(estimate_trend(density, "year")[2, ])
  line <- ggplot2::layer_data(plot, 2)
  expect_equal(line$y / (0.1 * 1.02^(line$x - 2019)), rep(1, 30), tolerance = 0.05)
  expect_equal(ggplot2::layer_data(plot, 3)$yintercept, line$y[[1]])
  expect_equal(ggplot2::layer_data(plot, 4)$y, density$estimate[4:6])
})

test_that("draws in which nothing changes are neither a rise nor a fall", {
  after <- rep(c(1 - 2e-16, 0.5, 2), c(7200, 480, 320))
  change <- estimate_change(made(keys[1:2, ], cbind(1, after)), "year")
  expect_equal(c(change$increase, change$decrease), c(0.04, 0.06))
  expect_equal(change_columns(change, change, 2019)[["Chance of a fall"]], "6%")
  expect_equal(change_kinds(change), "none")
  expect_false(found_change(change))
  expect_false(found_change(as.data.frame(change)))
})
