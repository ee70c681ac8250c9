units_per_day <- c(hours = 24, days = 1, radians = 2 * pi)

# Bare times as shares of a day. Missing ones stay NA, and are reported.
times_of_day <- function(x, unit, arg = caller_arg(x), call = caller_env()) {
  if (!is.null(unit)) check_choice(unit, names(units_per_day), call = call)
  days <- if (inherits(x, "POSIXt")) {
    standard_clock(as.POSIXct(x)) %% 86400 / 86400
  } else if (inherits(x, c("difftime", "ITime"))) {
    seconds <- if (inherits(x, "ITime")) unclass(x) else as.numeric(x, units = "secs")
    within_day(seconds, 86400, "seconds", arg, call)
  } else if (is.character(x) || is.factor(x)) {
    read_times_of_day(as.character(x), arg, call) / 86400
  } else if (is.numeric(x)) {
    within_day(as.vector(x), units_per_day[[required_unit(unit, arg, call)]], unit, arg, call)
  } else {
    stop_argument(x, "times of day: date-times, text such as \"18:30\", or numbers", arg, call)
  }
  missing <- sum(is.na(days))
  if (missing == length(days)) stop_duiker("{.arg {arg}} holds no times.", "data", call = call)
  if (missing > 0) inform_duiker("Left out {missing} missing time{?s} in {.arg {arg}}.")
  days
}

required_unit <- function(unit, arg, call) {
  unit %||% stop_duiker(c(
    "{.arg {arg}} holds numbers, so {.arg unit} must say what they count.",
    i = "Use {.or {.val {names(units_per_day)}}}. A wrong guess would look plausible."
  ), "argument", call = call)
}

within_day <- function(x, per_day, unit, arg, call) {
  # Radians that were rounded for a file can pass 2 pi by a hair.
  outside <- which(x < 0 | x > per_day * 1.001)
  if (length(outside) > 0) {
    stop_duiker(c(
      "Times of day in {unit} lie from 0 to {signif(per_day, 5)}.",
      x = "{.arg {arg}} has {length(outside)} outside that, such as {.val {x[[outside[[1]]]]}}."
    ), "data", call = call)
  }
  x / per_day
}

# Numbers that fill a smaller unit's range, and no more, are almost surely in that unit.
check_unit_fits <- function(x, unit, call = caller_env()) {
  if (is.null(unit) || is.object(x) || !is.numeric(x) || sum(!is.na(x)) < 10) {
    return()
  }
  largest <- max(x, na.rm = TRUE)
  if (unit != "days" && largest <= 1) {
    stop_duiker(c(
      "No time is above 1, so these look like fractions of a day, not {unit}.",
      i = "Use {.code unit = \"days\"}. If they are {unit}, convert them to days first."
    ), "data", call = call)
  }
  if (unit == "hours" && largest <= 2 * pi * 1.001) {
    found <- "No time is after 06:17. If these are radians, use {.code unit = \"radians\"}."
    # A few records of a night animal can all fall before dawn.
    if (sum(!is.na(x)) < 30) {
      return(warn_duiker(found, "unit"))
    }
    stop_duiker(
      c(found, i = "If they are hours, divide them by 24 and use {.code unit = \"days\"}."),
      "data", call = call
    )
  }
}

read_times_of_day <- function(text, arg, call) {
  # A date in front does not change the time of day, whatever its order. UTC is no local time.
  date <- "^\\s*\\d{1,4}[-/.:]\\w+[-/.:]\\d{1,4}[ T](?=\\d+:\\d[^Z]*$)"
  seconds <- call_core(rs_parse_times_of_day(list(text = sub(date, "", text, perl = TRUE))))
  unread <- text[is.na(seconds) & !is.na(text) & nzchar(trimws(text))]
  if (length(unread) > 0) {
    stop_duiker(c(
      "{.arg {arg}} has text that is not a time of day, such as {.val {unread[[1]]}}.",
      i = "Write local times, such as {.val 18:30} or {.val 2024-06-21 18:30}."
    ), "data", call = call)
  }
  seconds
}

# Standard time in the zone that the times name. Without one they are read as they print.
standard_clock <- function(x) {
  instants <- as.numeric(x)
  if (!nzchar(posix_zone(x)) || !any(is.finite(instants))) {
    return(wall_seconds(x))
  }
  instants + min(zone_changes(posix_zone(x), range(instants, finite = TRUE))[[2]])
}
