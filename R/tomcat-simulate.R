#' Simulate a survey of habitat use and daily activity
#'
#' Simulates the model of [fit_tomcat()], for one species or several. Animals pass site \eqn{j} at
#' the rate \eqn{\exp(a + X_j A) u_j T(t)}, and are photographed with probability
#' \eqn{\mathrm{logistic}(Y_j B)}. Covariates are normal, with mean 0 and sd 1 at the sites.
#'
#' @section Two species with a chosen overlap:
#' `overlap` makes two species, as in Appendix A of *A sparse occupancy model to quantify species
#' interactions in time and space*.
#' * `c(time = 0.5)`: one is busier from 06:00 to 18:00 and the other by night. This replaces
#'   `activity`.
#' * `c(space = 0.5)`: they have opposite effects of the first covariate of `density`, and none of
#'   the others.
#' * `c(space_time = 0.5)`: both of those, with the effects solved for. Overlap in time is half way
#'   from this value to 1, unless `time` is given too.
#'
#' `time` and `space` can also be given together.
#'
#' @param sites,days The number of sites, and of days for which each camera runs.
#' @param per_day The mean number of photographed passes a day at a site: one, or one a species.
#' @param density,detection The effects \eqn{A} and \eqn{B}: a vector named by covariate, or a
#'   matrix with a row for each species and a named column for each covariate. `NULL` is none.
#' @param activity The daily pattern, on any scale: a function of the hour, a vector of levels for
#'   equal parts of the day from midnight, or a list of these with one for each species.
#' @param site_sd The sd of the gamma site effects \eqn{u}, which have mean 1. 0 is none.
#' @param burst The mean number of pictures of one pass. They are taken two seconds apart.
#' @param species The species' names, or how many. By default, as the other arguments describe.
#' @param overlap A named vector of true overlaps for two species: see below.
#' @param daily_hours When cameras start and stop each day, such as `c(6, 18)`. `NULL` is all day.
#' @param grid_size The number of cells along each side of a square map of the `density` covariates.
#' @inheritParams fit-arguments
#' @return A [camera_survey()]. `attr(x, "truth")` is a list of:
#'   * `intercept`, by species; `density` and `detection`, by species and covariate; and `site_sd`;
#'   * `activity`, the curves by minute of the day and species, with mean 1, and `activity_level`;
#'   * `grid`, the map as a data frame. Its `longitude` and `latitude` span the cameras' area, and
#'     `x` and `y` number its columns and rows.
#'   * `overlap`, each pair's coefficients over that map.
#' @export
#' @examples
#' survey <- simulate_tomcat(density = c(forest = 0.8, slope = 0), seed = 1)
#' survey
#'
#' pair <- simulate_tomcat(overlap = c(time = 0.5, space = 0.8), seed = 1)
#' attr(pair, "truth")$overlap
simulate_tomcat <- function(sites = 60, days = 30, per_day = 0.3,
                            density = c(x1 = 0.8, x2 = -0.5, x3 = 0), detection = c(y1 = 0.5),
                            activity = function(hour) exp(-1.5 * cos(hour * pi / 6)),
                            site_sd = 0.5, burst = 1, species = NULL, overlap = NULL,
                            daily_hours = NULL, grid_size = 30, seed = NULL) {
  check_number(sites, 1, 1e6, whole = TRUE)
  check_number(days, 1, 1e4, whole = TRUE)
  check_number(per_day, min = 0, size = NULL)
  check_number(site_sd, 0, 10)
  check_number(burst, min = 1)
  check_number(grid_size, 2, 2000, whole = TRUE)
  if (!is.null(daily_hours)) check_daily_hours(daily_hours)
  truth <- true_community(species, per_day, density, detection, activity, overlap, grid_size^2)
  check_simulated_records(sites * days * sum(truth$per_day) * burst)

  with_seed(resolve_seed(seed), {
    x <- standard_covariates(sites, colnames(truth$density))
    y <- standard_covariates(sites, colnames(truth$detection))
    rates <- exp(tcrossprod(x, truth$density)) / (1 + exp(-tcrossprod(y, truth$detection)))
    truth$intercept <- log(truth$per_day / colMeans(rates))
    passes <- days * sweep(rates, 2, exp(truth$intercept), `*`)
    passes <- passes * simulate_effects(length(passes), site_sd)
    records <- simulate_pictures(passes, truth$activity, days, burst, daily_hours)
    survey <- simulated_survey(records, cbind(x, y), days, daily_hours)
    truth$grid <- place_grid(simulate_grid(grid_size, colnames(x)), grid_size)
  })
  truth$site_sd <- site_sd
  truth$activity_level <- 1 / apply(truth$activity, 2, max)
  cells <- as.matrix(truth$grid[colnames(x)])
  truth$overlap <- true_overlap(truth$activity, truth$density, cells)
  structure(survey, truth = truth)
}

# `passes` is the expected number by site and species. Times are seconds from the survey's start.
simulate_pictures <- function(passes, activity, days, burst, daily_hours) {
  counts <- matrix(stats::rpois(length(passes), passes), nrow(passes))
  minute <- unlist(lapply(seq_len(ncol(counts)), function(species) {
    sample.int(1440, sum(counts[, species]), replace = TRUE, prob = activity[, species]) - 1
  }))
  total <- length(minute)
  day <- sample.int(days, total, TRUE) - 1
  second <- 86400 * day + 60 * minute + sample.int(60, total, TRUE) - 1
  pictures <- 1 + stats::rgeom(total, 1 / burst)
  cell <- rep(rep(seq_along(counts), counts), pictures)
  second <- rep(second, pictures) + 2 * (sequence(pictures) - 1)
  seen <- second < 86400 * days & is_within_hours(second, daily_hours %||% c(0, 24))
  list(
    site = row(counts)[cell[seen]], species = colnames(activity)[col(counts)[cell[seen]]],
    second = second[seen]
  )
}

simulated_survey <- function(records, covariates, days, daily_hours) {
  sites <- nrow(covariates)
  site <- simulated_site_names(sites)
  start <- as.POSIXct("2024-03-01", tz = "UTC")
  deployments <- list2DF(list(
    site = site, start = rep(start, sites), end = rep(start + 86400 * days, sites),
    latitude = in_simulated_area(stats::runif(sites), "latitude"),
    longitude = in_simulated_area(stats::runif(sites), "longitude")
  ))
  if (!is.null(daily_hours)) {
    clock <- format(.POSIXct(round(3600 * daily_hours), "UTC"), "%H:%M:%S")
    deployments[c("daily_start", "daily_end")] <- as.list(clock)
  }
  observations <- list2DF(list(
    site = site[records$site], species = records$species, time = start + records$second
  ))
  covariates <- if (ncol(covariates) > 0) data.frame(site, covariates, check.names = FALSE)
  camera_survey(deployments, observations, covariates, tz = "UTC")
}

# The degrees that lie this `share` of the way across a square of about 22 km.
in_simulated_area <- function(share, axis) {
  c(latitude = 5.7, longitude = -1.1)[[axis]] + 0.2 * share
}

place_grid <- function(grid, size) {
  grid$longitude <- in_simulated_area((grid$x - 0.5) / size, "longitude")
  grid$latitude <- in_simulated_area((grid$y - 0.5) / size, "latitude")
  grid
}
