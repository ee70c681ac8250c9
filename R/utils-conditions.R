# `message` is a cli template. Users' text goes in only as a value, such as `{.val {x}}`.
# `class = "data"` gives the classes `duiker_error_data` and `duiker_error`.
stop_duiker <- function(message, class, ..., call = caller_env(), env = parent.frame()) {
  classes <- c(paste0("duiker_error_", class), "duiker_error")
  cli::cli_abort(message, class = classes, ..., call = call, .envir = env)
}

warn_duiker <- function(message, class, env = parent.frame()) {
  classes <- c(paste0("duiker_warning_", class), "duiker_warning")
  rlang::warn(fill_template(message, env), classes)
}

inform_duiker <- function(message, env = parent.frame()) {
  rlang::inform(fill_template(message, env), class = "duiker_message")
}

# cli's layout engine takes as long as a small fit, so only lines with markup go through it.
fill_template <- function(message, env) {
  lines <- vapply(gsub("\\s+", " ", message), FUN.VALUE = "", function(line) {
    has_markup <- grepl("{.", line, fixed = TRUE)
    if (has_markup) cli::format_inline(line, .envir = env) else cli::pluralize(line, .envir = env)
  })
  stats::setNames(lines, names(message))
}

# Saved objects are plain lists that carry the version of their layout.
check_format <- function(x, current, what, call = caller_env()) {
  found <- .subset2(x, "format")
  if (!isTRUE(found <= current)) {
    stop_duiker(c(
      "This {what} has format {.val {found %||% NA}}; this duiker reads formats up to {current}.",
      i = "Update duiker to open it."
    ), "format", call = call)
  }
  invisible(x)
}

# Errors from deep in the readers name the function that the user called.
blame_caller <- function(code, call = sys.call(sys.parent())) {
  force(call)
  withCallingHandlers(code, duiker_error = function(error) {
    error$call <- call
    rlang::cnd_signal(error)
  })
}

# A reader's warning means that rows were lost.
strictly <- function(code, what, hint = NULL) {
  warnings <- character()
  result <- withCallingHandlers(tryCatch(code, error = identity), warning = function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  })
  if (inherits(result, "duiker_error")) stop(result)
  cause <- c(warnings, if (inherits(result, "error")) conditionMessage(result))
  if (length(cause) > 0) {
    cause <- iconv(cause[[1]], "UTF-8", "UTF-8", sub = "?")
    cause <- strtrim(sub(" Consider fill=\\S+", "", cause), 200)
    stop_duiker(c("Cannot read {what} in full.", x = "{cause}", i = hint), "file")
  }
  result
}
