# Deployments whose clocks are known to be wrong say nothing about the time of day.

# Whether each working deployment is marked with timestamp issues that no `clock_shift` mends.
has_wrong_clock <- function(survey) {
  deployments <- as.list(survey$deployments)
  is_unshifted <- (deployments[["clock_shift"]] %||% 0) %in% c(0, NA)
  has_timestamp_issues(deployments) & is_unshifted & has_effort(survey)
}

wrong_clock_advice <- "If you know how far a clock was out, give the deployment a
                       {.field clock_shift}. If it was right, clear its {.field timestampIssues}."

without_wrong_clocks <- function(records, wrong, species, call) {
  if (!any(wrong)) {
    return(records)
  }
  doubted <- wrong[records$deployment]
  if (any(doubted) && all(doubted)) {
    stop_duiker(c(
      "All records of {.val {species}} are from clocks marked as wrong: none has a time of day.",
      i = wrong_clock_advice
    ), "clock", call = call)
  }
  inform_duiker(
    "Left out of times of day: {sum(wrong)} deployment{?s} with timestamp issues, and
     {sum(doubted)} record{?s}."
  )
  records[!doubted, ]
}

# For what needs the true hour of every one of these deployments. `why` is a sentence.
check_clocks <- function(survey, why, among = TRUE, call = caller_env()) {
  sites <- unique(survey$deployments$site[has_wrong_clock(survey) & among])
  if (length(sites) > 0) {
    stop_duiker(c(
      "Clocks are marked as wrong at {length(sites)} site{?s}: {.val {some(sites)}}.",
      x = why, i = wrong_clock_advice, i = "Or keep the other sites with {.fn subset}."
    ), "clock", call = call)
  }
}

# A clock that is out by days puts records outside their deployment, where they are set aside while
# the effort stays. A clock that is out by hours loses too few to matter.
check_none_misplaced <- function(survey, call = caller_env()) {
  outside <- sum(survey$problems$problem == "outside any working period")
  if (outside > 0.02 * nrow(survey$observations)) {
    why <- "Records outside their deployments were set aside, so these sites would look emptier."
    check_clocks(survey, why, call = call)
  }
}
