#' The random encounter model: bias and coverage
#'
#' Default fits of `world_encounters()`, in which cameras differ in their visits, in their reach and
#' in the speeds that they see. Intervals are 90%.
#'
#' Beside them is the usual estimate, worked out here from the same records: half-normal keys by
#' maximum likelihood, the harmonic mean speed, and a lognormal interval by the delta method, in
#' which only the encounter rate takes cameras as replicates. To spare it the error of a kernel, it
#' is given the true activity level, which favours it.
worlds <- source_baseline("worlds.R")
true_level <- worlds$level_of(worlds$day_patterns$two_peaks)
simulate <- \(sites) worlds$world_encounters(sites)

# The effective width of a half-normal key up to the largest of `x`, and its CV. `power` is 1 for
# distances and 0 for angles.
half_normal_width <- function(x, power) {
  integral <- function(sigma) {
    sigma^(power + 1) * 2^((power - 1) / 2) * gamma((power + 1) / 2) *
      stats::pchisq((max(x) / sigma)^2, power + 1)
  }
  loss <- \(log_sigma) {
    sum(x^2) / (2 * exp(2 * log_sigma)) + length(x) * log(integral(exp(log_sigma)))
  }
  best <- stats::optim(
    log(max(x) / 2), loss, method = "Brent", lower = -2, upper = 7, hessian = TRUE
  )
  width <- \(log_sigma) ((power + 1) * integral(exp(log_sigma)))^(1 / (power + 1))
  slope <- (log(width(best$par + 1e-4)) - log(width(best$par))) / 1e-4
  c(width = width(best$par), cv = abs(slope) / sqrt(max(best$hessian, 1e-8)))
}

usual_estimate <- function(world) {
  records <- world$observations
  counts <- as.vector(table(factor(records$site, world$deployments$site)))
  cv <- \(x) stats::sd(x) / mean(x) / sqrt(length(x))
  radius <- half_normal_width(records$distance, 1)
  half <- half_normal_width(abs(records$angle), 0)
  angle <- 2 * half[["width"]] * pi / 180
  day_range <- 86.4 * true_level / mean(1 / records$speed)
  density <- mean(counts) / 60 * pi / (day_range * radius[["width"]] / 1000 * (2 + angle))
  cvs <- c(cv(counts), cv(1 / records$speed), radius[["cv"]], half[["cv"]] * angle / (2 + angle))
  spread <- exp(stats::qnorm(0.95) * sqrt(log1p(sum(cvs^2))))
  data.frame(estimate = density, lower = density / spread, upper = density * spread)
}

both <- function(world) {
  survey <- camera_survey(world$deployments, world$observations)
  own <- estimate_density(fit_rem(survey, angle_unit = "degrees"))
  rows <- rbind(as.data.frame(own)[c("estimate", "lower", "upper")], usual_estimate(world))
  cbind(method = c("duiker", "usual"), rows, truth = world$density)
}

study <- on_daemons(
  run_study(data.frame(sites = c(20, 40)), simulate, both, replicates(200), seed = 1)
)
report(study[c(
  "sites", "method", "replicates", "relative_bias", "relative_bias_mcse", "coverage",
  "coverage_mcse", "width"
)])
