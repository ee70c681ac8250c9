#' Two species that part along one gradient
#'
#' One species keeps to the middle of a gradient and the other to its ends, at 150 sites with four
#' covariates of noise (`world_niches()`). Each is fitted with `density = ~ .`, in 200 surveys, and
#' their overlap in space is set beside the truth.
worlds <- source_baseline("worlds.R")

overlap <- function(world) {
  survey <- camera_survey(world$deployments, world$observations, world$covariates)
  fits <- fit_community(survey, density = ~., progress = FALSE)
  overlap <- estimate_overlap(fits, world$grid, progress = FALSE)
  data.frame(
    overlap[overlap$type == "space", c("estimate", "lower", "upper")], truth = world$overlap
  )
}

study <- run_study(data.frame(sites = 150), worlds$world_niches, overlap, replicates(200), seed = 1)
report(study[c("replicates", "truth", "estimate", "bias", "bias_mcse", "rmse", "coverage")])
