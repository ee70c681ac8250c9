# The day as equal intervals from midnight, and the part of it that lies between two hours.

# The hour at the middle of each interval.
interval_hours <- function(intervals) {
  (seq_len(intervals) - 0.5) * 24 / intervals
}

# The share of each interval of the day that lies within `hours`, which may run past midnight.
share_within <- function(hours, intervals) {
  before <- \(hour) pmin(pmax(hour * intervals / 24 - seq_len(intervals) + 1, 0), 1)
  before(hours[[2]]) - before(hours[[1]]) + (hours[[2]] < hours[[1]])
}

# Whether each time, in seconds from a midnight, lies within `hours`.
is_within_hours <- function(second, hours) {
  (second / 3600 - hours[[1]]) %% 24 < diff(hours) + 24 * (diff(hours) < 0)
}

check_daily_hours <- function(daily_hours, call = caller_env(), arg = "daily_hours") {
  check_number(daily_hours, 0, 24, size = 2, arg = arg, call = call)
  # From 24 to 0 is no time at all, though from 0 to 24 is the whole day.
  if (diff(daily_hours) %in% c(0, -24)) {
    stop_argument(daily_hours, "a start and a different end", arg, call)
  }
  daily_hours
}
