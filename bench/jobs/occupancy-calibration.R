#' Simulation-based calibration of the occupancy model
#'
#' Parameters are drawn from the priors and visits from the model, 400 times for each design. There
#' are 30 sites, whose cameras run for 17 to 38 days, so that most end on a part occasion. Both
#' formulas have the same two covariates, with inclusion 0.6. With four sessions, one covariate
#' changes between them, and occupancy has a spatial field. If the sampler is right, the rank of the
#' truth among 99 thinned draws is uniform: `p_uniform` is a chi-squared test of that in 10 bins.
source(file.path("bench", "calibration.R"), local = TRUE)
sites <- 30
priors <- list(
  intercept = c(0.3, 1), detection_intercept = c(-2.3, 0.7), site_sd = 0.5, session_sd = 0.5,
  occupancy_site_sd = 0.7
)
set.seed(1)
places <- data.frame(
  site = sprintf("s%02d", seq_len(sites)), x = runif(sites, 0, 2e4), y = runif(sites, 0, 2e4),
  wood = rnorm(sites)
)
all_units <- within(merge(places, data.frame(session = 1:4)), {
  days <- sample(17:38, 4 * sites, TRUE)
  start <- as.POSIXct("2024-01-01", tz = "UTC") + 86400 * 50 * session
  end <- start + 86400 * days
  rain <- rnorm(4 * sites)
})
as_survey <- function(units, records) {
  camera_survey(units[names(units) != "days"], records, session = "session", crs = NA)
}
one_record <- data.frame(all_units[1, c("site", "session")], time = all_units$start[[1]] + 1)
layout <- duiker:::build_design(~1, as_survey(all_units, one_record), "occupancy", spatial = TRUE)
ranges <- layout$terms[[1]]$ranges

# So few sites are all knots, and the field is then exactly Matern.
prior_field <- function() {
  sd <- abs(rnorm(1, 0, sample(c(1, 0.05), 1)))
  range <- sample(ranges, 1)
  scaled <- sqrt(12) * as.matrix(dist(places[c("x", "y")])) / 1000 / range
  root <- chol((1 + scaled) * exp(-scaled) + diag(1e-9, sites))
  list(values = sd * drop(rnorm(sites) %*% root), truth = c(field_sd = sd, field_range = range))
}

from_the_prior <- function(model) {
  several <- model == "four sessions"
  units <- all_units[several | all_units$session == 1, ]
  site <- match(units$site, places$site)
  x <- scale(units[c("wood", "rain")])
  slabs <- function(part) {
    setNames(rbinom(2, 1, 0.6) * rnorm(2, 0, 0.7), paste0(part, c("[wood]", "[rain]")))
  }
  a <- slabs("occupancy")
  b <- slabs("detection")
  intercepts <- vapply(priors[1:2], \(prior) rnorm(1, prior[[1]], prior[[2]]), 0)
  sds <- c(
    site_sd = abs(rnorm(1, 0, priors$site_sd)),
    session_sd = sqrt(expm1(rnorm(1, 0, priors$session_sd)^2)),
    occupancy_site_sd = if (several) rexp(1, 1 / priors$occupancy_site_sd)
  )
  field <- if (several) prior_field()
  lasting <- if (several) field$values + rnorm(sites, 0, sds[[3]]) else numeric(sites)
  occupied <- rbinom(nrow(units), 1, plogis(intercepts[[1]] + x %*% a + lasting[site]))
  rate <- exp(intercepts[[2]] + x %*% b + rnorm(sites, 0, sds[[1]])[site]) *
    rgamma(nrow(units), sds[[2]]^-2, sds[[2]]^-2)
  unit <- rep(seq_len(nrow(units)), units$days)
  seen <- runif(length(unit)) < occupied[unit] * -expm1(-rate[unit])
  if (!any(seen) || any(sds > 6)) {
    return(from_the_prior(model))
  }
  time <- units$start[unit] + 86400 * (sequence(units$days) - 0.5)
  list(
    survey = as_survey(units, data.frame(units[unit, c("site", "session")], time)[seen, ]),
    truth = c(intercepts, a, b, sds, field$truth)
  )
}

ranks <- function(case, model) {
  fit <- fit_occupancy(
    case$survey, occupancy = ~ wood + rain, detection = ~ wood + rain,
    spatial = model == "four sessions", inclusion = 0.6, slab_sd = 0.7, priors = priors,
    chains = 1, iter_warmup = 200, iter_sampling = 990, progress = FALSE
  )
  rank_rows(fit$draws(names(case$truth), format = "matrix")[10 * 1:99, ], case$truth)
}

models <- data.frame(model = c("one session", "four sessions"))
study <- suppressWarnings(on_daemons(run_study(models, from_the_prior, ranks, 400, seed = 1)))
report(calibration_table(study))
