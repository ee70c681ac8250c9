# Checkers blame the caller's argument, and return the value.

stop_argument <- function(x, expected, arg, call = caller_env()) {
  found <- if (is.atomic(x) && length(x) %in% 1:5) "{.val {x}}" else "{.obj_type_friendly {x}}"
  stop_duiker(paste0("{.arg {arg}} must be {expected}, not ", found, "."), "argument", call = call)
}

# `size = NULL` allows any length but zero. `above` and `below` are strict limits.
check_number <- function(x, min = -Inf, max = Inf, above = -Inf, below = Inf, whole = FALSE,
                         size = 1, allow_null = FALSE, arg = caller_arg(x), call = caller_env()) {
  if (allow_null && is.null(x)) {
    return(x)
  }
  valid <- is.numeric(x) && length(x) %in% (size %||% max(length(x), 1)) &&
    isTRUE(all(x >= min & x <= max & x > above & x < below & (!whole | x == round(x))))
  if (!valid) {
    limits <- c("at least" = min, above = above, "at most" = max, below = below)
    stop_argument(x, describe_numbers(size, whole, limits[is.finite(limits)]), arg, call)
  }
  x
}

describe_numbers <- function(size, whole, limits) {
  noun <- if (whole) "whole number" else "number"
  noun <- if (identical(size, 1)) {
    paste("a", noun)
  } else {
    trimws(paste0(paste(size, collapse = " or "), " ", noun, "s"))
  }
  limits <- paste(names(limits), vapply(limits, format_count, ""), collapse = " and ")
  if (nzchar(limits)) paste0(noun, " (", limits, ")") else noun
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) stop_argument(x, "TRUE or FALSE", arg, call)
  x
}

check_string <- function(x, allow_null = FALSE, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x) && !(allow_null && is.null(x))) stop_argument(x, "one string", arg, call)
  x
}

# As `match.arg()`, without partial matching. `choices` is by default the argument's own default.
check_choice <- function(x, choices = NULL, arg = caller_arg(x), call = caller_env()) {
  choices <- choices %||% eval(formals(rlang::caller_fn())[[arg]])
  if (identical(x, choices)) {
    return(choices[[1]])
  }
  if (!rlang::is_string(x, choices)) {
    stop_argument(x, paste("one of", toString(dQuote(choices, FALSE))), arg, call)
  }
  x
}

check_level <- function(level, call = caller_env()) {
  check_number(level, above = 0, below = 1, call = call)
}

check_class <- function(x, class, expected, arg = caller_arg(x), call = caller_env()) {
  if (!inherits(x, class)) stop_argument(x, expected, arg, call)
  x
}

check_no_dots <- function(..., call = caller_env()) {
  if (...length() > 0) {
    unknown <- rlang::names2(rlang::enexprs(...))
    unknown[!nzchar(unknown)] <- "(unnamed)"
    stop_duiker("Unknown argument{?s}: {.arg {unknown}}.", "argument", call = call)
  }
}

check_package <- function(package, purpose, call = caller_env()) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_duiker("Install the {.pkg {package}} package {purpose}.", "package", call = call)
  }
}
