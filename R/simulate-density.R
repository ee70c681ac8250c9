# What the simulations of density share: the sites, their sessions, and the truth about them.

# `plan` holds the arguments of `simulate_ctds()` or `simulate_rem()`.
check_plan <- function(plan, names, ..., call) {
  for (name in names) check_number(plan[[name]], ..., arg = name, call = call)
}

check_density_plan <- function(plan, call) {
  check_plan(plan, "sites", 1, 1e6, whole = TRUE, call = call)
  check_plan(plan, "sessions", 1, 100, whole = TRUE, call = call)
  check_plan(plan, c("days", "density", "sigma"), above = 0, call = call)
  check_plan(plan, "change", 0.01, 100, call = call)
  check_plan(plan, c("site_sd", "session_sd"), min = 0, call = call)
  check_plan(plan, c("cover_effect", "region_effect"), -5, 5, call = call)
  check_plan(plan, "field_of_view", above = 2 * pi, max = 360, call = call)
  if (plan$sessions > 1) check_plan(plan, "days", max = 365, call = call)
  check_string(plan$species, arg = "species", call = call)
  start <- if (length(plan$start) == 1) as.Date(as.character(plan$start), "%Y-%m-%d") else NA
  if (is.na(start)) stop_argument(plan$start, "a date such as \"2024-01-01\"", "start", call)
  replace(plan, "start", list(start))
}

check_simulation_size <- function(animals, call) {
  if (animals > 5e7) {
    stop_duiker(
      "That survey would pass the limit of 50 million simulated animals.", "limit", call = call
    )
  }
}

simulated_activity <- function(hour) {
  (1 + 0.8 * cos(2 * pi * (hour - 8) / 24)) / 1.8
}

# A row for each site in each session, with its `start`, `density` and `effect`.
simulate_units <- function(plan) {
  n <- plan$sites
  sites <- list(
    site = simulated_site_names(n, "cam"),
    region = rep_len(c("north", "south"), n), cover = stats::rnorm(n),
    undergrowth = stats::rnorm(n), effect = simulate_effects(n, plan$site_sd)
  )
  units <- list2DF(lapply(sites, rep, plan$sessions))
  session <- rep(seq_len(plan$sessions), each = n)
  starts <- seq(plan$start, by = "year", length.out = plan$sessions)
  units$start <- as.POSIXct(format(starts), tz = "UTC")[session]
  units$session <- format(starts, "%Y")[session]
  habitat <- plan$cover_effect * units$cover + plan$region_effect * (units$region == "south")
  units$density <- plan$density * exp(habitat) * plan$change^(session - 1)
  if (plan$sessions > 1) {
    units$effect <- units$effect * simulate_effects(nrow(units), plan$session_sd)
  }
  units
}

# `records` has each one's `unit`, its `second` within the session, and other columns to keep.
# `cameras` has more columns for the deployments, and `truth` more true values.
build_simulated_survey <- function(units, records, plan, cameras, covariates, truth) {
  session <- if (plan$sessions > 1) "session"
  deployments <- c(
    units[c("site", session, "start")], list(end = units$start + 86400 * plan$days), cameras
  )
  observations <- c(
    lapply(units[c("site", session)], `[`, records$unit),
    list(
      species = rep(plan$species, length(records$unit)),
      time = units$start[records$unit] + records$second
    ),
    records[setdiff(names(records), c("unit", "second"))]
  )
  survey <- camera_survey(
    data.frame(Filter(length, deployments)), list2DF(observations),
    units[seq_len(plan$sites), c("site", covariates)], session = session
  )
  density <- stats::setNames(units$density, unit_names(units[c("site", session)]))
  structure(survey, truth = c(
    list(D = mean(density), density = density), truth, if (!is.null(session)) true_changes(units)
  ))
}

# Named as the draws of their estimates are, so that `run_study()` finds them.
true_changes <- function(units) {
  by_session <- vapply(split(units$density, units$session), mean, 0)
  named <- \(stem, values) stats::setNames(as.list(values), sprintf("%s[%s]", stem, names(values)))
  c(
    named("D", by_session), named("D_ratio", by_session[-1] / by_session[[1]]),
    named("D_difference", by_session[-1] - by_session[[1]]),
    list(D_trend = by_session[[2]] / by_session[[1]])
  )
}
