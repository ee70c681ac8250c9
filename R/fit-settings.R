#' Arguments that every fit takes
#'
#' @param chains The number of Markov chains.
#' @param iter_warmup,iter_sampling Iterations of warm-up, and draws kept, in each chain. All
#'   chains together can keep 5 million draws, and 4 GB.
#' @param seed A whole number. The same seed gives the same draws on any number of cores.
#'   `NULL` takes one from R's generator, so [set.seed()] works.
#' @param cores How many threads to use: by default the option `mc.cores`, or else all cores.
#' @param progress Whether a long run shows a progress bar.
#' @param priors A named list of the priors to change: see the section on priors.
#' @param level The probability within the interval, which has equal tails.
#' @name fit-arguments
#' @keywords internal
NULL

chain_settings <- function(chains, iter_warmup, iter_sampling, seed, cores, progress,
                           thin = 1, save_warmup = FALSE, call = caller_env()) {
  settings <- list(
    chains = check_number(chains, 1, 1000, whole = TRUE, call = call),
    iter_warmup = check_number(iter_warmup, 0, 1e7, whole = TRUE, call = call),
    iter_sampling = check_number(iter_sampling, 1, 1e7, whole = TRUE, call = call),
    thin = check_number(thin, 1, 1e7, whole = TRUE, call = call),
    save_warmup = check_flag(save_warmup, call = call),
    cores = resolve_cores(cores, call = call),
    progress = check_flag(progress, call = call),
    seed = resolve_seed(seed, call)
  )
  draws <- chains * ceiling((iter_sampling + save_warmup * iter_warmup) / thin)
  if (draws > 5e6) {
    stop_duiker(c(
      "That would keep {format_count(draws)} draws, and the limit is 5,000,000.",
      i = "Lower {.arg chains} or {.arg iter_sampling}. A few thousand draws usually do."
    ), "limit", call = call)
  }
  settings
}

# The model's `defaults`, with the user's changes. The model checks the values.
resolve_priors <- function(priors, defaults, call = caller_env()) {
  priors <- priors %||% list()
  if (!is.list(priors) || !rlang::is_dictionaryish(priors)) {
    stop_argument(priors, "a list with a name for each prior", "priors", call)
  }
  unknown <- setdiff(names(priors), names(defaults))
  if (length(unknown) > 0) {
    stop_duiker(c(
      "{.arg priors} names {.val {unknown}}, which this model does not have.",
      i = "It has {.val {names(defaults)}}."
    ), "argument", call = call)
  }
  defaults[names(priors)] <- priors
  defaults
}

# For priors that are one number: the scale of an sd.
check_prior_scales <- function(priors, call = caller_env()) {
  for (name in names(priors)) {
    check_number(priors[[name]], 1e-3, 100, arg = paste0("priors$", name), call = call)
  }
}

# The arguments that Tomcat and the occupancy model share.
regression_settings <- function(inclusion, slab_sd, site_effects, call = caller_env()) {
  list(
    inclusion = check_number(inclusion, above = 0, max = 1, allow_null = TRUE, call = call),
    slab_sd = check_number(slab_sd, min = 1e-3, max = 100, call = call),
    site_effects = check_flag(site_effects, call = call)
  )
}
