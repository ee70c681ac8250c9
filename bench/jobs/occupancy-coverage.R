#' Bias and coverage of mean occupancy
#'
#' 400 surveys of each kind, simulated apart from the package: 150 sites for 70 days, with one
#' covariate. Cameras differ in their visits by lognormal or gamma effects with the sd `site_sd`.
#' With `outages`, each camera loses three spells of 1 to 10 days. Each fit is one chain of 750
#' draws. The default prior on the cameras' effects was chosen on other surveys of the lognormal
#' and gamma kinds with an sd of 1.2. The `sparse` world (36% occupied, 10 visits a site) and the
#' cameras of `two kinds` played no part in that. The last row is the usual model, without site
#' effects.
worlds <- source_baseline("worlds.R")
noises <- list(
  lognormal = worlds$camera_noise,
  gamma = \(n, sd) stats::rgamma(n, sd^-2, sd^-2),
  "two kinds" = \(n, sd) 1 + sd * sample(c(-1, 1), n, TRUE)
)

with_outages <- function(world) {
  cameras <- world$deployments[rep(seq_len(nrow(world$deployments)), 3), ]
  start <- as.POSIXct(cameras$start, tz = "UTC") + round(86400 * stats::runif(nrow(cameras), 0, 60))
  days <- stats::runif(nrow(cameras), 1, 10)
  data.frame(site = cameras$site, start, end = start + round(86400 * days))
}

simulate <- function(world, cameras, site_sd, outages) {
  generate <- worlds$world_occupancy
  environment(generate) <- list2env(list(camera_noise = noises[[cameras]]), parent = worlds)
  tables <- if (world == "sparse") {
    generate(site_sd = site_sd, intercept = -0.65, visits_a_site = 10)
  } else {
    generate(site_sd = site_sd)
  }
  survey <- suppressMessages(camera_survey(
    tables$deployments, tables$observations, tables$covariates, if (outages) with_outages(tables)
  ))
  structure(survey, truth = list(occupancy = tables$occupancy))
}

fit <- function(survey, occasion, site_effects) {
  estimate_occupancy(fit_occupancy(
    survey, occupancy = ~x, occasion = occasion, site_effects = site_effects,
    chains = 1, iter_warmup = 250, iter_sampling = 750, progress = FALSE
  ))
}

scenario <- function(site_sd, cameras = "lognormal", occasion = 7, outages = FALSE,
                     world = "usual", site_effects = TRUE) {
  data.frame(world, cameras, site_sd, occasion, outages, site_effects)
}
scenarios <- rbind(
  scenario(c(0, 0.8, 1.2)), scenario(c(0.8, 1.2), "gamma"),
  scenario(c(0.8, 1.2), occasion = 1), scenario(c(0.8, 1.2), occasion = 14),
  scenario(c(0.8, 1.2), outages = TRUE),
  scenario(1, world = "sparse"), scenario(0.6, "two kinds"),
  scenario(1, "gamma", world = "sparse"), scenario(1.2, site_effects = FALSE)
)
study <- suppressWarnings(on_daemons(run_study(scenarios, simulate, fit, 400, seed = 1)))
report(study[c(
  names(scenarios), "failed", "bias", "bias_mcse", "coverage", "coverage_mcse", "width"
)])
