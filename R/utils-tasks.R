# Calls `fun(x[[i]], ...)` for each item: on the user's mirai daemons if there are any, else here.
# Each outcome is a list of `value`, `error` (a message, or NULL) and `warnings` (messages), so that
# one failure loses nothing else. `lost` marks a task whose daemon died. `on_outcome(i, outcome)`
# is called as each task ends. `globals` are put in each daemon's global environment. If every
# daemon dies, the error's item `finished` is `salvage(outcomes)`, with NULL for tasks not run.
map_tasks <- function(x, fun, ..., on_outcome = function(i, outcome) NULL, salvage = task_values,
                      globals = list(), progress = FALSE, label = "Running", call = caller_env()) {
  outcomes <- stats::setNames(rlang::rep_along(x, list(NULL)), names(x))
  bar <- if (progress) cli::cli_progress_bar(label, total = length(x))
  finish <- function(i, outcome) {
    on_outcome(i, outcome)
    outcomes[[i]] <<- outcome
    if (progress) suspendInterrupts(cli::cli_progress_update(id = bar))
  }
  if (has_daemons(call)) {
    run_on_daemons(x, fun, list(...), globals, finish, daemon_watch(call))
  } else {
    for (i in seq_along(x)) finish(i, attempt(fun(x[[i]], ...)))
  }
  any_lost <- any(vapply(outcomes, \(outcome) isTRUE(outcome$lost), TRUE))
  if (any(lengths(outcomes) == 0) || any_lost && count_daemons()[["connections"]] == 0) {
    stop_duiker(c(
      "Every mirai daemon has stopped, with {length(task_values(outcomes))} of {length(x)} done.",
      i = "{.code rlang::last_error()$finished} has what was finished.",
      i = "Start new ones with {.fn mirai::daemons} and run this again. Daemons are often killed
           for lack of memory or time.",
      i = "If more are on their way, raise the seconds in {.code options(duiker.daemon_wait = )}."
    ), "daemons", finished = salvage(outcomes), call = call)
  }
  outcomes
}

task_values <- function(outcomes) {
  Filter(Negate(is.null), lapply(outcomes, `[[`, "value"))
}

has_daemons <- function(call) {
  if (!isNamespaceLoaded("mirai")) {
    return(FALSE)
  }
  if (package_version(getNamespaceVersion("mirai")) < "2.5.1") {
    stop_duiker("Update the {.pkg mirai} package to 2.5.1 or later.", "package", call = call)
  }
  mirai::daemons_set()
}

attempt <- function(code) {
  warnings <- character()
  outcome <- withCallingHandlers(
    tryCatch(list(value = code), error = \(e) list(error = plain_message(e))),
    warning = function(w) {
      warnings <<- c(warnings, plain_message(w))
      tryInvokeRestart("muffleWarning")
    }
  )
  c(outcome, list(warnings = warnings))
}

# The same text whatever the console's width and colours.
plain_message <- function(condition) {
  rlang::local_options(cli.unicode = FALSE, cli.num_colors = 1)
  bullet <- "\n[ix!\u2139\u2716] "
  gsub("\\s+", " ", gsub(bullet, " ", cli::ansi_strip(conditionMessage(condition))))
}

daemon_task <- function(item, fun, args, globals) {
  if (!rlang::is_attached("package:duiker")) attachNamespace("duiker")
  list2env(globals, globalenv())
  # The daemons already fill the cores.
  rlang::local_options(mc.cores = 1)
  attempt(suppressMessages(do.call(fun, c(list(item), args), quote = TRUE)))
}

# Returns when every task has ended, or when no daemon is left to run the rest.
run_on_daemons <- function(x, fun, args, globals, finish, are_gone) {
  force(are_gone)
  tasks <- mirai::mirai_map(x, daemon_task, .args = list(fun = fun, args = args, globals = globals))
  on.exit(mirai::stop_mirai(tasks))
  pending <- seq_along(x)
  while (length(pending) > 0) {
    daemons <- count_daemons()
    # Tasks start in order, so those that have ended are near the front.
    front <- utils::head(pending, 16 + 4 * daemons[["connections"]])
    ended <- front[!vapply(front, \(i) mirai::unresolved(tasks[[i]]), TRUE)]
    for (i in ended) finish(i, daemon_outcome(tasks[[i]]$data))
    pending <- pending[!pending %in% ended]
    if (are_gone(daemons) && length(ended) == 0) break
    # Asking more often would take a core's time from the daemons.
    if (length(ended) < length(front)) Sys.sleep(0.02)
  }
}

# How many are connected, and how many ever were. A dispatcher that has died gives no answer.
count_daemons <- function() {
  daemons <- mirai::info() %||% c(connections = 0, cumulative = 1)
  if (is.na(daemons[["cumulative"]])) {
    # Without a dispatcher nothing counts them, but those on this machine start at once.
    daemons[["cumulative"]] <- !grepl("tcp://", mirai::status()$daemons, fixed = TRUE)
  }
  daemons
}

# A function of `count_daemons()` that says whether to give up. Until the first daemon connects
# they may all be in a cluster's queue, so only the user can.
daemon_watch <- function(call) {
  wait <- getOption("duiker.daemon_wait", 15)
  if (!identical(wait, Inf)) check_number(wait, min = 0, arg = "duiker.daemon_wait", call = call)
  last_seen <- Sys.time()
  started <- announced <- FALSE
  function(daemons) {
    connected <- daemons[["connections"]] > 0
    if (connected) last_seen <<- Sys.time()
    started <<- started || connected || daemons[["cumulative"]] > 0
    overdue <- difftime(Sys.time(), last_seen, units = "secs") > wait && !connected
    if (overdue && !started && !announced) {
      inform_duiker("Waiting for the first mirai daemon to connect.")
      announced <<- TRUE
    }
    overdue && started
  }
}

daemon_outcome <- function(result) {
  if (!mirai::is_error_value(result)) {
    return(result)
  }
  cause <- if (mirai::is_mirai_error(result)) as.character(result) else "Its daemon stopped."
  list(error = cause, warnings = character(), lost = TRUE)
}
