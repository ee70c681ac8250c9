#' Simulate an occupancy survey
#'
#' Simulates the model of [fit_occupancy()], with a record for each visit. The sites are scattered
#' over a square map with cells of 1 km, on which the covariates of occupancy vary smoothly.
#' Covariates are normal, with mean 0 and sd 1 over the map.
#'
#' @param sites,days The number of sites, and of days for which each camera runs in a session.
#' @param share The mean chance that a site is occupied in the first session: one, or one a species.
#' @param per_day The mean number of visits a day to an occupied site: one, or one a species.
#' @param occupancy,detection The effects on the log odds of being occupied and on the log rate of
#'   visits, as vectors named by covariate, or matrices with a row for each species and a named
#'   column for each covariate. `NULL` is none.
#' @param site_sd The sd of the sites' lasting effects on the log rate of visits.
#' @param sessions The number of sessions. They are a year apart, and named by year from 2024.
#' @param change The ratio of the mean chance of being occupied from each session to the next.
#' @param session_sd The sd of a gamma effect on the rate of visits, new in each session.
#' @param occupancy_site_sd The sd of the sites' lasting effects on the log odds of being occupied.
#' @param species The species' names, or how many. By default, as the other arguments describe.
#' @param grid_size The number of cells along each side of the map.
#' @inheritParams fit-arguments
#' @return A [camera_survey()]. With sessions, its deployments have a number `year` too.
#'   `attr(x, "truth")` is a list of:
#'   * `occupancy`, the mean chance of being occupied over sites and sessions, for each species;
#'   * `chances`, those means by session and species, and `intercept`, by the same;
#'   * `occupied`, whether each site was occupied, by site, session and species;
#'   * `grid`, the map as a data frame.
#' @export
#' @examples
#' survey <- simulate_occupancy(sites = 40, share = 0.3, seed = 1)
#' survey
#' attr(survey, "truth")$occupancy
simulate_occupancy <- function(sites = 120, days = 70, share = 0.6, per_day = 0.1,
                               occupancy = c(x1 = 1, x2 = 0), detection = c(y1 = 0.4),
                               site_sd = 0.6, sessions = 1, change = 1, session_sd = 0,
                               occupancy_site_sd = 0, species = NULL, grid_size = 30, seed = NULL) {
  check_number(sites, 1, 1e6, whole = TRUE)
  check_number(sessions, 1, 100, whole = TRUE)
  check_number(days, 1, if (sessions > 1) 365 else 1e4, whole = TRUE)
  check_number(change, above = 0)
  check_number(grid_size, 2, 2000, whole = TRUE)
  sds <- list(site_sd = site_sd, session_sd = session_sd, occupancy_site_sd = occupancy_site_sd)
  for (name in names(sds)) check_number(sds[[name]], 0, 5, arg = name)
  truth <- occupancy_truth(species, share, per_day, occupancy, detection)
  species <- rownames(truth$share)
  chances <- outer(change^(seq_len(sessions) - 1), truth$share[, 1])
  dimnames(chances) <- list(2023 + seq_len(sessions), species)
  if (any(chances >= 1 | chances < 1e-9)) {
    stop_duiker("{.arg change} takes the chance of being occupied to 0 or 1.", "argument")
  }
  check_simulated_records(sites * sessions * sum(1 + days * truth$per_day))

  with_seed(resolve_seed(seed), {
    grid <- simulate_grid(grid_size, colnames(truth$occupancy))
    grid[c("x", "y")] <- 1000 * (grid[c("x", "y")] - 0.5)
    places <- grid[sample.int(nrow(grid), sites, replace = sites > nrow(grid)), ]
    places[c("x", "y")] <- places[c("x", "y")] + stats::runif(2 * sites, -500, 500)
    others <- setdiff(colnames(truth$detection), names(places))
    places[others] <- as.data.frame(standard_covariates(sites, others))
    predictors <- lapply(truth[c("occupancy", "detection")], function(effects) {
      asplit(tcrossprod(as.matrix(places[colnames(effects)]) + 0, effects), 2)
    })
    states <- Map(simulate_states, predictors$occupancy, asplit(chances, 2), list(sds))
    visits <- Map(simulate_visits, states, days * truth$per_day, predictors$detection, list(sds))
    survey <- occupancy_survey(stats::setNames(visits, species), places, days, rownames(chances))
  })
  structure(survey, truth = list(
    occupancy = colMeans(chances), chances = chances,
    intercept = replace(chances, TRUE, unlist(lapply(states, `[[`, "intercept"))),
    occupied = array(
      unlist(lapply(states, `[[`, "occupied")), c(sites, dim(chances)),
      c(list(NULL), dimnames(chances))
    ),
    grid = grid
  ))
}

# Each of the arguments as a matrix with a row for each species.
occupancy_truth <- function(species, share, per_day, occupancy, detection, call = caller_env()) {
  truth <- list(
    share = cbind(check_number(share, above = 0, below = 1, size = NULL, call = call)),
    per_day = cbind(check_number(per_day, min = 0, size = NULL, call = call)),
    occupancy = effect_matrix(occupancy, call = call),
    detection = effect_matrix(detection, call = call)
  )
  reserved <- c("site", "session", "year", "start", "end", "x", "y")
  if (any(vapply(truth[3:4], \(x) anyDuplicated(c(colnames(x), reserved)), 0L) > 0)) {
    stop_duiker(
      "Each covariate needs a name of its own, other than {.or {.val {reserved}}}.", "argument",
      call = call
    )
  }
  with_species_rows(truth, simulated_species(species, truth, call))
}

# The `intercept` that gives each session its mean chance, and sites x sessions of who is
# `occupied`.
simulate_states <- function(eta, chances, sds) {
  eta <- as.vector(eta)
  spread <- sds$occupancy_site_sd
  every <- if (spread > 0) outer(eta, spread * normal_quantiles(50), `+`) else eta
  intercept <- vapply(as.vector(chances), FUN.VALUE = 0, function(chance) {
    gap <- \(intercept) mean(stats::plogis(intercept + every)) - chance
    stats::uniroot(gap, c(-5, 5), extendInt = "upX", tol = 1e-8)$root
  })
  log_odds <- outer(eta + spread * stats::rnorm(length(eta)), intercept, `+`)
  list(intercept = intercept, occupied = stats::rlogis(length(log_odds)) < log_odds)
}

# The number of visits to each site in each session, with a mean of `usual` where it is occupied.
simulate_visits <- function(states, usual, eta, sds) {
  occupied <- states$occupied
  effects <- stats::rlnorm(length(eta), -sds$site_sd^2 / 2, sds$site_sd)
  means <- rep_len(usual * exp(eta) / mean(exp(eta)) * effects, length(occupied))
  means <- means * simulate_effects(length(occupied), sds$session_sd)
  stats::rpois(length(occupied), means * occupied)
}

occupancy_survey <- function(visits, places, days, years) {
  site <- simulated_site_names(nrow(places))
  year <- rep(years, each = length(site))
  start <- as.POSIXct(paste0(years, "-03-01"), tz = "UTC")[match(year, years)]
  deployments <- data.frame(site, start, end = start + 86400 * days, x = places$x, y = places$y)
  unit <- unlist(lapply(visits, \(counts) rep(seq_along(counts), counts)), use.names = FALSE)
  observations <- list2DF(list(
    site = deployments$site[unit], species = rep(names(visits), vapply(visits, sum, 0)),
    time = start[unit] + floor(stats::runif(length(unit), 0, 86400 * days))
  ))
  covariates <- if (ncol(places) > 2) data.frame(site, places[-(1:2)], check.names = FALSE)
  has_sessions <- length(years) > 1
  if (has_sessions) deployments[c("session", "year")] <- list(year, as.numeric(year))
  camera_survey(
    deployments, observations, covariates, session = if (has_sessions) "session",
    tz = "UTC", crs = NA
  )
}
