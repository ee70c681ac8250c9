#' What was set aside or changed in a survey
#'
#' Each row of the input tables is either in the survey as it was given, or listed here.
#'
#' @inheritParams survey_effort
#' @returns A tibble with the input's `table` and `row` (counted from the first row of data, without
#'   a file's empty rows), the `problem`, and the `action` that was taken.
#' @export
#' @examples
#' deployments <- data.frame(site = "Ridge", start = "2024-03-01", end = "2024-03-30")
#' observations <- data.frame(
#'   site = "Ridge", time = c("2024-03-02 05:40", "2024-03-19 21:15", "2042-03-25 04:02")
#' )
#' survey_problems(camera_survey(deployments, observations))
survey_problems <- function(survey) {
  check_survey(survey)$problems
}

bind_problems <- function(tables) {
  notes <- unlist(lapply(tables, `[[`, "problems"), recursive = FALSE)
  column <- function(name, empty) {
    c(empty, unlist(lapply(notes, \(note) rep_len(note[[name]], length(note$row)))))
  }
  problems <- list(
    table = column("table", character()), row = column("row", integer()),
    problem = column("problem", character()), action = column("action", character())
  )
  ranked <- order(match(problems$table, names(table_columns)), problems$row)
  as_table(lapply(problems, `[`, ranked))
}

# One row for each kind of problem, with the number of `rows` that have it.
count_problems <- function(problems) {
  kinds <- combine_labels(lapply(problems[c("table", "problem", "action")], as_labels, "problems"))
  counts <- lapply(problems[c("table", "problem", "action")], `[`, kinds$first)
  counts$rows <- tabulate(kinds$code, length(kinds$first))
  table <- match(counts$table, names(table_columns))
  ranked <- order(table, -counts$rows, counts$problem, method = "radix")
  as_table(lapply(counts, `[`, ranked))
}

describe_problems <- function(problems) {
  counts <- count_problems(problems)
  rows <- ifelse(counts$rows == 1, "row", "rows")
  sprintf(
    "%s %s of %s: %s (%s).", format_count(counts$rows), rows, counts$table, counts$problem,
    counts$action
  )
}

# The lines are the package's own words, and skipping cli's formatting keeps small surveys quick.
inform_of_problems <- function(problems) {
  if (nrow(problems) > 0) {
    lines <- c(describe_problems(problems), "See `survey_problems()` for the rows.")
    message(structure(
      class = c("duiker_message", "message", "condition"),
      list(message = paste0(lines, "\n", collapse = ""), call = NULL)
    ))
  }
}
