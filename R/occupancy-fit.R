#' Fit an occupancy model
#'
#' Estimates the chance that a species uses a site, allowing for sites where it was present and was
#' never recorded. It needs the dates of records, but not their times of day.
#'
#' In each session a site is occupied with chance \eqn{\mathrm{logistic}(a + X A)}. An occupied site
#' is visited at the daily rate \eqn{\exp(b + Y B) \, u}, and an occasion has a detection with
#' chance \eqn{1 - \exp(-\mathrm{rate} \times \mathrm{days})}, so a part occasion counts for its
#' part.
#'
#' Some cameras are visited far more often than others. The usual model takes the quiet ones for
#' empty, and reads occupancy too low. So by default each has an effect \eqn{u}, the product of a
#' lognormal part and a gamma part. The first lasts through a site's sessions, and the second is new
#' in each. Sessions also share a lasting effect on their log odds of being occupied. With one
#' session the two parts act as one effect, whose shape lies between theirs.
#'
#' `site_effects = FALSE, spatial = FALSE, inclusion = 1` is the model of MacKenzie et al. (2002),
#' with a row for each site and session.
#'
#' @section What it can tell you:
#' * Animals range far beyond a camera's view, so "occupied" means *used during the session*. Longer
#'   sessions have higher occupancy, and it does not measure abundance.
#' * Detections show how cameras differ, but barely how many are almost never visited (Link 2003).
#'   Where cameras differ much, the level of occupancy rests partly on the shape assumed for
#'   \eqn{u}.
#' * Detection is learnt from sites with more than one detection. With few of those, a rare species
#'   looks like a shy one. A species that is nearly everywhere shows little about habitat, and
#'   [fit_tomcat()] will tell you more. The fit warns of both.
#'
#' @section Priors:
#' A coefficient that is in the model is normal with sd `slab_sd`. `priors` can change the rest:
#' * `intercept = c(0, 1.5)`: the mean and sd of a normal prior on \eqn{a}, nearly even over
#'   chances.
#' * `detection_intercept = c(-3, 2)`: the same for \eqn{b}, around one visit in 20 days.
#' * `site_sd = 0.55` and `session_sd = 0.55`: the scales of half-normal priors for the lognormal
#'   and gamma parts of \eqn{u}. The first is on the sd of the log. The second is on
#'   \eqn{\sqrt{\log(1 + sd^2)}}, which is that of a lognormal effect that varies as much. So equal
#'   scales favour neither shape.
#' * `occupancy_site_sd = 1`: the mean of an exponential prior on the sd of the lasting effect on
#'   occupancy. These three sds are at most 6.
#' * `group_sd = 1` and `field_sd = 1`: the scales of half-normal priors on the sd of each random
#'   intercept, and of the spatial field.
#'
#' @param occupancy,detection One-sided formulas for the log odds of being occupied, and for the log
#'   rate of visits: see [duiker_formulas]. A covariate may be in both. Covariates belong to a site
#'   in a session, and cannot change between occasions.
#' @param site_effects Whether cameras, and sites with several sessions, may differ for reasons that
#'   no covariate explains.
#' @inheritParams detection_history
#' @inheritParams fit_tomcat
#' @return A [fit][duiker_fit] with the draws `intercept`, `occupancy[term]`, `detection_intercept`,
#'   `detection[term]`, the sds named under Priors, and the others of its
#'   [formulas][duiker_formulas]. [autoplot()] draws its effects, or with `type = "history"` its
#'   data. `$loo()` leaves out a site, with all its sessions, at a time.
#' @references MacKenzie, Nichols, Lachman, Droege, Royle and Langtimm (2002). Estimating site
#'   occupancy rates when detection probabilities are less than one. *Ecology* 83, 2248-2255.
#'
#'   Link (2003). Nonidentifiability of population size from capture-recapture data with
#'   heterogeneous detection probabilities. *Biometrics* 59, 1123-1130.
#' @seealso [estimate_occupancy()], [estimate_effects()], [estimate_response()],
#'   [predict()][predict.duiker_fit], [check_fit()], [fit_community()] and `vignette("occupancy")`.
#' @export
#' @examples
#' survey <- simulate_occupancy(seed = 1)
#' fit <- fit_occupancy(survey, occupancy = ~ x1 + x2, detection = ~ y1, seed = 1)
#' fit
#' autoplot(fit)
fit_occupancy <- function(survey, species = NULL, occupancy = ~1, detection = ~1, occasion = 7,
                          site_effects = TRUE, ..., inclusion = NULL, slab_sd = 1, smooth = TRUE,
                          spatial = NULL, chains = 4, iter_warmup = 500, iter_sampling = 1000,
                          seed = NULL, cores = NULL, progress = TRUE, priors = NULL) {
  keeping_warnings({
    check_no_dots(...)
    species <- resolve_species(check_survey(survey), species)
    model <- c(regression_settings(inclusion, slab_sd, site_effects), list(occasion = occasion))
    priors <- occupancy_priors(priors)
    settings <- chain_settings(chains, iter_warmup, iter_sampling, seed, cores, progress)
    history <- new_history(survey, species, occasion)
    check_history(history, species)
    designs <- list(
      occupancy = build_design(
        occupancy, survey, "occupancy", detection, smooth = smooth, spatial = spatial
      ),
      detection = build_design(detection, survey, "detection", occupancy, smooth = smooth)
    )
    if (site_effects) inform_of_site_groups(designs, history$units)

    input <- occupancy_input(history, designs, model, priors)
    run <- call_core(rs_fit_occupancy(c(input, list(settings = settings))), progress)
    fit <- new_fit(
      "duiker_occupancy", run, settings,
      survey = survey, species = species, units = history$units, designs = designs,
      effort = history$effort, hits = history$hits, model = model, priors = priors
    )
    warn_of_occupancy_limits(fit)
    warn_of_empty_levels(designs$occupancy, unit_counts(fit), species)
    warn_if_unconverged(fit)
  })
}

occupancy_priors <- function(priors, call = caller_env()) {
  defaults <- list(
    intercept = c(0, 1.5), detection_intercept = c(-3, 2), site_sd = 0.55, session_sd = 0.55,
    occupancy_site_sd = 1, group_sd = 1, field_sd = 1
  )
  priors <- resolve_priors(priors, defaults, call)
  check_prior_scales(priors[lengths(defaults) == 1], call)
  for (name in c("intercept", "detection_intercept")) {
    arg <- paste0("priors$", name)
    # A flat prior would leave the posterior improper: occupancy of 1 explains any history.
    check_number(priors[[name]], -100, 100, size = 2, arg = arg, call = call)
    check_number(priors[[name]][[2]], min = 1e-3, arg = paste0(arg, "[2]"), call = call)
  }
  priors
}

check_history <- function(history, species, call = caller_env()) {
  if (length(history$hits) == 0) {
    stop_duiker(
      "The survey has no record of {.val {species}}, so its occupancy cannot be estimated.", "data",
      call = call
    )
  }
  if (all(rowSums(history$effort > 0) < 2)) {
    stop_duiker(c(
      "No site has a second occasion, so detection cannot be told from occupancy.",
      i = "Lower {.arg occasion}."
    ), "data", call = call)
  }
}

occupancy_input <- function(history, designs, model, priors) {
  regression <- function(design, intercept) {
    rows <- distinct_rows(design, history$units)
    replace(core_design(design, intercept, c(model, priors)), names(rows), rows)
  }
  wanted <- model$site_effects * c(1, 1, anyDuplicated(history$units$site) > 0)
  c(core_history(history), Map(`*`, priors[occupancy_sds], wanted), list(
    occupancy = regression(designs$occupancy, priors$intercept),
    detection = regression(designs$detection, priors$detection_intercept)
  ))
}

warn_of_occupancy_limits <- function(fit) {
  counts <- unit_counts(fit)
  if (sum(counts > 1) < 10) {
    warn_duiker(c(
      "{.val {fit$species}} was detected in {sum(counts)} occasion{?s}, and more than once at only
       {sum(counts > 1)} of {length(counts)} {unit_noun(fit)}.",
      i = "That cannot tell a rare species from one that is hard to detect, so its occupancy rests
           largely on the priors."
    ), "thin_data")
  } else if (stats::median(occupancy_means(fit, draws = some_draws(fit, 100))) > 0.85) {
    warn_duiker(c(
      "{.val {fit$species}} is nearly everywhere: it was detected at {sum(counts > 0)} of
       {length(counts)} {unit_noun(fit)}, and probably used most of the others.",
      i = "Its occupancy can show little of habitat or change. {.fn fit_tomcat} compares how often
           sites are used."
    ), "everywhere")
  }
}

#' @export
print.duiker_occupancy <- function(x, ...) {
  if (...length() > 0) {
    return(NextMethod())
  }
  counts <- unit_counts(x)
  occasion <- count_of(x$model$occasion, "day")
  writeLines(c(
    paste0("Occupancy fit of ", x$species, ", in occasions of ", occasion),
    sprintf(
      "Detected at %s of %s %s, in %s of %s occasions", format_count(sum(counts > 0)),
      format_count(length(counts)), unit_noun(x), format_count(sum(counts)),
      format_count(sum(x$effort > 0))
    ),
    paste("Mean occupancy:", interval_text(estimate_occupancy(x)))
  ))
  print_regression(x, c("intercept", "detection_intercept"), occupancy_sds)
}

#' @export
model_words.duiker_occupancy <- function(fit) {
  list(
    name = "Occupancy", fitter = "fit_occupancy()", counted = "occasions", meaning = "a detection",
    subject = "Occupancy",
    effects = "For occupancy they are on the scale of log odds, where 0.7 doubles the odds. For
               detection 0.7 doubles the rate of visits."
  )
}
