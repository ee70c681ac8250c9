fit_summary <- function(fit, variables = NULL, ...) {
  variables <- select_variables(fit, variables)
  if (...length() > 0) {
    return(posterior::summarise_draws(fit_draws(fit, variables, format = "array"), ...))
  }
  table <- summarise_variables(fit, variables)
  attr(table, "num_args") <- getOption("posterior.num_args", list())
  class(table) <- c("draws_summary", class(table))
  table
}

# In batches, so that Ctrl-C works and derived variables are never all in memory. Those have
# batches of their own, which saves copying them in among the stored ones.
summarise_variables <- function(fit, variables) {
  per_batch <- max(1, 4e6 %/% prod(dim(fit$stored)[1:2]))
  kinds <- split(seq_along(variables), variables %in% dimnames(fit$stored)[[3]])
  batches <- unlist(lapply(unname(kinds), row_batches, per_batch), recursive = FALSE)
  tables <- lapply(batches, function(batch) {
    draws <- variable_draws(fit, variables[batch])
    call_core(rs_summarise(list(draws = draws, cores = fit_cores(fit))))
  })
  asked <- order(unlist(batches))
  columns <- lapply(do.call(Map, c(c, tables)), \(x) replace(x, is.nan(x), NA)[asked])
  tibble::new_tibble(c(list(variable = variables), columns))
}

fit_print <- function(fit, variables = NULL, ..., digits = 2, max_rows = 10) {
  variables <- select_variables(fit, variables)
  check_number(max_rows, min = 1, whole = TRUE)
  table <- as.data.frame(fit_summary(fit, utils::head(variables, max_rows), ...))
  for (column in names(Filter(is.numeric, table))) {
    table[[column]] <- round(table[[column]], if (startsWith(column, "ess")) 0 else digits)
  }
  print(table, row.names = FALSE)
  if (length(variables) > max_rows) {
    cat("Showing", max_rows, "of", length(variables), "variables: raise `max_rows` for more.\n")
  }
  print_warnings(fit$warnings)
  invisible(fit)
}

#' @export
print.duiker_fit <- function(x, ...) {
  x$print(...)
}

#' @export
summary.duiker_fit <- function(object, ...) {
  object$summary(...)
}
