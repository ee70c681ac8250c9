#' Density of several species, of unequal strata, and across years
#'
#' Default fits of surveys in which the plain answer is wrong. `ratio` is the mean of the estimate
#' over the truth, and coverage is that of 90% intervals.
#'
#' * Two species of equal density, with sigma 7 and 2.5 m, in one fit.
#' * Two years of equal density, with the activity level falling from 0.56 to 0.32 in the second.
#'   The estimate is the second year's density over the first's. Beside it are two years with the
#'   same activity, and the fit with one level for both years.
#' * Strata of 900 and 100 km² at 5 and 20 animals per km², with 30 cameras each: 6,500 animals.
two_species <- function() {
  one <- \(name, sigma) simulate_ctds(60, 60, sigma = sigma, species = name)
  deer <- one("deer", 7)
  records <- rbind(deer$observations, one("hare", 2.5)$observations)
  survey <- camera_survey(deer$deployments, records)
  cbind(estimate_density(fit_ctds(survey, c("deer", "hare"), breaks = 0:12)), truth = 10)
}

# Whole visits are thinned, by the hour at which they start.
two_years <- function(power, level = NULL) {
  survey <- simulate_ctds(60, 60, sessions = 2)
  records <- survey$observations[order(survey$observations$site, survey$observations$time), ]
  visit <- cumsum(c(TRUE, abs(diff(as.numeric(records$time))) > 120))
  hour <- (as.numeric(records$time) %% 86400 / 3600)[!duplicated(visit)]
  kept <- stats::runif(length(hour)) < ((1 + 0.8 * cos(2 * pi * (hour - 8) / 24)) / 1.8)^power
  survey$observations <- records[records$session == "2024" | kept[visit], ]
  fit <- fit_ctds(survey, breaks = 0:12, density = ~session, activity_level = level)
  cbind(estimate_change(estimate_density(fit, by = "session"))[-1], truth = 1)
}

two_strata <- function() {
  survey <- simulate_ctds(60, density = 5, region_effect = log(4))
  survey$covariates$area <- ifelse(survey$covariates$region == "north", 900, 100)
  cbind(estimate_abundance(fit_ctds(survey, breaks = 0:12)), truth = 6500)
}

cases <- list(
  "two species" = two_species, "a shorter day" = \() two_years(3),
  "a shorter day, with one level" = \() two_years(3, 0.5), "the same day" = \() two_years(0),
  "two strata" = two_strata
)
study <- on_daemons(run_study(
  data.frame(case = names(cases)), \(case) case, \(case) cases[[case]](), replicates(200), seed = 1
))
study <- study[study$replicates > 0, ]
report(data.frame(
  case = trimws(paste(
    study$case, ifelse(is.na(study$species), "", paste0("(", study$species, ")"))
  )),
  study[c("replicates", "failed")], ratio = 1 + study$relative_bias,
  mcse = study$relative_bias_mcse, study[c("coverage", "coverage_mcse")]
))
