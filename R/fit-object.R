# A fit is a plain list. Every one has:
# - `format` and `version`: of its layout, and of the duiker that made it;
# - `stored`: its draws, as iterations x chains x named variables;
# - `basis_weights`: for each bend and field, the `draws` that have it and their `weights`;
# - `settings`, `seconds`, and the `warnings` that it gave.
# A model adds what it needs to answer later: its `survey`, `units`, `designs` and tallies.

# `run` is the core's draws and timings. Variables whose names end in `__`, but for `lp__`, are the
# sampler's diagnostics.
new_fit <- function(class, run, settings, ...) {
  structure(
    list(
      format = fit_format, version = as.character(getNamespaceVersion("duiker")),
      stored = named_draws(run), settings = settings,
      basis_weights = stats::setNames(
        lapply(run$basis_weights, `[`, c("draws", "weights")),
        vapply(run$basis_weights, `[[`, "", "name")
      ),
      seconds = run[c("warmup_seconds", "sampling_seconds")], ...
    ),
    class = c(class, "duiker_fit")
  )
}

named_draws <- function(run) {
  `dimnames<-`(run$draws, list(NULL, NULL, run$variables))
}

# Every `fit_*()` runs within this, so that a fit is never parted from what it warned of.
keeping_warnings <- function(code) {
  warnings <- character()
  fit <- withCallingHandlers(code, warning = function(warning) {
    warnings <<- union(warnings, plain_message(warning))
  })
  fit$warnings <- warnings
  fit
}

print_warnings <- function(warnings) {
  writeLines(strwrap(sprintf("Warning: %s", warnings), exdent = 2))
}

check_duiker_fit <- function(fit, class = "duiker_fit", expected = "a fit from duiker",
                             arg = caller_arg(fit), call = caller_env()) {
  if (inherits(fit, "duiker_community")) {
    stop_duiker(c(
      "{.arg {arg}} must be one species' fit, not a community's.",
      i = "Choose one by name, such as {.val {names(fit)[[1]]}}, with {.code [[ ]]}."
    ), "argument", call = call)
  }
  check_class(fit, class, expected, arg, call)
  invisible(upgrade_fit(fit, call))
}

# A fit may be read on a smaller machine than it was made on.
fit_cores <- function(fit) {
  min(fit$settings$cores, resolve_cores())
}

# Items are read through here, so that neither a fit's age nor what it shares shows.
#' @export
`[[.duiker_fit` <- function(x, i, ...) {
  if (!is.character(i) || identical(i, "format")) {
    return(.subset2(x, i))
  }
  x <- upgrade_fit(x, NULL)
  .subset2(x, i) %||% .subset2(x, "shared")[[i]]
}

# Moves the large items that are the same in every fit to one environment, which R saves once.
share_items <- function(fits) {
  items <- c("survey", "units", "designs", "cells", "effort")
  is_common <- \(item) all(vapply(fits, \(fit) identical(fit[[item]], fits[[1]][[item]]), NA))
  items <- Filter(is_common, intersect(items, names(fits[[1]])))
  shared <- list2env(unclass(fits[[1]])[items], parent = emptyenv())
  lockEnvironment(shared, bindings = TRUE)
  lapply(fits, function(fit) {
    fit[items] <- NULL
    fit$shared <- shared
    fit
  })
}
