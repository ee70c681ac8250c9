# Equal numbers of cameras in 900 km2 at 50 animals to the km2, and in 100 km2 at 200: 65,000.
tables <- withr::with_seed(1, {
  plain <- still_survey(50, 40)
  forest <- still_survey(200, 40)
  rows <- \(name, columns) {
    rbind(plain[[name]][columns], transform(forest[[name]][columns], site = paste0("f", site)))
  }
  list(
    deployments = cbind(
      rows("deployments", c("site", "snapshots", "field_of_view")),
      region = rep(c("plain", "forest"), each = 40), area = rep(c(900, 100), each = 40)
    ),
    observations = rows("observations", c("site", "distance"))
  )
})
areas <- c(plain = 900, forest = 100)
with_areas <- quiet_survey(tables$deployments, tables$observations)
without_areas <- quiet_survey(tables$deployments[-5], tables$observations)
fit <- fit_quickly(with_areas, breaks = 0:12)

test_that("areas in the survey weight the estimate, the draws, the print and the report", {
  total <- estimate_abundance(fit)
  expect_lt(abs(total$estimate / 65000 - 1), 0.1)
  expect_equal(total$area, 1000)
  expect_equal(estimate_abundance(fit, "area")$estimate, total$estimate)
  expect_equal(estimate_density(fit)$estimate, total$estimate / 1000)
  expect_equal(fit$summary("D")$median, total$estimate / 1000)
  figure <- format_count(signif(total$estimate, 3))
  expect_output(print(fit), paste("in 1,000 km\u00b2:", figure))
  skip_if_not_installed("htmltools")
  report <- report_parts(fit)
  expect_match(unlist(report$findings), paste("is", figure, "animals"), all = FALSE)
  expect_output(print(report$estimates), "<td>Total</td>")
})

test_that("named areas give the total over their strata, which `total` adds as a row", {
  regional <- fit_quickly(without_areas, breaks = 0:12, density = ~region)
  total <- estimate_abundance(regional, areas)
  expect_equal(total$estimate, estimate_abundance(fit)$estimate)
  expect_equal(estimate_density(regional, area = areas)$estimate, total$estimate / 1000)
  rows <- estimate_abundance(regional, areas, by = "region", total = TRUE)
  expect_equal(rows$region, c("forest", "plain", "Total"))
  expect_equal(rows$area, c(100, 900, 1000))
  expect_equal(unlist(rows[3, c("estimate", "upper")]), unlist(total[c("estimate", "upper")]))
  expect_message(part <- estimate_abundance(regional, areas[1]), "forest")
  expect_equal(part$estimate, rows$estimate[[2]])
  expect_refusal(estimate_abundance(regional, c(areas, marsh = 5)), "argument", "marsh")
  expect_refusal(estimate_abundance(regional), "argument", "area")
})

test_that("a total is refused where the model cannot tell the strata apart", {
  pooled <- fit_quickly(without_areas, breaks = 0:12)
  expect_refusal(estimate_abundance(pooled, areas), "groups", "~ region")
  expect_refusal(fit_quickly(without_areas, breaks = 0:12, strata = "region"), "argument", "area")
  unweighted <- fit_quickly(with_areas, breaks = 0:12, strata = FALSE)
  expect_equal(estimate_density(unweighted)$estimate, estimate_density(pooled)$estimate)
})

test_that("strata of equal area, and numbered ones, are still summed", {
  numbered <- transform(tables$deployments, region = rep(1:2, each = 40), area = 100)
  own <- fit_quickly(quiet_survey(numbered, tables$observations), breaks = 0:12)
  expect_lt(abs(estimate_abundance(own, "area")$estimate / 25000 - 1), 0.1)
})

test_that("each session has its own total, and one that lacks a stratum says so", {
  survey <- simulate_ctds(40, 10, sessions = 3, change = 0.5, session_sd = 0.1, seed = 1)
  areas <- c(north = 30, south = 10)
  yearly <- \(survey) fit_quickly(survey, breaks = 0:12, density = ~ region + session)
  own <- yearly(survey)
  totals <- estimate_abundance(own, areas, by = "session")
  expect_equal(totals$area, rep(40, 3))
  rows <- estimate_abundance(own, areas, by = c("region", "session"), total = TRUE)
  expect_equal(rows$estimate[rows$region == "Total"], totals$estimate)
  expect_recovers(estimate_trend(totals, "session"), 0.5)

  dropped <- with(survey$deployments, session == "2026" & site %in% sprintf("cam%02d", 2 * 1:20))
  uneven <- yearly(keep_deployments(survey, !dropped))
  expect_message(
    totals <- estimate_abundance(uneven, areas, by = "session"),
    "no camera in \"south"
  )
  expect_equal(totals$area, c(40, 40, 30))
  expect_match(attr(totals, "notes"), "do not compare them with the others", all = FALSE)
})

test_that("a report can total its own map, and a grid's sessions run by date", {
  skip_if_not_installed("htmltools")
  survey <- simulate_ctds(40, 5, sessions = 2, seed = 1)
  names <- c("2024" = "wet", "2025" = "dry")
  survey$deployments$session <- unname(names[survey$deployments$session])
  survey$observations$session <- unname(names[survey$observations$session])
  own <- suppressWarnings(
    fit_quickly(survey, breaks = 0:12, density = ~session), "duiker_warning_convergence"
  )
  grid <- data.frame(x = 1:3, y = rep(1:2, each = 3), km2 = 2, session = c("dry", "wet"))
  expect_equal(as.character(estimate_density(own, "session", grid)$session), c("wet", "dry"))
  total <- format_count(signif(estimate_abundance(own, "km2", grid)$estimate, 3))
  findings <- unlist(report_parts(own, area = "km2", newdata = grid)$findings)
  expect_match(findings, paste("12 km.* of the map, the number is", total), all = FALSE)
})

test_that("a survey of one stratum has one row for it, and a report", {
  skip_if_not_installed("htmltools")
  survey <- simulate_ctds(30, seed = 1)
  survey$covariates <- data.frame(site = unique(survey$deployments$site), region = "all", area = 40)
  own <- fit_quickly(survey, breaks = 0:12)
  expect_equal(estimate_density(own, "region")$estimate, estimate_density(own)$estimate)
  expect_equal(estimate_abundance(own)$estimate, 40 * estimate_density(own)$estimate)
  expect_s3_class(report_parts(own)$estimates, "duiker_report_part")
})
