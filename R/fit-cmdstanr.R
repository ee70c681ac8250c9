# The parts of cmdstanr 0.9 that a fit or a model does not have, and how each is refused.

absent_methods <- list(
  fit = c(
    "cmdstan_diagnose", "cmdstan_summary", "code", "config_files", "constrain_variables",
    "data_file", "expose_functions", "grad_log_prob", "hessian", "init", "init_model_methods",
    "inv_metric", "latent_dynamics_files", "log_prob", "lp_approx", "metric_files", "mle",
    "num_procs", "output", "output_files", "profile_files", "profiles", "save_config_files",
    "save_data_file", "save_latent_dynamics_files", "save_metric_files", "save_output_files",
    "save_profile_files", "unconstrain_draws", "unconstrain_variables", "variable_skeleton"
  ),
  model = c(
    "check_syntax", "code", "compile", "cpp_options", "diagnose", "exe_file", "expose_functions",
    "format", "generate_quantities", "has_stan_file", "hpp_file", "include_paths", "laplace",
    "model_name", "optimize", "pathfinder", "print", "sample_mpi", "save_hpp_file", "stan_file",
    "variables", "variational"
  )
)

# A function that says so, if `name` is such a method. Any other name is NULL, as in a list.
# `instead` says what to use in its place.
absent_method <- function(name, owner, instead) {
  if (!name %in% absent_methods[[owner]]) {
    return(NULL)
  }
  function(...) {
    stop_duiker(c(
      "A duiker {owner} has no {.code ${name}()}: there is no Stan program or CmdStan behind it.",
      i = "{instead}"
    ), "method")
  }
}

# Checks the arguments that it is given, as the `method` of that `name` would take them. As in any
# call, the start of an argument's name will do.
method_checker <- function(name, method, call = caller_env()) {
  force(call)
  taken <- as.character(names(formals(method))[-1])
  function(...) {
    given <- rlang::names2(as.list(substitute(list(...)))[-1])
    is_other <- nzchar(given) & is.na(pmatch(given, taken))
    if ("..." %in% taken) {
      # These methods pass the rest to `posterior::summarise_draws()`.
      others <- which(is_other & !given %in% c(".args", ".num_args", ".cores"))
      refused <- given[Filter(\(i) !is_summary_function(...elt(i)), others)]
      hint <- "It takes {.arg {setdiff(taken, '...')}}, and functions that summarise draws."
    } else {
      refused <- given[is_other]
      if (length(refused) == 0 && length(given) > length(taken)) refused <- ""
      hint <- if (length(taken) > 0) "It takes {.arg {taken}}." else "It takes no arguments."
    }
    refuse_arguments(name, refused, cli::format_inline(hint), call)
  }
}

is_summary_function <- function(x) {
  if (is.list(x) || length(x) > 1 && is.character(x)) {
    return(all(vapply(x, is_summary_function, TRUE)))
  }
  is.function(x) || rlang::is_formula(x) ||
    rlang::is_string(x) && nzchar(x) && exists(x, asNamespace("posterior"), mode = "function")
}

refuse_arguments <- function(method, refused, hint, call) {
  if (length(refused) > 0) {
    stop_duiker(c(
      "{.code ${method}()} does not take {.arg {sub('^$', '(unnamed)', refused)}}.",
      i = "{hint}"
    ), "argument", call = call)
  }
}

# About files, threads and messages that do not exist here, so no result depends on them.
idle_sample_arguments <- c(
  "output_dir", "output_basename", "sig_figs", "save_latent_dynamics", "save_metric",
  "save_cmdstan_config", "threads_per_chain", "opencl_ids", "show_exceptions"
)

# What the sampler always does.
fixed_sample_arguments <- list(
  adapt_engaged = TRUE, fixed_param = FALSE, metric = "diag_e",
  diagnostics = c("divergences", "treedepth", "ebfmi")
)

check_other_sample_arguments <- function(arguments, call = caller_env()) {
  given <- rlang::names2(arguments)
  is_met <- function(name, value) {
    is.null(value) || name %in% idle_sample_arguments ||
      is.atomic(value) && setequal(value, fixed_sample_arguments[[name]])
  }
  refused <- given[!as.logical(Map(is_met, given, arguments))]
  refuse_arguments("sample", refused, "`?ctds_model` lists the arguments that it takes.", call)
}
