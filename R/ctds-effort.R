# Each deployment's field of view and snapshot interval, from the arguments or its own columns.
snapshot_settings <- function(survey, field_of_view, snapshot_interval, call = caller_env()) {
  check_number(field_of_view, above = 0, max = 360, allow_null = TRUE, call = call)
  check_number(snapshot_interval, above = 0, max = 86400, allow_null = TRUE, call = call)
  if (isTRUE(field_of_view <= 2 * pi)) {
    stop_duiker(c(
      "{.arg field_of_view} is in degrees, and no camera has a view of {field_of_view}\u00b0.",
      i = "That looks like radians or a fraction of the circle. Most cameras see 35 to 60\u00b0."
    ), "argument", call = call)
  }
  timed <- is.null(survey$deployments[["snapshots"]])
  cameras <- list(
    field_of_view = snapshot_setting(
      survey, field_of_view, "field_of_view", call,
      why = "it sets the area that each camera watches, in degrees"
    ),
    snapshot_interval = snapshot_setting(
      survey, snapshot_interval, "snapshot_interval", call,
      why = if (timed) "it turns working time into a number of snapshots, in seconds"
    )
  )
  check_multiplier(survey$deployments, cameras$field_of_view, call)
  cameras
}

# A flatfile for Distance may give the view as its share of the circle. A share of 1 says nothing.
check_multiplier <- function(deployments, field_of_view, call) {
  columns <- name_key(names(deployments)) %in% c("multiplier", "samplefraction")
  for (name in names(Filter(is.numeric, as.list(deployments)[columns]))) {
    share <- deployments[[name]]
    # Shares are often written to two decimals.
    other <- which(share != 1 & abs(share - field_of_view / 360) > 0.005)
    if (length(other) > 0) {
      stop_duiker(c(
        "{.field {name}} is {signif(share[[other[[1]]]], 3)}, a view of
         {signif(360 * share[[other[[1]]]], 3)}\u00b0, but {.arg field_of_view} is
         {field_of_view[[other[[1]]]]}\u00b0.",
        i = "Give the true view, as a {.field field_of_view} column if it differs between cameras.",
        i = "If the column is not the view, remove it. A share of time is {.arg activity_level}."
      ), "argument", call = call)
    }
  }
}

# `why` says why it is needed; without one, it may stay NA.
snapshot_setting <- function(survey, given, name, call, why) {
  values <- survey$deployments[[name]] %||% rep(NA_real_, nrow(survey$deployments))
  if (any(values != given, na.rm = TRUE)) {
    stop_duiker(c(
      "{.arg {name}} is {given}, but the deployments have {setdiff(values, c(given, NA))}.",
      i = "Give it in one place."
    ), "argument", call = call)
  }
  values[is.na(values)] <- given %||% NA
  lacking <- survey$deployments$deployment[is.na(values) & has_effort(survey)]
  if (length(lacking) > 0 && !is.null(why)) {
    stop_duiker(c(
      "{.arg {name}} is needed: {why}.",
      x = if (!all(is.na(values))) "The deployments lack it for {.val {some(lacking)}}.",
      i = "Give it as an argument, or as a column of the deployments."
    ), "argument", call = call)
  }
  values
}

# For each unit, the km² in view summed over its snapshots.
view_effort <- function(survey, cameras, radius) {
  area <- cameras$field_of_view / 360 * pi * radius^2 / 1e6
  snapshots <- survey$deployments[["snapshots"]]
  if (is.null(snapshots)) {
    return(unit_seconds(survey, area / cameras$snapshot_interval))
  }
  sum_by_unit(survey, area * snapshots)
}
