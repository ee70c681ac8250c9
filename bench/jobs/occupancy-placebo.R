#' A placebo on a real survey
#'
#' At Nkhotakota (Appel and colleagues), a coin is tossed for each of 1,605 sites and periods, and
#' is given to the default model as a covariate. Its 90% interval should cover no effect in 90% of
#' 100 tosses. Each fit is one chain of 500 draws.
source(file.path("bench", "occupancy-surveys.R"), local = TRUE)
survey <- nkhotakota()$survey

toss <- function() {
  unit <- paste(survey$deployments$site, survey$deployments$session)
  survey$deployments$coin <- sample(c("heads", "tails"), length(unit), TRUE)[match(unit, unit)]
  survey
}

fit <- function(survey, species, coin_in) {
  effects <- estimate_effects(fit_occupancy(
    survey, species, ~coin, if (coin_in == "both") ~coin else ~1,
    chains = 1, iter_warmup = 200, iter_sampling = 500, progress = FALSE
  ))
  data.frame(effects[c("part", "estimate", "lower", "upper")], truth = 0)
}

scenarios <- data.frame(species = c("elephant", "bushbuck"), coin_in = c("occupancy", "both"))
study <- suppressWarnings(run_study(scenarios, toss, fit, 100, seed = 1))
study <- study[study$replicates > 0, ]
report(study[c(names(scenarios), "part", "replicates", "coverage", "coverage_mcse", "width")])
