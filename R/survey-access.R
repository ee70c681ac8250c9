# What the models ask of a survey.
#
# A *unit* is a site, in one session if there are sessions, that has effort. *Clock* values are
# seconds since 1970-01-01 00:00 in local standard time, so `clock %% 86400` is the time of day.

# Whether each deployment has any effort.
has_effort <- function(survey) {
  amount <- survey$deployments[[if (has_days(survey)) "days" else "snapshots"]]
  worked <- !has_dates(survey) | survey$deployments$deployment %in% survey$periods$deployment
  worked & (amount %||% 1) > 0
}

# The `keys` of the units, and the `unit` of each deployment (NA if its site has no effort).
unit_index <- function(survey) {
  groups <- group_deployments(survey)
  worked <- has_effort(survey)
  kept <- sort(unique(groups$group[worked]))
  list(
    keys = lapply(groups$keys, `[`, kept), unit = match(groups$group, kept), worked = worked,
    groups = groups, kept = kept
  )
}

survey_units <- function(survey, quiet = FALSE, call = caller_env()) {
  index <- unit_index(survey)
  if (length(index$kept) == 0) stop_duiker("No camera has any effort.", "empty", call = call)
  idle <- sum(is.na(index$unit))
  if (idle > 0 && !quiet) inform_duiker("Left out {idle} deployment{?s} with no effort.")
  unit_mean <- function(x) {
    known <- which(!is.na(x) & index$worked)
    as.numeric(tapply(as.numeric(x[known]), factor(index$unit[known], seq_along(index$kept)), mean))
  }
  place <- function(name) {
    ordinary <- name %in% names(grid_columns) && is.null(survey[["crs"]])
    x <- (if (!ordinary) survey$deployments[[name]]) %||% rep(NA_real_, length(index$unit))
    first <- x[match(seq_along(index$kept), index$unit)]
    if (identical(first[index$unit], x)) first else unit_mean(x)
  }
  effort <- lapply(group_effort(survey, index$groups), `[`, index$kept)
  places <- lapply(stats::setNames(nm = c("latitude", "longitude", "x", "y", "utc_offset")), place)
  as_table(c(index$keys, effort, places))
}

site_numbers <- function(units) {
  match(units$site, unique(units$site))
}

# The columns that tell units apart.
unit_ids <- function(units) {
  as.list(units)[intersect(c("site", "session"), names(units))]
}

unit_names <- function(units) {
  key_labels(unit_ids(units), ", ")
}

covariate_names <- function(survey) {
  setdiff(names(survey$covariates), c("site", "deployment", if (survey$sessions) "session"))
}

unit_covariates <- function(survey, variables, call = caller_env()) {
  index <- unit_index(survey)
  deployments <- as.list(survey$deployments)
  if (survey$sessions) {
    copies <- vapply(deployments, identical, TRUE, deployments$session) &
      !names(deployments) %in% c("site", "deployment")
    deployments[copies] <- list(factor(deployments$session, session_levels(survey)))
  }
  own <- covariate_names(survey)
  unknown <- setdiff(variables, c(own, names(deployments)))
  if (length(unknown) > 0) {
    stop_duiker(c(
      "{.val {unknown}} {?is/are} not in the covariates or the deployments.",
      i = "They have {.val {some(c(own, names(deployments)), 20)}}."
    ), "covariate", call = call)
  }
  worked <- which(index$worked)
  unit <- index$unit[worked]
  first <- match(seq_along(index$kept), unit)
  covariate_row <- covariate_rows(survey)[worked]
  rows_vary <- any(differs_within(covariate_row, unit))
  take <- function(name, x, is_covariate) {
    x <- x[if (is_covariate) covariate_row else worked]
    if (rows_vary || !is_covariate) check_constant(x, unit, name, deployments$site[worked], call)
    if (is.character(x) && !name %in% names(key_columns)) check_not_numbers(x, name, call)
    if (is.factor(x)) droplevels(x[first]) else x[first]
  }
  sources <- c(as.list(survey$covariates)[own], deployments)[variables]
  list2DF(Map(take, variables, sources, variables %in% own), nrow = length(first))
}

# The row of the covariates table for each deployment.
covariate_rows <- function(survey) {
  ids <- setdiff(names(survey$covariates), covariate_names(survey))
  text <- \(table) key_labels(as.list(table)[ids], "\t")
  match(text(survey$deployments), text(survey$covariates))
}

check_constant <- function(x, unit, name, site, call) {
  varies <- differs_within(x, unit)
  if (any(varies)) {
    stop_duiker(c(
      "{.val {name}} varies within a site: see {.val {some(site[varies])}}.",
      i = "If it changes between seasons, name their column with {.arg session}."
    ), "covariate", call = call)
  }
}

# One slip in a column of measurements would otherwise make it a factor with a level for each site.
check_not_numbers <- function(x, name, call) {
  values <- unique(x[!is.na(x)])
  ending <- sub("^[-+]?[\\d.,]+ |.*", "", values, perl = TRUE)
  shares_unit <- all(nzchar(ending) & ending == ending[1]) && length(values) > 2
  numeric <- shares_unit |
    grepl("^[-+\u2212(]?[\\d., ]+[-)]?$", split_units(values)$bare, perl = TRUE)
  unread <- is.na(parse_numbers(values, FALSE)) | could_be_thousands(values)
  if (any(unread) && mean(numeric) > 0.5 && !any(grepl("^0\\d", values, perl = TRUE))) {
    stop_duiker(c(
      "{.val {name}} is mostly numbers, but also holds {.val {some(values[unread])}}.",
      i = "Write plain numbers, with no unit or thousands separator. If it names groups, make it a
           factor."
    ), "covariate", call = call)
  }
}

check_dates <- function(survey, call) {
  if (!has_dates(survey)) {
    stop_duiker(c(
      "This needs to know when the cameras worked, and the survey has only days or snapshots.",
      i = "Give the deployments a {.field start} and an {.field end}."
    ), "effort", call = call)
  }
}

# Periods of one `group` of deployments, by default a unit, are merged. A group of NA is left out.
working_periods <- function(survey, call = caller_env(), group = NULL) {
  check_dates(survey, call)
  unit <- unit_index(survey)$unit
  periods <- clock_periods(survey, group %||% unit)
  union <- call_core(rs_disjoint_periods(periods))
  deployment <- periods$deployment[union$source]
  as_table(list(
    unit = unit[deployment], deployment = deployment,
    start = union$start, end = union$end
  ))
}

effort_by_time_of_day <- function(survey, intervals, call = caller_env()) {
  check_dates(survey, call)
  index <- unit_index(survey)
  seconds_by_interval(survey, index$unit, length(index$kept), intervals)
}

# A record that has only a date is put at its noon.
record_instants <- function(survey) {
  records <- survey$observations
  time <- as.numeric(records$time)
  dated <- which(is.na(time))
  if (length(dated) > 0) {
    camera <- match(records$deployment[dated], survey$deployments$deployment)
    offset <- standard_seconds(deployment_offsets(survey))[camera]
    time[dated] <- 86400 * as.numeric(records$date[dated]) + 43200 - offset
  }
  time
}

has_record_times <- function(survey) {
  "time" %in% names(survey$observations)
}

# In order of unit and time, so that the order of the input rows changes no result. `frame`
# numbers the photos in order of their identifiers.
survey_records <- function(survey, species = NULL) {
  records <- as.list(survey$observations)
  if (!is.null(species)) {
    records <- lapply(records, `[`, which(data.table::`%chin%`(records$species, species)))
  }
  none <- rep(NA_real_, length(records$species))
  deployment <- data.table::chmatch(records$deployment, survey$deployments$deployment)
  exact <- records[["distance"]] %||% none
  if (is.character(exact)) exact <- as.numeric(replace(exact, !is.na(records$bin_start), NA))
  shift <- standard_seconds(deployment_offsets(survey))[deployment]
  photo <- records[["photo"]]
  records <- list(
    unit = unit_index(survey)$unit[deployment], deployment = deployment, species = records$species,
    clock = as.numeric(records[["time"]] %||% none) + shift, count = records$count,
    distance = exact, bin_start = records$bin_start %||% none, bin_end = records$bin_end %||% none,
    frame = if (is.null(photo)) none else as.numeric(match(photo, sort_text(unique(photo))))
  ) |> c(records[intersect(c("angle", "speed"), names(records))])
  by <- c("unit", "clock", "species", "frame", "distance", "bin_start", "count", "angle", "speed")
  by <- unname(records[intersect(by, names(records))])
  ranked <- do.call(order, c(by, method = "radix"))
  as_table(lapply(records, `[`, ranked[!is.na(records$unit[ranked])]))
}
