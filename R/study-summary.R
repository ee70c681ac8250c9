summarise_study <- function(scenarios, tasks, outcomes, call = caller_env()) {
  scenario <- vapply(tasks, `[[`, 0L, "scenario")
  replicate <- vapply(tasks, `[[`, 0L, "replicate")
  problems <- study_problems(scenario, replicate, outcomes)
  errors <- problems$message[problems$type == "error"]
  if (length(errors) == length(tasks)) {
    stop_duiker(c("Every replicate failed.", x = "The first: {errors[[1]]}"), "study", call = call)
  }
  if (length(errors) > 0) {
    warn_duiker(c(
      "{length(errors)} of {length(tasks)} replicates failed; {.field failed} counts them.",
      x = "The first: {errors[[1]]}",
      i = "{.code attr(study, \"problems\")} lists them all."
    ), "study")
  }

  rows <- data.table::rbindlist(lapply(outcomes, `[[`, "value"), fill = TRUE, idcol = ".task")
  rows <- tibble::as_tibble(rows)
  keys <- setdiff(
    names(rows),
    c(".task", "estimate", "lower", "upper", "sd", "truth", "found", names(scenarios))
  )
  quantity <- if (length(keys) > 0) key_labels(rows[keys], "\r") else character(nrow(rows))
  grid <- expand.grid(row = which(!duplicated(quantity)), scenario = seq_len(nrow(scenarios)))
  cells <- split(rows, list(
    factor(quantity, unique(quantity)), factor(scenario[rows$.task], seq_len(nrow(scenarios)))
  ))
  count <- function(type) {
    affected <- unique(problems[problems$type == type, c("scenario", "replicate")])
    tabulate(affected$scenario, nrow(scenarios))[grid$scenario]
  }
  tibble::new_tibble(
    c(
      scenarios[grid$scenario, ], rows[grid$row, keys],
      list(replicates = unname(vapply(cells, nrow, 0L))),
      list(failed = count("error"), warned = count("warning")),
      data.table::rbindlist(lapply(cells, performance))
    ),
    class = "duiker_study", scenario_columns = names(scenarios), key_columns = keys,
    results = tibble::tibble(
      scenario = scenario[rows$.task], replicate = replicate[rows$.task], rows[-1]
    ),
    problems = problems
  )
}

# The study so far, or NULL if no replicate has given a result.
summarise_finished <- function(scenarios, tasks, outcomes) {
  ended <- vapply(outcomes, \(outcome) !is.null(outcome) && is.null(outcome$lost), TRUE)
  if (length(task_values(outcomes)) > 0) summarise_study(scenarios, tasks[ended], outcomes[ended])
}

study_problems <- function(scenario, replicate, outcomes) {
  messages <- lapply(outcomes, \(outcome) c(outcome$error, outcome$warnings))
  task <- rep(seq_along(outcomes), lengths(messages))
  failed <- vapply(outcomes, \(outcome) !is.null(outcome$error), TRUE)
  tibble::tibble(
    scenario = scenario[task], replicate = replicate[task],
    type = c("warning", "error")[1 + (failed[task] & !duplicated(task))],
    message = as.character(unlist(messages))
  )
}

# The measures and Monte Carlo errors of Morris et al. (2019), Statistics in Medicine 38:2074-2102.
performance <- function(rows) {
  with_error <- function(x) c(mean(x), standard_errors(x))
  error <- rows$estimate - rows$truth
  squared <- with_error(error^2)
  measures <- list(
    bias = with_error(error),
    relative_bias = with_error(error / rows$truth),
    rmse = c(sqrt(squared[[1]]), squared[[2]] / (2 * sqrt(squared[[1]]))),
    coverage = with_error(rows$lower <= rows$truth & rows$truth <= rows$upper),
    width = with_error(rows$upper - rows$lower),
    cv = with_error(rows$sd / abs(rows$estimate))
  )
  if ("found" %in% names(rows)) measures$power <- with_error(rows$found[!is.na(rows$found)])
  values <- c(mean(rows$truth), mean(rows$estimate), unlist(measures))
  names(values) <- c("truth", "estimate", paste0(rep(names(measures), each = 2), c("", "_mcse")))
  as.list(replace(values, !is.finite(values), NA))
}
