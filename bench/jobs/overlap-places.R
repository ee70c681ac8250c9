#' Overlap in places: sites, shifting hours, and covariates of noise
#'
#' Chains are short, and intervals are 90%. In the first table, the errors of four simulations:
#'
#' * `"sites"` at 100 cameras with gamma effects of sd 0.8 and 20 visits each on average, where the
#'   two species' effects are independent, or the same;
#' * `"space_time"` where one species turns nocturnal only in the other's habitat;
#' * `"space"` at 20 cameras with effects of sd 0.7, for each true overlap.
#'
#' In the second, the rows of Kananaskis Country's covariates are shuffled 20 times, so that five
#' species' maps are all flat and every true overlap in space is 1. It gives the median and the
#' least of each pair's estimates, and how often they reach 0.85 and their interval reaches 1.

worlds <- source_baseline("worlds.R")
source(file.path("bench", "cells.R"), local = TRUE)
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
count <- replicates(200)

overlap_of <- function(survey, type, species = c("a", "b"), ..., newdata = NULL) {
  suppressWarnings(suppressMessages({
    fits <- lapply(stats::setNames(nm = species), function(name) {
      fit_tomcat(survey, name, ..., chains = 1, iter_warmup = 100, iter_sampling = 300)
    })
    estimate_overlap(fits, newdata, extrapolate = TRUE, types = type)
  }))
}

at_sites <- function(is_shared) {
  use <- matrix(20 * rgamma(if (is_shared) 100 else 200, 1.5, 1.5), 100, 2)
  records <- rbind(worlds$visits(use[, 1], 60), worlds$visits(use[, 2], 60, species = "b"))
  survey <- camera_survey(worlds$deployed(100, 60), records)
  c(overlap_of(survey, "sites"), truth = worlds$overlap_of(use[, 1], use[, 2]))
}

shifting <- function() {
  is_open <- rep(c(FALSE, TRUE), 40)
  use <- cbind(1, ifelse(is_open, 1.8, 0.2))
  by_day <- worlds$bump(12, 2)
  curves <- list(ifelse(is_open, list(worlds$bump(0, 2)), list(by_day)), rep(list(by_day), 80))
  seen <- function(i, name) {
    worlds$visits(30 * use[, i] * worlds$camera_noise(80, 0.5), 60, curves[[i]], name)
  }
  joint <- \(i) t(sapply(curves[[i]], \(f) proportions(f(worlds$minutes)))) * use[, i]
  covariates <- data.frame(site = as.character(1:80), is_open)
  survey <- camera_survey(worlds$deployed(80, 60), rbind(seen(1, "a"), seen(2, "b")), covariates)
  overlap <- overlap_of(survey, "space_time", density = ~is_open, activity = ~is_open)
  c(overlap, truth = worlds$overlap_of(joint(1), joint(2)))
}

few_sites <- function(truth) {
  survey <- simulate_tomcat(
    20, 50, 1, c(x1 = 0), c(y1 = 0.5), site_sd = 0.7, overlap = c(space = truth), grid_size = 20
  )
  overlap <- overlap_of(
    survey, "space", c("species_1", "species_2"), density = ~x1, detection = ~y1,
    newdata = attr(survey, "truth")$grid
  )
  c(overlap, truth = truth)
}

cases <- list(
  "sites, independent" = \() at_sites(FALSE), "sites, the same" = \() at_sites(TRUE),
  "space_time, shifting" = shifting, "space, 0.2" = \() few_sites(0.2),
  "space, 0.5" = \() few_sites(0.5), "space, 0.8" = \() few_sites(0.8)
)
report(for_each_cell(data.frame(case = names(cases)), function(case) {
  runs <- replicate(count, unlist(cases[[case]]()[c("estimate", "lower", "upper", "truth")]))
  error <- runs["estimate", ] - runs["truth", ]
  slack <- 1e-9
  covered <- runs["lower", ] <= runs["truth", ] & runs["truth", ] <= runs["upper", ] + slack
  data.frame(
    case, replicates = count, bias = mean(error), rmse = sqrt(mean(error^2)),
    coverage = mean(covered)
  )
}))

survey <- suppressMessages(kananaskis_survey())
species <- c("White-tailed Deer", "Coyote", "Moose", "Grizzly Bear", "Wolf")
shuffled <- for_each_cell(data.frame(shuffle = seq_len(replicates(20))), function(shuffle) {
  survey$covariates[-1] <- survey$covariates[sample(nrow(survey$covariates)), -1]
  overlaps <- overlap_of(survey, "space", species, density = ~., spatial = FALSE)
  as.data.frame(overlaps)[c("species_1", "species_2", "estimate", "upper")]
})
by_pair <- split(shuffled, paste(shuffled$species_1, shuffled$species_2))
report(part = "shuffled", do.call(rbind, lapply(by_pair, function(rows) {
  data.frame(
    rows[1, 1:2], shuffles = nrow(rows), median = stats::median(rows$estimate),
    least = min(rows$estimate), above_0.85 = mean(rows$estimate >= 0.85),
    reaches_1 = mean(rows$upper == 1)
  )
})))
