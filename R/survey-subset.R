#' Take part of a survey
#'
#' Choosing `species` keeps every camera, since those that did not see it are data too. Choosing
#' sites, sessions or dates cuts the effort along with the records.
#'
#' @param x A survey.
#' @param site,species,session The names to keep, in any letter case.
#' @param from,to The first and last date or time to keep, on the cameras' clocks. A date alone
#'   includes that whole day.
#' @param ... Not used.
#' @returns A survey. Its [survey_problems()] are still those of the input tables.
#' @export
#' @examples
#' deployments <- data.frame(site = c("Ridge", "Creek"), start = "2024-03-01", end = "2024-04-30")
#' observations <- data.frame(site = "Ridge", time = c("2024-03-02 05:40", "2024-04-19 21:15"))
#' survey <- camera_survey(deployments, observations)
#' subset(survey, site = "Ridge", from = "2024-04-01")
subset.duiker_survey <- function(x, site = NULL, species = NULL, session = NULL, from = NULL,
                                 to = NULL, ...) {
  check_no_dots(...)
  check_survey(x)
  blame_caller({
    if (!is.null(species)) {
      species <- resolve_species(x, species, several = TRUE)
      x$observations <- x$observations[x$observations$species %in% species, ]
    }
    kept <- is_chosen(x, "site", site) & is_chosen(x, "session", session)
    if (!is.null(from) || !is.null(to)) {
      x <- cut_dates(x, survey_instants(x, from, "from"), survey_instants(x, to, "to"))
      kept <- kept & x$deployments$start < x$deployments$end
    }
    keep_deployments(x, kept)
  })
}

is_chosen <- function(survey, role, chosen) {
  if (is.null(chosen)) {
    return(rep(TRUE, nrow(survey$deployments)))
  }
  if (role == "session" && !survey$sessions) {
    stop_duiker("This survey has no sessions: see {.fn camera_survey}.", "argument")
  }
  if (!is.atomic(chosen) || is.logical(chosen)) stop_argument(chosen, paste(role, "names"), role)
  own <- survey$deployments[[role]]
  wanted <- fold_case(clean_text(chosen, role))
  unknown <- as_text(chosen)[!wanted %in% fold_case(own)]
  if (length(unknown) > 0) {
    stop_duiker(c(
      "The survey has no {role} {.val {some(unknown)}}.",
      i = "It has {.val {some(sort_text(own), 10)}}."
    ), "argument")
  }
  fold_case(own) %in% wanted
}

# A limit as an instant on the clock of each deployment.
survey_instants <- function(survey, limit, arg) {
  cameras <- nrow(survey$deployments)
  if (is.null(limit)) {
    return(rep(if (arg == "from") -Inf else Inf, cameras))
  }
  check_dates(survey, caller_env())
  offsets <- deployment_offsets(survey)
  stamps <- if (inherits(limit, "POSIXt")) {
    as_written <- anyNA(offsets) || posix_zone(limit) == ""
    limit <- as.POSIXct(limit)
    seconds <- if (as_written) wall_seconds(limit) else as.numeric(limit)
    new_stamps(seconds, if (as_written) "local" else "utc")
  } else if (is.character(limit) || inherits(limit, "Date")) {
    call_core(rs_parse_times(list(text = time_as_text(limit), dates_only = FALSE)))
  }
  if (length(stamps$form) != 1 || is.na(stamps$form)) {
    stop_argument(limit, 'one date or time, such as "2024-03-14"', arg)
  }
  zone <- zone_changes(survey$tz, rep(stamps$seconds, 2))
  # Where sites differ in offset, the survey shows its times in UTC.
  fixed <- if (survey$tz == "UTC") standard_seconds(offsets) else numeric(cameras)
  clock <- c(zone, list(fixed_offset = fixed))
  instants <- to_instants(slice_stamps(stamps, rep(1, cameras)), clock, last = arg == "to")
  structure(instants, whole_day = stamps$form == stamp_forms[["date"]])
}

cut_dates <- function(survey, from, to) {
  if ("snapshots" %in% names(survey$deployments)) {
    stop_duiker("Effort that was given as snapshots cannot be cut by date.", "effort")
  }
  camera <- \(table) match(table$deployment, survey$deployments$deployment)
  for (name in c("deployments", "periods", "outages")) {
    table <- survey[[name]]
    table$start <- .POSIXct(pmax(as.numeric(table$start), from[camera(table)]), survey$tz)
    table$end <- .POSIXct(pmin(as.numeric(table$end), to[camera(table)]), survey$tz)
    survey[[name]] <- if (name == "deployments") table else table[table$start < table$end, ]
  }
  records <- survey$observations
  time <- record_instants(survey)
  last <- to[camera(records)]
  in_time <- time < last | time == last & !isTRUE(attr(to, "whole_day"))
  worked <- records$deployment %in% survey$periods$deployment
  survey$observations <- records[time >= from[camera(records)] & in_time & worked, ]
  survey
}

keep_deployments <- function(survey, kept) {
  if (!any(kept)) stop_duiker("No deployment is in this part of the survey.", "empty")
  if (all(kept)) {
    return(survey)
  }
  rows <- sort(unique(covariate_rows(survey)[kept]))
  survey$covariates <- survey$covariates[rows, ]
  ids <- survey$deployments$deployment[kept]
  for (name in c("deployments", "observations", "periods", "outages")) {
    survey[[name]] <- survey[[name]][survey[[name]]$deployment %in% ids, ]
  }
  survey
}
