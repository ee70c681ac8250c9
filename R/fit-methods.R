#' Fitted models
#'
#' Every fit is plain R data. It works after `saveRDS()` and `readRDS()`, in this and every later
#' version of duiker, and answers the methods of a cmdstanr fit.
#'
#' @section Methods:
#' * `fit$draws(variables, inc_warmup, format)`: draws in one of the posterior package's formats,
#'   `"array"`, `"matrix"`, `"df"` or `"list"`. `"x"` selects every `x[i]`, and `"x[1,2]"` one.
#' * `fit$summary(variables, ...)`: the table of [posterior::summarise_draws()], which takes `...`.
#' * `fit$print(variables, ..., digits, max_rows)`: the top of that table.
#' * `fit$loo(variables, r_eff = FALSE, cores, save_psis, is_method)`: [loo::loo()]. For models of a
#'   survey it leaves out a site at a time. There is no moment matching.
#' * `fit$diagnostic_summary(diagnostics, quiet)`: divergences, saturated trees and E-BFMI by chain.
#'   Only [ctds_model()] grows trees, and has an E-BFMI and `fit$lp()`. Other models make short
#'   Hamiltonian moves, and `fit$sampler_diagnostics()` marks the draws in which one diverged.
#' * `fit$return_codes()`: a zero for each chain, since a chain that fails stops the fit.
#' * `fit$time()`, `fit$metadata()`, `fit$num_chains()` and `fit$save_object(file)`, which also
#'   takes the settings of [base::saveRDS()].
#'
#' Any other argument is refused by name. So are cmdstanr's other methods, which need CmdStan's
#' files or a compiled Stan program.
#'
#' `print()`, `summary()`, [autoplot()] and [posterior::as_draws()] work on every fit too.
#'
#' @section Convergence:
#' A fit warns if a parameter has an R-hat above 1.05, meaning that the chains disagree, or a bulk
#' effective sample size (ESS) below 100, meaning that its draws are worth fewer than 100
#' independent ones.
#'
#' @name duiker_fit
#' @examples
#' records <- data.frame(site = 1:3, distance = sqrt(runif(90, 0, 60)), count = 1:2)
#' fit <- ctds_model()$sample(ctds_data(records, breaks = 0:10), seed = 1)
#' fit$summary(c("sigma", "N"))
#' fit$draws("N", format = "df")
NULL

# Methods are looked up when called, so a saved fit holds no code that could go stale.
fit_methods <- function() {
  list(
    diagnostic_summary = fit_diagnostic_summary,
    draws = fit_draws,
    key_weights = function(fit) fit$weights,
    loo = fit_loo,
    lp = function(fit) as.vector(fit_draws(fit, "lp__", format = "array")),
    metadata = fit_metadata,
    num_chains = function(fit) fit$settings$chains,
    print = fit_print,
    return_codes = function(fit) integer(fit$settings$chains),
    sampler_diagnostics = fit_sampler_diagnostics,
    save_object = fit_save_object,
    summary = fit_summary,
    time = fit_time
  )
}

#' @export
`$.duiker_fit` <- function(x, name) {
  item <- x[[name]]
  method <- if (is.null(item)) fit_methods()[[name]]
  if (is.null(method)) {
    return(item %||% absent_method(name, "fit", cli::format_inline(
      "It has {.code {paste0('$', names(fit_methods()), '()')}}."
    )))
  }
  function(...) {
    method_checker(name, method)(...)
    method(x, ...)
  }
}

#' @exportS3Method utils::.DollarNames
.DollarNames.duiker_fit <- function(x, pattern = "") { # nolint: object_name_linter.
  grep(pattern, names(fit_methods()), value = TRUE)
}

fit_time <- function(fit) {
  chains <- data.frame(
    chain_id = seq_len(fit$settings$chains),
    warmup = fit$seconds$warmup_seconds,
    sampling = fit$seconds$sampling_seconds
  )
  chains$total <- chains$warmup + chains$sampling
  # The runner keeps every thread busy until it runs out of chains.
  threads <- min(fit$settings$cores, fit$settings$chains)
  list(total = max(chains$total, sum(chains$total) / threads), chains = chains)
}

fit_metadata <- function(fit) {
  variables <- variable_names(fit)
  c(fit$settings, list(
    num_chains = fit$settings$chains,
    id = seq_len(fit$settings$chains),
    model_name = class(fit)[[1]],
    duiker_version = fit$version,
    variables = variables,
    model_params = variables,
    stan_variables = unique(variable_stems(variables)),
    time = fit_time(fit)$chains
  ))
}

fit_save_object <- function(fit, file = NULL, ascii = FALSE, version = NULL, compress = TRUE,
                            refhook = NULL) {
  saveRDS(fit, check_string(file), ascii, version, compress, refhook)
  invisible(fit)
}
