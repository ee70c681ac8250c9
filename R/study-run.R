#' Run a simulation study
#'
#' Simulates and fits each scenario many times, and reports bias, coverage and precision with their
#' Monte Carlo errors. Use it to plan a survey (how many cameras for a CV of 20%, or to show a fall
#' of 30%?) or to see what a broken assumption would cost.
#'
#' @section Running at scale:
#' If you have set [mirai::daemons()], on this machine or a cluster, the replicates run on them;
#' duiker must be installed there. The objects that `simulate` and `fit` name are sent along, also
#' from their arguments' defaults and their formulas; those fetched with `get()` are not. Write
#' `package::function()` for other packages. The results are the same either way.
#'
#' A study waits as long as it takes for the first daemon to start. If all that started have then
#' been gone for 15 seconds, it stops with an error, whose item `finished` is the study of the
#' replicates that ended: `rlang::last_error()$finished`. Where a cluster's queue leaves longer
#' gaps between daemons, set `options(duiker.daemon_wait = )` to more seconds, or to `Inf`.
#'
#' With a `folder`, each replicate is saved as it ends, and the same call resumes where it stopped.
#' Raising `replicates` adds to the study. A folder is refused if the scenarios, the seed, the two
#' functions or the objects that they name have changed. An object that the functions change
#' themselves, such as a counter raised with `<<-`, is not compared. A full or read-only folder
#' stops the study, and a damaged replicate is run again with a warning.
#'
#' @param scenarios A data frame with a row for each scenario. Each column is passed by name to
#'   `simulate`, or to `fit` if that has an argument of its name. List columns are allowed.
#' @param simulate A function that returns one data set, such as [simulate_ctds()].
#' @param fit A function of the data set that returns an [estimate][duiker_estimate], or any data
#'   frame with `estimate`, `lower` and `upper`. Columns before `estimate` say what each row is
#'   about. The true value is its column `truth`; or else the item of `attr(data, "truth")`
#'   that has the name of its draws, such as `D` or `D_ratio[2025]`.
#' @param replicates How many data sets to simulate for each scenario, at most 100,000.
#' @param seed A whole number. `NULL` uses the folder's, or takes one from R's generator.
#' @param folder A folder to save in and resume from.
#' @param progress Whether a long study shows a progress bar.
#' @return A tibble with a row for each scenario and quantity:
#'   * `replicates` that gave a result, those that `failed`, and those that `warned`;
#'   * the mean `truth` and `estimate`;
#'   * `bias`, `relative_bias`, `rmse`, `coverage` of the intervals, their mean `width`, and `cv`,
#'     the mean of `sd / estimate` (a fit's own `cv` divides by its mean, not its median); each is
#'     followed by its Monte Carlo error, `*_mcse`;
#'   * for [changes and trends][estimate_change], `power`: the share of intervals that leave out "no
#'     change". Where nothing changed it is the rate of false alarms, which is about 10% for 90%
#'     intervals.
#'
#'   The attribute `"results"` has every replicate's rows, and `"problems"` every error and warning.
#'   `autoplot(study, target_cv = 0.2)` or `autoplot(study, target_power = 0.8)` draws it against
#'   the first scenario column.
#' @export
#' @examples
#' study <- run_study(
#'   data.frame(sites = c(20, 80)),
#'   simulate = simulate_ctds,
#'   fit = function(survey) {
#'     estimate_density(fit_ctds(survey, truncation = c(0, 12), key = "half_normal"))
#'   },
#'   replicates = 5, seed = 1
#' )
#' study[c("sites", "relative_bias", "coverage", "cv")]
#' autoplot(study, target_cv = 0.2)
run_study <- function(scenarios, simulate, fit, replicates = 100, seed = NULL, folder = NULL,
                      progress = TRUE) {
  check_class(simulate, "function", "a function")
  check_class(fit, "function", "a function")
  check_scenarios(scenarios, simulate, fit)
  check_number(replicates, 1, 1e5, whole = TRUE)
  check_string(folder, allow_null = TRUE)
  check_flag(progress)

  call <- rlang::current_env()
  parts <- list(scenarios = scenarios, simulate = simulate, fit = fit)
  used <- objects_used(parts)
  inputs <- lapply(Filter(\(object) !object$is_state, used), `[[`, "value")
  identity <- identify_study(folder, c(parts, inputs), seed)
  tasks <- study_tasks(scenarios, replicates, identity$seed)
  outcomes <- read_replicates(tasks, folder)
  todo <- which(lengths(outcomes) == 0)
  if (!is.null(folder) && length(todo) > 0) claim_folder(folder, identity)
  scenarios <- tibble::as_tibble(scenarios)
  outcomes[todo] <- map_tasks(
    tasks[todo], run_replicate, simulate, fit,
    on_outcome = \(i, outcome) save_replicate(tasks[[todo[[i]]]], outcome, folder, call),
    salvage = \(new) summarise_finished(scenarios, tasks, replace(outcomes, todo, new)),
    globals = objects_to_send(used), progress = progress, label = "Replicates"
  )
  summarise_study(scenarios, tasks, outcomes)
}

check_scenarios <- function(scenarios, simulate, fit, call = caller_env()) {
  if (!is.data.frame(scenarios) || nrow(scenarios) == 0) {
    stop_argument(scenarios, "a data frame with a row for each scenario", "scenarios", call)
  }
  taken <- names(formals(args(simulate)))
  unused <- setdiff(names(scenarios), c(taken, names(formals(args(fit)))[-1]))
  if (length(unused) > 0 && !"..." %in% taken) {
    stop_duiker(
      "Neither {.arg simulate} nor {.arg fit} has an argument for the column{?s} {.val {unused}}.",
      "argument", call = call
    )
  }
}

# A replicate's seed depends on its place alone, so a study can be split, resumed or extended.
study_tasks <- function(scenarios, replicates, seed) {
  seeds_from <- function(seed, n) with_seed(seed, sample.int(.Machine$integer.max, n))
  scenario_seeds <- seeds_from(seed, nrow(scenarios))
  unlist(recursive = FALSE, lapply(seq_len(nrow(scenarios)), function(scenario) {
    values <- lapply(scenarios, \(x) {
      if (is.factor(x)) as.character(x[[scenario]]) else x[[scenario]]
    })
    seeds <- seeds_from(scenario_seeds[[scenario]], replicates)
    lapply(seq_len(replicates), function(replicate) {
      list(scenario = scenario, replicate = replicate, seed = seeds[[replicate]], values = values)
    })
  }))
}

run_replicate <- function(task, simulate, fit) {
  for_fit <- names(task$values) %in% names(formals(args(fit)))[-1]
  for_simulate <- !for_fit | names(task$values) %in% names(formals(args(simulate)))
  with_seed(task$seed, suppressMessages({
    data <- rlang::exec(simulate, !!!task$values[for_simulate])
    replicate_rows(rlang::exec(fit, data, !!!task$values[for_fit]), attr(data, "truth"))
  }))
}

replicate_rows <- function(result, truths) {
  needed <- c("estimate", "lower", "upper")
  if (!is.data.frame(result) || !all(needed %in% names(result)) || nrow(result) == 0) {
    stop_duiker("{.arg fit} must return a data frame with {.field {needed}}.", "study", call = NULL)
  }
  truth <- result[["truth"]] %||% true_values(result, truths)
  if (!is.numeric(truth) || length(truth) != nrow(result)) {
    stop_duiker(
      "The truth is unknown: have {.arg fit} add a column {.field truth}.", "study", call = NULL
    )
  }
  if (anyNA(result[needed])) {
    stop_duiker("{.arg fit} returned a missing estimate or interval.", "study", call = NULL)
  }
  keys <- setdiff(
    names(result)[seq_len(match("estimate", names(result)))],
    c(needed, "sd", "truth")
  )
  sd <- result[["sd"]] %||% rep(NA_real_, nrow(result))
  own <- list(sd = sd, truth = truth, found = found_change(result))
  lapply(c(as.list(result)[c(keys, needed)], Filter(length, own)), unname)
}

# The items of `truths` that are named as the draws of `result` are. One row may take a lone value.
true_values <- function(result, truths) {
  if (!is.list(truths)) {
    return(if (nrow(result) == 1) truths)
  }
  quantity <- attr(result, "posterior")$quantity %||% ""
  has_keys <- inherits(result, "duiker_estimate") && all(key_names(result) %in% names(result))
  names <- if (has_keys) sprintf("%s[%s]", quantity, row_labels(result, sep = ","))
  if (has_keys && all(names %in% names(truths))) {
    unlist(truths[names])
  } else if (nrow(result) == 1) {
    truths[[quantity]]
  }
}

# Whether each interval leaves out "no change". NULL if `result` is not a change or a trend.
found_change <- function(result) {
  if (inherits(result, c("duiker_change", "duiker_trend"))) {
    no_change <- if (identical(attr(result, "scale"), "difference")) 0 else 1
    result$lower > no_change | result$upper < no_change
  } else if (is.numeric(result[["increase"]])) {
    # A plain data frame no longer knows its scale or level.
    pmax(result$increase, result[["decrease"]] %||% (1 - result$increase)) > 0.95
  }
}
