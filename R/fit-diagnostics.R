largest_rhat <- 1.05
least_ess <- 100

# Returns the fit.
warn_if_unconverged <- function(fit) {
  table <- summarise_variables(fit, monitored_variables(fit))
  disagree <- table$variable[which(table$rhat > largest_rhat)]
  # A handful of draws has no ESS at all.
  thin <- table$variable[which(table$ess_bulk < least_ess | count_draws(fit) < least_ess / 10)]
  if (length(disagree) + length(thin) > 0) {
    # A study of short chains warns for most fits, so this has no markup to slow it.
    warn_duiker(c(
      "The chains have not run long enough to be trusted.",
      x = if (length(disagree) > 0) "They disagree about {few_names(disagree)} (R-hat above 1.05).",
      x = if (length(thin) > 0) "They hold fewer than 100 effective draws of {few_names(thin)}.",
      i = "Raise `iter_warmup` and `iter_sampling`."
    ), "convergence")
  }
  problems <- hamiltonian_problems(fit)
  if (length(problems) > 0) warn_duiker(problems, "sampler")
  fit
}

few_names <- function(variables) {
  first_few(encodeString(variables, quote = "\""), 18)
}

# R-hat means nothing for the shift of a stepped curve, which is a label, or for a coefficient that
# is nearly always zero. A field's range wanders only where the field is too weak for it to matter.
# A daily curve's roughness wanders where the curve is flat, and so do its unwatched hours.
monitored_variables <- function(fit) {
  variables <- dimnames(fit$stored)[[3]]
  unmonitored <- c("shift", "field_range", "activity_sd", "lp__", hamiltonian_diagnostics)
  variables <- variables[!variable_stems(variables) %in% unmonitored]
  variables <- setdiff(variables, unwatched_variables(fit))
  effects <- variables[variable_stems(variables) %in% names(fit$designs)]
  setdiff(variables, effects[colMeans(optional_draws(fit, effects) != 0) <= 0.5])
}

worst_convergence <- function(fit) {
  table <- summarise_variables(fit, monitored_variables(fit))
  c(rhat = max(table$rhat, 1, na.rm = TRUE), ess = min(table$ess_bulk, Inf, na.rm = TRUE))
}

# Only `ctds_model()` grows trees. The others' short trajectories can diverge, and no more.
hamiltonian_summary <- function(fit) {
  by_chain <- function(name, otherwise) {
    kept <- kept_iterations(fit, FALSE)
    values <- if (name %in% sampler_variables(fit)) fit$stored[kept, , name] else otherwise
    matrix(values, length(kept), fit$settings$chains)
  }
  mixing <- call_core(rs_energy_mixing(list(energies = by_chain("energy__", NA_real_))))
  list(
    num_divergent = colSums(by_chain("divergent__", NA)),
    num_max_treedepth = colSums(by_chain("treedepth__", 0) >= fit$settings$max_treedepth %||% 1),
    ebfmi = replace(mixing, is.nan(mixing), NA)
  )
}

hamiltonian_problems <- function(fit, summary = hamiltonian_summary(fit)) {
  diverged <- sum(summary$num_divergent, na.rm = TRUE)
  saturated <- sum(summary$num_max_treedepth)
  has_trees <- "treedepth__" %in% sampler_variables(fit)
  c(
    "!" = if (diverged > 0 && has_trees) {
      paste(diverged, "of the draws diverged, which can bias them. Raise {.arg adapt_delta}.")
    },
    # The other samplers also make finer moves, which reach where a few long ones fail.
    "!" = if (diverged > 0.05 * count_draws(fit) && !has_trees) {
      paste(
        diverged,
        "of the draws diverged. Raise {.arg iter_warmup}, or drop a skewed covariate."
      )
    },
    "!" = if (saturated > 0) {
      paste(saturated, "of the draws were cut short, which is slow. Raise {.arg max_treedepth}.")
    },
    "!" = if (any(summary$ebfmi < 0.3, na.rm = TRUE)) {
      "A chain moves slowly between the centre and the tails (E-BFMI below 0.3). Run it longer."
    }
  )
}

fit_diagnostic_summary <- function(fit, diagnostics = c("divergences", "treedepth", "ebfmi"),
                                   quiet = FALSE) {
  items <- c(divergences = "num_divergent", treedepth = "num_max_treedepth", ebfmi = "ebfmi")
  for (name in diagnostics) check_choice(name, names(items), arg = "diagnostics")
  summary <- hamiltonian_summary(fit)[items[diagnostics]]
  problems <- hamiltonian_problems(fit, summary)
  if (!quiet && length(problems) > 0) inform_duiker(problems)
  summary
}

fit_sampler_diagnostics <- function(fit, inc_warmup = FALSE, format = NULL) {
  if (length(sampler_variables(fit)) == 0) {
    stop_duiker(c(
      "This fit has no record of Hamiltonian moves, and so no sampler diagnostics.",
      i = "{.code $summary()} gives its R-hat and effective sample sizes."
    ), "variable")
  }
  check_warmup_saved(fit, inc_warmup)
  format_draws(variable_draws.duiker_fit(fit, sampler_variables(fit), inc_warmup), format)
}
