#' Coefficients, fitted counts, residuals and a plot
#'
#' R's usual questions, for every fit.
#'
#' The counts are the records of each site in each session; for [fit_tomcat()], its observation
#' intervals with a picture; for [fit_occupancy()], its occasions with a detection; and for
#' [fit_activity()], the records in each interval of the day.
#' Fitted counts follow the covariates and the spatial field, but not a site's own effects, so
#' residuals show what those leave unexplained.
#'
#' @param object,x A [fit][duiker_fit]. `coef()` and `plot()` also take a community.
#' @param type `"quantile"` residuals are standard normal if the model is right: each is the rank of
#'   a count among those of 400 simulated surveys, with ties broken at random. `"response"` is the
#'   count less the fitted count.
#' @param ... For `plot()`, passed to [autoplot()]. Otherwise not used.
#' @return `coef()` gives the posterior medians of the intercept and the coefficients, on the scales
#'   of [estimate_effects()]; for a community, a matrix with a row for each species. A model with no
#'   formula gives its main parameters. `fitted()` and `residuals()` give a named number for each
#'   count. `plot()` draws what [autoplot()] returns.
#' @name fit-residuals
#' @examples
#' fit <- fit_tomcat(simulate_tomcat(seed = 1), density = ~ x1, seed = 1)
#' coef(fit)
#' qqnorm(residuals(fit))
#' plot(fitted(fit), residuals(fit), log = "x")
NULL

#' @rdname fit-residuals
#' @export
coef.duiker_fit <- function(object, ...) {
  check_no_dots(...)
  stems <- c("intercept", "detection_intercept", names(object$designs), "night_effect")
  if (is.null(object$designs)) stems <- c("activity", "night_effect", "log_sigma", "beta_intercept")
  variables <- dimnames(object$stored)[[3]]
  draws <- draws_matrix(object, variables[variable_stems(variables) %in% stems])
  stats::setNames(describe_draws(draws, 0.9)$estimate, colnames(draws))
}

#' @export
coef.duiker_community <- function(object, ...) {
  do.call(rbind, lapply(object, stats::coef, ...))
}

#' @rdname fit-residuals
#' @export
fitted.duiker_fit <- function(object, ...) {
  check_no_dots(...)
  counts <- replicated_counts(object)
  stats::setNames(counts$expected, names(counts$observed))
}

#' @rdname fit-residuals
#' @export
residuals.duiker_fit <- function(object, type = c("quantile", "response"), ...) {
  check_no_dots(...)
  type <- check_choice(type)
  counts <- replicated_counts(object)
  if (type == "response") counts$observed - counts$expected else quantile_residuals(counts, object)
}

#' @rdname fit-residuals
#' @export
plot.duiker_fit <- function(x, ...) {
  invisible(print(autoplot(x, ...)))
}

#' @export
plot.duiker_community <- plot.duiker_fit

#' @export
plot.duiker_estimate <- plot.duiker_fit

# A model's method returns its named counts as `observed`, their means as `expected`, and surveys x
# counts that were `simulated` from it.
replicated_counts <- function(fit) UseMethod("replicated_counts")

quantile_residuals <- function(counts, fit) {
  input <- c(counts[c("observed", "simulated")], seed = fit$settings$seed)
  stats::setNames(call_core(rs_quantile_residuals(input)), names(counts$observed))
}

unusual_sites_advice <-
  "Sites differ in a way that the model misses. Look for a covariate, or for unusual cameras."

# The checks of any model of counts at sites: how much they differ, and if neighbours are alike.
# `name` says what is counted, and `advice` what to do if sites differ too much.
site_checks <- function(fit, counts, name, advice, whose = "") {
  site <- site_numbers(fit$units)
  by_site <- list(
    observed = as.vector(rowsum(counts$observed, site)),
    simulated = unname(t(rowsum(t(counts$simulated), site)))
  )
  list(
    sites = ranked_check(
      paste0(name, " by site", whose), by_site$observed, by_site$simulated, advice
    ),
    space = spatial_check(fit, by_site, paste0("Spatial pattern", whose))
  )
}

# NULL where too few sites have coordinates.
spatial_check <- function(fit, counts, check) {
  places <- unit_positions(fit$survey, fit$units)[, !duplicated(fit$units$site), drop = FALSE]
  placed <- !is.na(colSums(places))
  if (sum(!duplicated(t(places[, placed, drop = FALSE]))) < 10) {
    return(NULL)
  }
  found <- call_core(rs_neighbour_variances(list(
    residuals = quantile_residuals(counts, fit)[placed], places = places[, placed], neighbours = 5,
    seed = fit$settings$seed, cores = fit_cores(fit)
  )))
  advice <- if (has_field(main_design(fit))) {
    paste(
      "Neighbouring sites are more alike than the field allows. If cameras stand in clusters,",
      "add a column that names each cluster, and `(1 | cluster)`."
    )
  } else {
    "Neighbouring sites are alike, so intervals may be too narrow. Use `spatial = TRUE`."
  }
  predictive_check(
    check, found$variances[1, ], found$variances[-1, ], advice, 1:5,
    "1st to 5th nearest neighbour", p_value = found$p_value
  )
}
