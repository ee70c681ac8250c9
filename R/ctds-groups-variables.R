# The dimensions of each array of the published model, in its order. A scalar has none.
groups_parameters <- function(data) {
  list(log_sigma = NULL, beta_intercept = NULL, eps_site = data$n_site, eps_ngs = data$n_gs)
}

groups_derived <- function(data) {
  by_bin <- c(data$n_distance_bins, data$n_gs)
  by_site <- c(data$n_site, data$n_gs)
  list(
    sigma = NULL, p_raw = data$n_distance_bins, p_raw_scale = by_bin, log_p_raw = by_bin,
    log_p = data$n_gs, p = data$n_gs, lambda = by_site, DetCurve = data$max_int_dist + 1,
    log_lik = by_site, n_obs_true = by_site, N_site = data$n_site, N = NULL, D = NULL
  )
}

element_names <- function(arrays) {
  unlist(use.names = FALSE, Map(names(arrays), arrays, f = function(name, size) {
    switch(length(size) + 1,
      name,
      sprintf("%s[%d]", name, seq_len(size)),
      sprintf("%s[%d,%d]", name, seq_len(size[[1]]), rep(seq_len(size[[2]]), each = size[[1]]))
    )
  }))
}

#' @export
variable_names.duiker_groups_fit <- function(fit) {
  c(NextMethod(), element_names(groups_derived(fit$data)))
}

#' @export
variable_draws.duiker_groups_fit <- function(fit, variables, inc_warmup = FALSE) {
  is_stored <- variables %in% dimnames(fit$stored)[[3]]
  if (all(is_stored)) {
    return(NextMethod())
  }
  kept <- kept_iterations(fit, inc_warmup)
  draws <- derive_groups_variables(fit, variables[!is_stored])
  # A copy costs nearly as much as deriving them did.
  if (any(is_stored) || length(kept) < nrow(draws)) {
    derived <- draws[kept, , ]
    draws <- array(0, c(length(kept), fit$settings$chains, length(variables)))
    draws[, , is_stored] <- fit$stored[kept, , variables[is_stored]]
    draws[, , !is_stored] <- derived
  }
  dimnames(draws) <- list(NULL, NULL, variables)
  draws
}

derive_groups_variables <- function(fit, variables) {
  stems <- variable_stems(variables)
  arrays <- groups_derived(fit$data)[unique(stems)]
  elements <- sequence(vapply(arrays, prod, 0))[match(variables, element_names(arrays))]
  call_core(rs_groups_derive(list(
    data = fit$data, availability = t(fit$data$pi),
    parameters = fit$stored[, , element_names(groups_parameters(fit$data)), drop = FALSE],
    arrays = stems, elements = elements, seed = fit$settings$seed, cores = fit_cores(fit)
  )))
}

#' @export
print.duiker_groups_fit <- function(x, variables = c("sigma", "N", "beta_intercept"), ...) {
  cat(
    "Group-adjusted distance model: ", format_count(sum(x$data$n_obs)), " records at ",
    format_count(x$data$n_site), " sites. sigma is in metres, and N in animals.\n",
    sep = ""
  )
  x$print(variables, ...)
}

#' @export
replicated_counts.duiker_groups_fit <- function(fit) {
  observed <- rowSums(matrix(fit$data$n_obs, fit$data$n_site))
  means <- draws_matrix(fit, "lambda")[some_draws(fit, 400), , drop = FALSE]
  means <- t(rowsum(t(means), rep_len(seq_along(observed), ncol(means))))
  input <- c(
    count_means(rep(1, length(observed)), means), effect_sds(fit, seq_len(nrow(means))),
    list(site = seq_along(observed), seed = fit$settings$seed)
  )
  c(
    list(observed = stats::setNames(observed, seq_along(observed))),
    call_core(rs_simulate_counts(input))
  )
}
