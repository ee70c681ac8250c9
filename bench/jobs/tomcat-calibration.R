#' Simulation-based calibration of Tomcat
#'
#' Parameters are drawn from the priors and pictures from the model, 500 times for each activity
#' model. There are 20 sites with two sessions each; half the cameras run from 05:40 to 18:10 only.
#' Density has two correlated covariates, of which one is smooth, a skewed one, a factor, a random
#' intercept and a spatial field, and detection has one covariate; inclusion is 0.4. Sites have
#' lasting effects, and others in each session. If the sampler is right, the rank of the truth
#' among 99 thinned draws is uniform: `p_uniform` is a chi-squared test of that in 10 bins. The
#' sites' own curves are held near nothing here: the core's tests check their sampler.
source(file.path("bench", "calibration.R"), local = TRUE)
sites <- 20
days <- 10
priors <- list(
  intercept = c(0.5, 0.7), site_sd = 0.5, session_sd = 0.4, group_sd = 0.5, field_sd = 0.7,
  activity_sd = 0.3, departure_sd = 0.001
)
set.seed(1)
units <- expand.grid(site = sprintf("s%02d", seq_len(sites)), session = c("a", "b"))
units <- within(units, {
  start <- as.POSIXct("2024-01-01", tz = "UTC") + 86400 * 20 * (session == "b")
  end <- start + 86400 * days
  daily_start <- rep(c("00:00", "05:40"), sites)
  daily_end <- rep(c("24:00", "18:10"), sites)
  x1 <- rnorm(2 * sites)
  x2 <- x1 + rnorm(2 * sites, sd = 0.4)
  skewed <- rep(exp(1.5 * rnorm(sites)), 2)
  habitat <- rep_len(c("a", "b", "c"), 2 * sites)
  block <- rep(1:4, each = 5, length.out = 2 * sites)
  y1 <- rnorm(2 * sites)
  x <- rep(runif(sites, 0, 3e4), 2)
  y <- rep(runif(sites, 0, 3e4), 2)
})
x <- scale(as.matrix(units[c("x1", "x2", "skewed")]))
density <- ~ s(x1) + x2 + skewed + habitat + (1 | block)
survey_of <- \(records) camera_survey(units, records, session = "session", crs = NA)

# Only the knots of the bend and the field's ranges are taken from the package.
one_record <- survey_of(data.frame(units[1, c("site", "session")], time = units$start[[1]] + 60))
terms <- duiker:::build_design(density, one_record, "density", spatial = TRUE)$terms
knots <- Find(\(term) term$kind == "bend", terms)$knots
ranges <- Find(\(term) term$kind == "field", terms)$ranges

# Natural splines, with the usual penalty as their precision, less their straight part.
spline_at <- function(at, derivative = 0) {
  sapply(2:7, \(i) stats::splinefun(knots, diag(8)[, i], "natural")(at, derivative))
}
bends <- spline_at(x[, 1]) %*%
  solve(chol(crossprod(spline_at(seq(knots[[1]], knots[[8]], 1e-4), 2))))
bends <- stats::lm.fit(cbind(1, x[, 1]), bends)$residuals
bends <- bends / sqrt(mean(rowSums(bends^2)))

prior_field <- function() {
  sd <- abs(rnorm(1, 0, priors$field_sd * sample(c(1, 0.05), 1)))
  range <- sample(ranges, 1)
  scaled <- sqrt(12) * as.matrix(stats::dist(units[seq_len(sites), c("x", "y")] / 1000)) / range
  values <- sd * crossprod(chol((1 + scaled) * exp(-scaled)), rnorm(sites))
  list(values = rep(values, 2), truth = c(field_sd = sd, field_range = range))
}

prior_curve <- function(model) {
  if (model == "steps") {
    return(list(levels = 24 * proportions(rexp(24)), last = c(shift = sample(0:1, 1))))
  }
  waves <- function(sds) {
    angles <- outer((1:48 - 0.5) * pi / 24, seq_along(sds))
    drop(cos(angles) %*% rnorm(sds, 0, sds) + sin(angles) %*% rnorm(sds, 0, sds))
  }
  sd <- rgamma(1, 2, 2 / priors$activity_sd)
  sds <- sd * (12 / pi)^2 / sqrt(12) / (1 + (1:12)^2)
  urge <- rnorm(1, -3, sample(c(1.5, 6), 1)) + waves(sds)
  capped <- ifelse(urge < -1, urge, -pmax(1 - urge, 0)^2 / 4)
  ripples <- waves(0.22 * max(runif(1, -1, 1), 0) * sqrt(5 / (4 + (1:4)^2)))
  by_half_hour <- 48 * proportions((exp(rnorm(1, -4, 1.5)) + exp(capped)) * exp(ripples))
  list(levels = colMeans(matrix(by_half_hour, 2)), fine = by_half_hour, last = c(activity_sd = sd))
}

from_the_prior <- function(model) {
  slab <- \(width) rbinom(1, 1, 0.4) * rnorm(width, 0, 0.5)
  a <- c(slab(1), slab(1), slab(1))
  habitat <- sqrt(2) * slab(3)
  bend <- bends %*% slab(6) / 2 / sqrt(rchisq(1, 3) / 3)
  field <- prior_field()
  session_sd <- rexp(1, 1 / priors$session_sd)
  b <- slab(1)
  intercept <- rnorm(1, priors$intercept[[1]], priors$intercept[[2]])
  site_sd <- rexp(1, 1 / priors$site_sd)
  block_sd <- abs(rnorm(1, 0, priors$group_sd))
  curve <- prior_curve(model)
  by_unit <- habitat[match(units$habitat, c("a", "b", "c"))]
  eta <- intercept + x %*% a + by_unit - mean(by_unit) + bend + field$values +
    rnorm(4, 0, block_sd)[units$block]
  passes <- exp(eta) * rgamma(2 * sites, session_sd^-2, session_sd^-2)
  rate <- passes * plogis(scale(units$y1) * b) * rgamma(sites, site_sd^-2, site_sd^-2)
  unit <- rep(seq_along(rate), rpois(2 * sites, days * rate))
  shift <- if (model == "steps") curve$last / 2 else 0
  fine <- if (model == "steps") rep(curve$levels, each = 2) else curve$fine
  hour <- ((sample(48, length(unit), TRUE, fine) - runif(length(unit))) / 2 + shift) %% 24
  time <- units$start[unit] + floor(86400 * (sample(days, length(unit), TRUE) - 1) + 3600 * hour)
  watched <- units$daily_start[unit] == "00:00" | (hour > 17 / 3 & hour < 109 / 6)
  if (sum(watched) == 0 || length(unit) > 1e6) {
    return(from_the_prior(model))
  }
  list(
    records = data.frame(units[unit, c("site", "session")], time)[watched, ],
    truth = c(
      intercept = intercept, stats::setNames(a, sprintf("density[%s]", colnames(x))),
      "density[habitatb]" = habitat[[2]] - habitat[[1]], field$truth, session_sd = session_sd,
      "bend at a site" = bend[[1]], "predictor at a site" = eta[[1]],
      "detection[y1]" = b, "density_sd[block]" = block_sd, site_sd = site_sd,
      "activity[3]" = curve$levels[[3]], "activity[12]" = curve$levels[[12]], curve$last
    )
  )
}

ranks <- function(case, model) {
  fit <- fit_tomcat(
    survey_of(case$records), density = density, detection = ~y1,
    inclusion = 0.4, slab_sd = 0.5, activity_model = model, priors = priors,
    chains = 1, iter_warmup = 200, iter_sampling = 792, progress = FALSE
  )
  design <- fit$designs$density
  draws <- duiker:::draws_matrix(fit, NULL)
  draws <- cbind(
    draws,
    "bend at a site" = duiker:::predictor_values(fit, duiker:::with_terms(design, "bend"))[, 1],
    "predictor at a site" = duiker:::predictor_values(fit, design)[, 1] + draws[, "intercept"]
  )
  rank_rows(draws[8 * 1:99, names(case$truth)], case$truth)
}

study <- run_study(
  data.frame(model = c("smooth", "steps")), from_the_prior, ranks, replicates(500), seed = 1
)
report(calibration_table(study))
