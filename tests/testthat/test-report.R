report_text <- function(x, ...) {
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available(), "Pandoc is absent")
  file <- withr::local_tempfile(fileext = ".html")
  testthat::expect_identical(survey_report(x, file, ...), file)
  page <- paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
  gsub("base64,[^\"]*", "", page)
}

part_text <- function(part) {
  paste(utils::capture.output(print(part)), collapse = " ")
}

quick <- function(fitter, ...) {
  suppressWarnings(suppressMessages(fitter(..., chains = 2, seed = 1, cores = 1, progress = FALSE)))
}

density_survey <- simulate_ctds(sites = 15, days = 10, seed = 1)
density_fit <- quick(
  fit_ctds, density_survey, breaks = 0:10, key = "half_normal", iter_sampling = 300
)

test_that("a density report holds the fit's own figures, and needs no other file", {
  page <- report_text(density_fit, area = 200, level = 0.8)
  density <- estimate_density(density_fit, level = 0.8)
  expected <- c(
    sprintf("is %s animals per km", signif(density$estimate, 3)),
    sprintf("80%% interval %s to", signif(density$lower, 3)),
    sprintf("is %s animals (", format_count(signif(200 * density$estimate, 3))),
    "150 camera-days", "field of view of 42 degrees", "from 0 to 10 m, in 10 bins",
    "Its form was half-normal", "Distance sampling with camera traps", "Records by distance"
  )
  for (text in expected) expect_match(page, text, fixed = TRUE)
  expect_no_match(page, "Yao|<script|@import|url\\(")
  links <- regmatches(page, gregexpr("(src|href)=\"[^\"]{0,5}", page))[[1]]
  expect_gt(length(links), 3)
  expect_match(links, "data:$")
})

test_that("names with HTML, Markdown or R code stay text", {
  names <- c("<script>alert(1)</script>", "**Fox** [a](b) \u00c9", "``` `r stop('run')` %s {x}")
  survey <- simulate_tomcat(sites = 20, days = 10, species = names, seed = 1)
  fits <- quick(fit_community, survey, density = ~x1, iter_warmup = 100, iter_sampling = 200)
  page <- report_text(fits, title = "`r stop('run')` <b>")
  expect_no_match(page, "<script|<strong>|<b>|<code|<a ")
  expect_match(page, "&lt;script&gt;alert(1)&lt;/script&gt;", fixed = TRUE)
  expect_match(page, "**Fox** [a](b)", fixed = TRUE)
  expect_match(page, "r stop\\(('|&#39;)run('|&#39;)\\)")
  expect_match(page, "Ridout and Linkie (2009)", fixed = TRUE)
})

test_that("a report says what was set aside, and when not to trust it", {
  records <- sightings(c("2024-03-05 10:00", "2024-03-06 11:00", "2025-01-01 10:00"))
  fit <- quick(
    fit_tomcat, quiet_survey(two_cameras(), records), iter_warmup = 10, iter_sampling = 20
  )
  parts <- report_parts(fit)
  expect_no_match(part_text(parts$findings), "`|&#96;|not run long enough|of animal")
  expect_match(part_text(parts$methods), "site_sd")
  expect_no_match(part_text(parts$methods), "field_sd|group_sd|session_sd|slab_sd")
  expect_match(part_text(parts$survey), "outside any working period")
  expect_match(part_text(parts$findings), "too few records")
  expect_match(part_text(parts$findings), "has not settled")
})

test_that("clear effects are put into words, with their sign", {
  survey <- simulate_tomcat(sites = 80, density = c(rain = 1, road = -1, noise = 0), seed = 1)
  fit <- quick(fit_tomcat, survey, density = ~ rain + road + noise, iter_sampling = 300)
  expect_match(
    part_text(report_parts(fit)$findings), "rises with rain, and falls with road.", fixed = TRUE
  )
})

test_that("a change that barely leaves out zero is not called clear", {
  change <- list(
    lower = c(0.5, 0.5, 0.9, 1.01), upper = c(0.7, 0.99, 1.2, 2), increase = c(0, 0.04, 0.6, 0.96)
  )
  change$decrease <- 1 - change$increase
  expect_equal(change_kinds(change), c("clear fall", "likely fall", "none", "likely rise"))
})

test_that("an occupancy report has its change, its map, and a 0/1 covariate as a step", {
  survey <- simulate_occupancy(
    sites = 150, sessions = 3, change = 0.6, occupancy = c(x1 = 2), seed = 1
  )
  survey$covariates$fence <- as.numeric(survey$covariates$x1 > 0)
  fit <- quick(
    fit_occupancy, survey, occupancy = ~ fence + session, spatial = FALSE, iter_warmup = 200,
    iter_sampling = 300
  )
  grid <- transform(attr(survey, "truth")$grid, fence = as.numeric(x1 > 0))
  parts <- report_parts(fit, newdata = grid)
  expect_match(part_text(parts$findings), "From 2024 to 2026, the occupancy changed by -")
  expect_match(part_text(parts$findings), "is higher where fence is 1.", fixed = TRUE)
  expect_match(part_text(parts$estimates), "Change by year.*predicts for session 2026")
  step <- with(estimate_effects(fit), (estimate / scale)[term == "fence"])
  expect_match(part_text(parts$estimates), sprintf("<td>%.2f</td>", step), fixed = TRUE)
  expect_refusal(report_parts(fit, area = 5), "argument", "density")
})

test_that("a Tomcat report draws the groups of its activity formula, and a map", {
  survey <- simulate_tomcat(sites = 20, days = 10, seed = 1)
  survey$covariates$cover <- ifelse(survey$covariates$x2 > 0, "open", "closed")
  fit <- quick(
    fit_tomcat, survey, density = ~x1, activity = ~ cover + x1, spatial = FALSE, iter_warmup = 50,
    iter_sampling = 100
  )
  grid <- transform(expand.grid(x = 1:4, y = 1:4), x1 = x / 4)
  text <- part_text(report_parts(fit, newdata = grid)$estimates)
  expect_match(text, "each value of cover.*a high value of x1.*Map.*habitat use")
})

test_that("what cannot be reported is refused", {
  file <- withr::local_tempfile(fileext = ".html")
  expect_refusal(survey_report(density_survey, file), "argument", "fit_ctds")
  expect_refusal(survey_report(density_fit), "argument", "file")
  expect_refusal(survey_report(density_fit, "report.docx"), "argument", "html")
  expect_refusal(survey_report(density_fit, file.path(file, "a.html")), "file", "folder")
  expect_false(file.exists(file))
})

test_that("a check that only some species have stays in their rows", {
  checks <- \(check, p_value) data.frame(check, p_value, verdict = "")
  blocks <- community_check_blocks(
    list(hare = checks("Sites", 0.5), fox = checks(c("Sites", "Groups"), c(0.3, 0.02))), TRUE
  )
  rows <- gsub("\\s+", " ", gsub("<[^>]*>", " ", strsplit(blocks[[1]], "<tr")[[1]]))
  expect_match(rows, "hare yes 0.50 $", all = FALSE)
  expect_match(rows, "fox yes 0.30 0.02 (poor)", fixed = TRUE, all = FALSE)
})

test_that("records with dates alone get a report of habitat", {
  survey <- simulate_tomcat(sites = 20, days = 10, species = c("fox", "hare"), seed = 1)
  records <- survey$observations
  survey <- quiet_survey(
    as.data.frame(survey$deployments)[c("site", "start", "end")],
    data.frame(site = records$site, species = records$species, time = as.Date(records$time)),
    survey$covariates
  )
  fits <- quick(fit_community, survey, density = ~x1, iter_warmup = 100, iter_sampling = 200)
  for (x in list(fits, fits$fox)) {
    parts <- report_parts(x)
    expect_match(part_text(parts$estimates), "How use changes with x1")
    expect_match(part_text(parts$methods), "whether each day had a picture")
    expect_no_match(part_text(c(parts$estimates, parts$methods)), "activity level|Overlap")
  }
})

test_that("a total over a grid with no session is that of the last one", {
  survey <- simulate_ctds(sites = 15, days = 10, sessions = 2, change = 0.5, seed = 1)
  fit <- quick(
    fit_ctds, survey, breaks = 0:10, key = "half_normal", density = ~session, activity_level = 1,
    iter_sampling = 200
  )
  grid <- transform(expand.grid(x = 1:3, y = 1:3), km2 = 2)
  last <- max(as.character(survey$deployments$session))
  total <- estimate_abundance(fit, "km2", cbind(grid, session = last))
  expect_match(
    part_text(report_parts(fit, area = "km2", newdata = grid)$findings),
    paste("for session", last, "is", interval_text(total, " animals")), fixed = TRUE
  )
})

test_that("every interval of a summary has its level", {
  expect_no_match(capture.output(print(summary(density_fit, level = 0.5))), "90%")
})
