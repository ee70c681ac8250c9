# A model with variables that it computes on demand gives methods for these two generics.
variable_names <- function(fit) UseMethod("variable_names")

# An iterations x chains x variables array, for full variable names.
variable_draws <- function(fit, variables, inc_warmup = FALSE) UseMethod("variable_draws")

#' @export
variable_names.duiker_fit <- function(fit) {
  stored <- dimnames(fit$stored)[[3]]
  stored[!stored %in% hamiltonian_diagnostics]
}

#' @export
variable_draws.duiker_fit <- function(fit, variables, inc_warmup = FALSE) {
  fit$stored[kept_iterations(fit, inc_warmup), , variables, drop = FALSE]
}

hamiltonian_diagnostics <- c(
  "treedepth__", "divergent__", "energy__", "accept_stat__", "stepsize__", "n_leapfrog__"
)

sampler_variables <- function(fit) {
  intersect(hamiltonian_diagnostics, dimnames(fit$stored)[[3]])
}

kept_iterations <- function(fit, inc_warmup) {
  stored <- dim(fit$stored)[[1]]
  sampled <- ceiling(fit$settings$iter_sampling / fit$settings$thin)
  if (inc_warmup) seq_len(stored) else seq.int(stored - sampled + 1, stored)
}

variable_stems <- function(variables) {
  sub("\\[.*", "", variables)
}

select_variables <- function(fit, variables, call = caller_env()) {
  known <- variable_names(fit)
  if (is.null(variables)) {
    return(known)
  }
  if (!is.character(variables) || length(variables) == 0) {
    stop_argument(variables, "names of variables", "variables", call)
  }
  selected <- as.list(variables)
  is_stem <- !variables %in% known
  selected[is_stem] <- lapply(variables[is_stem], \(x) {
    known[which(startsWith(known, paste0(x, "[")))]
  })
  unknown <- variables[lengths(selected) == 0]
  if (length(unknown) > 0) {
    stop_duiker(c(
      "The fit has no variable{?s} {.val {unknown}}.",
      i = "It has {.val {unique(variable_stems(known))}}."
    ), "variable", call = call)
  }
  unique(unlist(selected))
}

# A plain matrix of draws x variables, chain after chain. `"x"` selects every `x[i]`.
draws_matrix <- function(fit, variables) {
  variables <- select_variables(fit, variables)
  draws <- variable_draws(fit, variables)
  attributes(draws) <- list(
    dim = c(count_draws(fit), length(variables)), dimnames = list(NULL, variables)
  )
  draws
}

# The same for those of `variables` that the fit has, which may be none.
optional_draws <- function(fit, variables) {
  variables <- intersect(variables, variable_names(fit))
  if (length(variables) == 0) matrix(0, count_draws(fit), 0) else draws_matrix(fit, variables)
}

fit_draws <- function(fit, variables = NULL, inc_warmup = FALSE, format = NULL) {
  check_warmup_saved(fit, inc_warmup)
  format_draws(variable_draws(fit, select_variables(fit, variables), inc_warmup), format)
}

check_warmup_saved <- function(fit, inc_warmup, call = caller_env()) {
  if (check_flag(inc_warmup, call = call) && !fit$settings$save_warmup) {
    stop_duiker("Warm-up draws need {.code save_warmup = TRUE}.", "argument", call = call)
  }
}

format_draws <- function(draws, format, call = caller_env()) {
  format <- format %||% getOption("cmdstanr_draws_format", "array")
  format <- sub("^draws_", "", check_string(format, call = call))
  formats <- c("array", "matrix", "df", "data.frame", "list", "rvars")
  draws <- posterior::as_draws_array(draws)
  switch(check_choice(format, formats, call = call),
    array = draws,
    matrix = posterior::as_draws_matrix(draws),
    list = posterior::as_draws_list(draws),
    rvars = posterior::as_draws_rvars(draws),
    posterior::as_draws_df(draws)
  )
}

#' @exportS3Method posterior::as_draws
as_draws.duiker_fit <- function(x, ...) {
  x$draws(...)
}

count_draws <- function(fit) {
  length(kept_iterations(fit, FALSE)) * fit$settings$chains
}

# For work that does not need every draw.
some_draws <- function(fit, most) {
  evenly_spaced(count_draws(fit), most)
}
