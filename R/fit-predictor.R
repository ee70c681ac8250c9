# The linear predictor of one of a fit's formulas. The core works it out; this hands it the draws.

# The `draws` of the terms of `design`, which may be only some of the fit's. `at_sites`, the part
# of a field that its knots miss is already in the sites' own effects.
predictor_draws <- function(fit, design, intercept, draws = TRUE, at_sites = FALSE) {
  draws <- seq_len(count_draws(fit))[draws]
  take <- \(variables) draws_matrix(fit, variables)[draws, , drop = FALSE]
  coefficients <- if (length(terms_of(design, "columns")) > 0) take(coefficient_variables(design))
  basis_weights <- fit$basis_weights
  basis <- function(name) {
    own <- basis_weights[[name]]
    position <- match(own$draws, draws)
    list(draws = position[!is.na(position)], weights = own$weights[!is.na(position), ])
  }
  every <- seq_along(draws)
  term_draws <- function(term) {
    switch(
      term$kind,
      columns = list(
        draws = every, weights = coefficients[, coefficient_variables(design, term$labels)]
      ),
      bend = basis(coefficient_variables(design, term$name)),
      levels = list(
        draws = every, weights = take(level_variables(design, term)),
        sd = take(group_sd_variables(design, term$name))
      ),
      field = c(
        basis("field"),
        list(
          range = match(take("field_range"), term$ranges), sd = if (!at_sites) take("field_sd")
        )
      )
    )
  }
  list(
    intercept = rep_len(as.double(intercept), count_draws(fit))[draws],
    draws = lapply(design$terms, term_draws), seed = fit$settings$seed, cores = fit_cores(fit)
  )
}

# Without the bends and ranges that no draw of the `fits` has, which would only cost time.
pruned_design <- function(design, fits) {
  weights <- unlist(lapply(unname(fits), `[[`, "basis_weights"), recursive = FALSE)
  drawn <- names(Filter(\(term) length(term$draws) > 0, weights))
  is_drawn <- \(term) term$kind != "bend" || coefficient_variables(design, term$name) %in% drawn
  design$terms <- lapply(Filter(is_drawn, design$terms), function(term) {
    if (term$kind == "field") {
      term$ranges <- intersect(term$ranges, unlist(lapply(fits, draws_matrix, "field_range")))
    }
    term
  })
  design
}

# Draws x rows, on the scale of the `link`'s inverse: at `cells`, or at the design's own `rows`.
predictor_values <- function(fit, design, ..., call = caller_env()) {
  call_core(rs_surface_values(predictor_input(fit, design, ..., call = call)), call = call)
}

predictor_input <- function(fit, design, link = "identity", intercept = 0, draws = TRUE,
                            rows = NULL, cells = NULL, spread = NULL, call = caller_env()) {
  design <- pruned_design(design, list(fit))
  terms <- core_terms(design, cells, call)
  if (!is.null(cells) && length(terms$rows) < nrow(cells)) {
    stop_incomplete(setdiff(seq_len(nrow(cells)), terms$rows), call)
  }
  terms$rows <- rows %||% terms$rows
  c(
    terms, predictor_draws(fit, design, intercept, draws, at_sites = is.null(cells)),
    list(link = link, spread = spread[draws])
  )
}

stop_incomplete <- function(rows, call) {
  stop_duiker(
    "A covariate is missing or unusable in {cli::qty(length(rows))}row{?s} {some(rows)}.",
    "newdata", call = call
  )
}
