#' The group-adjusted distance model, in place of cmdstanr
#'
#' `ctds_model()` replaces `cmdstan_model("ctds_groups.stan")` in scripts written after "CTDS For
#' Groups". It has the same posterior and the same variables, and needs no Stan and no compiling.
#' See `vignette("cmdstanr")`.
#'
#' The model's `D` is `N` over the area of one circle. It has no effort in it, so it is **not**
#' animals per km². For that, use [fit_ctds()].
#'
#' @section Sampling:
#' `model$sample()` returns a [fit][duiker_fit], and takes these arguments of cmdstanr. `NULL` means
#' the default.
#'
#' * `data`: a list such as [ctds_data()] makes, or the path of a JSON file. Extra items are
#'   ignored. `n_obs` may exceed the totals of `y`, where records have no distance.
#' * `chains = 4`, `iter_warmup = 1000`, `iter_sampling = 1000`, `thin = 1`, `save_warmup = FALSE`,
#'   `seed`, `adapt_delta = 0.8`, `max_treedepth = 10`.
#' * `parallel_chains`: by default the option `mc.cores`, or else all cores. It does not change the
#'   draws.
#' * `init = 2`: a number spreads the starts over that many rough posterior sds. A list with a list
#'   for each chain, or a function that returns one, sets any of `log_sigma`, `beta_intercept`,
#'   `eps_site` and `eps_ngs`.
#' * `refresh = 0` or `show_messages = FALSE` hides the progress bar of a long run.
#'
#' `show_exceptions` and the arguments about output files and threads are accepted and have no
#' effect. `adapt_engaged`, `fixed_param`, `metric` and `diagnostics` are accepted at cmdstanr's
#' defaults, which are what the sampler does. Any other argument is refused by name, and so is any
#' other method of a cmdstanr model, such as `$optimize()`.
#'
#' @section Variables:
#' The parameters are `log_sigma`, `beta_intercept`, `eps_site` and `eps_ngs`. From them follow
#' `sigma`, `p_raw`, `p_raw_scale`, `log_p_raw`, `log_p`, `p`, `lambda`, `DetCurve`, `log_lik`,
#' `n_obs_true`, `N_site`, `N` and `D`, which are computed when you ask, the same each time. `lp__`
#' differs from Stan's, since the sampler works in other coordinates.
#'
#' @return A model, whose `$sample()` fits it.
#' @seealso [autoplot.duiker_groups_fit()] for plots.
#' @export
#' @examples
#' records <- data.frame(site = 1:3, distance = sqrt(runif(90, 0, 60)), count = 1:2)
#' model <- ctds_model()
#' fit <- model$sample(data = ctds_data(records, breaks = 0:10), chains = 3, seed = 1)
#' fit$summary(c("sigma", "N"))
ctds_model <- function() {
  structure(list(sample = sample_groups), class = "duiker_groups_model")
}

#' @export
print.duiker_groups_model <- function(x, ...) {
  cat("The group-adjusted distance model. Fit it with $sample(data).\n")
  invisible(x)
}

#' @export
`$.duiker_groups_model` <- function(x, name) {
  .subset2(x, name) %||%
    absent_method(name, "model", "It needs no compiling, and is fitted with `$sample()`.")
}

# The first three arguments are in cmdstanr's order.
sample_groups <- function(data = NULL, seed = NULL, refresh = NULL, init = NULL, ..., chains = NULL,
                          parallel_chains = NULL, iter_warmup = NULL, iter_sampling = NULL,
                          thin = NULL, save_warmup = NULL, adapt_delta = NULL, max_treedepth = NULL,
                          show_messages = NULL) {
  check_other_sample_arguments(list(...))
  check_number(refresh, min = 0, allow_null = TRUE)
  check_number(adapt_delta, above = 0, below = 1, allow_null = TRUE)
  check_number(max_treedepth, 1, 30, whole = TRUE, allow_null = TRUE)
  data <- check_groups_data(data)
  settings <- chain_settings(
    chains %||% 4, iter_warmup %||% 1000, iter_sampling %||% 1000, seed,
    cores = resolve_cores(parallel_chains),
    progress = check_flag(show_messages %||% TRUE, "show_messages") && !isTRUE(refresh == 0),
    thin = thin %||% 1, save_warmup = save_warmup %||% FALSE
  )
  settings$adapt_delta <- adapt_delta %||% 0.8
  settings$max_treedepth <- max_treedepth %||% 10

  starts <- groups_starts(init %||% 2, settings$chains, data)
  input <- list(data = data, availability = t(data$pi), starts = starts, settings = settings)
  run <- call_core(rs_groups_sample(input), settings$progress)
  keeping_warnings(warn_if_unconverged(new_fit("duiker_groups_fit", run, settings, data = data)))
}

groups_starts <- function(init, chains, data, call = caller_env()) {
  if (is.numeric(init)) {
    return(rep(list(list(radius = check_number(init, min = 0, call = call))), chains))
  }
  if (is.function(init)) {
    start <- init
    by_chain <- length(formals(start)) > 0
    init <- lapply(seq_len(chains), \(chain) if (by_chain) start(chain) else start())
  }
  if (!is.list(init) || length(init) != chains || !all(vapply(init, is.list, TRUE))) {
    stop_argument(init, "a number, a function, or a list with a list for each chain", "init", call)
  }
  sizes <- vapply(groups_parameters(data), prod, 0)
  lapply(init, function(start) {
    start <- start[intersect(names(start), names(sizes))]
    for (name in names(start)) {
      check_number(start[[name]], size = sizes[[name]], arg = paste0("init$", name), call = call)
    }
    shares <- start[["eps_ngs"]] %||% 1
    if (any(shares <= 0) || abs(sum(shares) - 1) > 1e-6) {
      stop_argument(shares, "positive shares that sum to 1", "init$eps_ngs", call)
    }
    c(start, radius = 2)
  })
}
