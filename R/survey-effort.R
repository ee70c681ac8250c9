#' Working time of each site
#'
#' The time for which at least one camera at a site was working: overlaps count once, and outages
#' and hours outside a daily schedule do not count.
#'
#' @param survey A survey from [camera_survey()] or [read_survey()].
#' @param by_session Whether to give a row for each site in each session.
#' @returns A tibble with `site` and `days`. Where effort came as snapshots it also has `snapshots`,
#'   and `days` is `NA`. Effort that came as `days` is added up over a site's deployments.
#' @export
#' @examples
#' deployments <- data.frame(
#'   site = "Ridge", start = c("2024-03-01", "2024-03-10"), end = c("2024-03-10", "2024-03-20")
#' )
#' observations <- data.frame(site = "Ridge", time = "2024-03-02 05:40")
#' survey_effort(camera_survey(deployments, observations))
survey_effort <- function(survey, by_session = FALSE) {
  check_survey(survey)
  groups <- group_deployments(survey, check_flag(by_session))
  as_table(c(groups$keys, group_effort(survey, groups)))
}

# Sites, or sites in sessions, in order: their `keys`, and the `group` of each deployment.
group_deployments <- function(survey, by_session = TRUE) {
  keys <- unclass(survey$deployments)[c("site", if (by_session && survey$sessions) "session")]
  text <- key_labels(keys, "\t")
  session <- if (length(keys) > 1) match(keys$session, session_levels(survey)) else seq_along(text)
  ranked <- order(keys$site, session, method = "radix")
  first <- ranked[!duplicated(text[ranked])]
  list(keys = lapply(keys, `[`, first), group = match(text, text[first]), first = first)
}

# Sessions in order of time, so that "before" is the baseline for "after".
session_levels <- function(survey) {
  session <- survey$deployments$session
  unique(session[order(survey$deployments[["start"]] %||% session, session, method = "radix")])
}

group_effort <- function(survey, groups) {
  count <- length(groups$first)
  snapshots <- survey$deployments[["snapshots"]]
  days <- rep(NA_real_, count)
  if (has_dates(survey)) days <- seconds_by_interval(survey, groups$group, count, 1)[, 1] / 86400
  if (has_days(survey)) days <- as.vector(rowsum(survey$deployments$days, groups$group))
  list(days = days, snapshots = if (!is.null(snapshots)) as.vector(rowsum(snapshots, groups$group)))
}

standard_seconds <- function(utc_offset) {
  3600 * replace(utc_offset, is.na(utc_offset), 0)
}

deployment_offsets <- function(survey) {
  survey$deployments[["utc_offset"]] %||% rep(NA_real_, nrow(survey$deployments))
}

# The working periods on the standard-time clock, with the `group` of their deployment.
clock_periods <- function(survey, group) {
  deployment <- match(survey$periods$deployment, survey$deployments$deployment)
  shift <- standard_seconds(deployment_offsets(survey))[deployment]
  # Periods that tie are ranked by name, so that the order of the input rows does not matter.
  ranked <- order(survey$periods$deployment, method = "radix")
  lapply(list(
    group = group[deployment], deployment = deployment,
    start = as.numeric(survey$periods$start) + shift, end = as.numeric(survey$periods$end) + shift
  ), `[`, ranked[!is.na(group[deployment][ranked])])
}

seconds_by_interval <- function(survey, group, groups, intervals) {
  call_core(rs_effort(c(clock_periods(survey, group), groups = groups, intervals = intervals)))
}

# The two ways in which effort comes. Each returns the deployments' `cameras`, `clock`, `periods`
# and `outages`, and the `records` that belong to a deployment.
dated_effort <- function(deployed, tables, link, options) {
  records <- tables$observations
  ends <- deployment_stamps(deployed$table, options)
  if (is.null(records$stamps)) {
    if (length(records$row) > 0) stop_missing_column(records, "a time column", "time")
    records$stamps <- new_stamps(numeric(), "local")
  }
  sources <- problem_outages(deployed$table, options)
  listed <- listed_outages(tables$outages, deployed$keys, options)
  sources <- c(sources, if (!is.null(listed)) list(listed$source))
  others <- c(list(records$stamps), lapply(sources, `[[`, "start"), lapply(sources, `[[`, "end"))
  cameras <- deployed$cameras
  offsets <- \() record_offsets(records, link, cameras)
  clock <- survey_clock(options$tz, cameras, ends, others, offsets)
  check_zone(deployed$table, cameras, clock)
  cameras <- c(cameras, period_instants(ends, clock))
  outages <- lapply(sources, outage_instants, cameras, clock)
  if (!is.null(listed)) check_listed_outages(listed, outages[[length(outages)]]$fault)
  outages <- bind_outages(outages)
  cameras <- with_faults(cameras, deployed, outages$deployment[!is.na(outages$fault)])
  outages <- clip_outages(outages, cameras)
  periods <- deployment_periods(cameras, ends, outages, clock)
  cameras$worked <- seq_along(cameras$site) %in% periods$deployment
  list(
    cameras = cameras, clock = clock, periods = periods, outages = outages,
    outage_table = listed$table, records = place_records(records, link, cameras, periods, clock)
  )
}

undated_effort <- function(deployed, tables, link, options) {
  if (length(tables$outages$row) > 0) {
    stop_duiker("{.arg outages} need deployments with dates.", "argument")
  }
  if (has_role(deployed$table, "days")) {
    check_rows(
      deployed$table, "daily_start", !is.na(deployed$cameras$daily_start),
      "nothing, since effort is in days", "For a daily schedule, give each start and end."
    )
  }
  records <- tables$observations
  cameras <- deployed$cameras
  cameras$fault <- rep(NA_character_, length(cameras$site))
  # Effort with no dates is added up, so a deployment that is listed twice would count twice.
  if (!is.null(deployed$keys$deployment)) {
    copies <- duplicated(row_codes(deployed$table$data, seq_along(cameras$site)))
    cameras$fault[copies & !is.na(deployed$keys$deployment)] <- "repeated row"
  }
  cameras <- with_faults(cameras, deployed)
  cameras$worked <- is.na(cameras$fault) & (cameras[["snapshots"]] %||% cameras$days) > 0
  undated <- new_stamps(rep(NA_real_, length(cameras$site)), "date")
  others <- Filter(length, list(records$stamps))
  clock <- survey_clock(
    options$tz, cameras, list(undated, undated), others, \() record_offsets(records, link, cameras)
  )
  if (length(others) > 0) check_zone(deployed$table, cameras, clock)
  none <- bind_outages(list())
  list(
    cameras = cameras, clock = clock, periods = none, outages = none,
    records = assign_records(records, link, cameras, clock)
  )
}

# Adds the faults that are not in a deployment's own dates, and names the deployments.
with_faults <- function(cameras, deployed, unclear_outages = NULL) {
  fault <- rep(NA_character_, length(cameras$site))
  fault[unclear_outages] <- "outage with a missing, unreadable or reversed date"
  fault[is.na(cameras[["snapshots"]])] <- "missing snapshots"
  fault[is.na(cameras$days)] <- "missing days"
  fault[deployed$table$row %in% deployed$table$unclassified] <- "not yet classified"
  cameras$fault <- ifelse(is.na(cameras$fault), fault, cameras$fault)
  cameras$deployment <- deployment_ids(deployed$keys, cameras)
  check_any_usable(cameras)
  cameras
}
