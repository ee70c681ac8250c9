#' Does a comparison of two years hold?
#'
#' Sixty cameras run in two years, each with a lasting effect and a new one each year, both
#' lognormal (`world_sessions()`). For distance sampling, each visit lingers for eight snapshots on
#' average. The table has the coverage of the true ratio by the 90% interval of `estimate_change()`
#' under the defaults, in 200 surveys, and the interval's mean width beside that of a paired
#' bootstrap of the sites' counts.
worlds <- source_baseline("worlds.R")

# Each visit becomes a run of snapshots, of which the near ones are recorded.
lingering <- function(visits) {
  stay <- 1 + stats::rgeom(nrow(visits), 1 / 8)
  visit <- rep(seq_along(stay), stay)
  step <- sequence(stay) - 1
  place <- stats::runif(length(stay))[visit] + step * stats::rnorm(length(stay), 0, 0.03)[visit]
  distance <- 12 * sqrt(abs(2 * place %% 1 - 1))
  first <- as.numeric(as.POSIXct(visits$time, "UTC")) %/% 2 * 2
  records <- data.frame(site = visits$site[visit], time = .POSIXct(first[visit] + 2 * step, "UTC"))
  cbind(records, distance)[stats::runif(length(visit)) < exp(-distance^2 / 50), ]
}

two_years <- function(model, ratio, year_sd) {
  world <- worlds$world_sessions(ratio = ratio, year_sd = year_sd)
  records <- if (model == "Tomcat") world$observations else lingering(world$observations)
  structure(camera_survey(world$deployments, records, session = "year"), truth = ratio)
}

change <- function(survey, model) {
  estimate <- if (model == "Tomcat") {
    estimate_rate(fit_tomcat(survey, density = ~session, progress = FALSE), by = "session")
  } else {
    estimate_density(by = "session", fit_ctds(
      survey, breaks = seq(0, 12, 2), field_of_view = 42, snapshot_interval = 2, density = ~session,
      progress = FALSE
    ))
  }
  ours <- estimate_change(estimate)
  counts <- table(factor(survey$observations$site, 1:60), survey$observations$session)
  totals <- crossprod(stats::rmultinom(1000, 60, rep(1, 60)), counts)
  peer <- stats::quantile(totals[, 2] / totals[, 1], c(0.5, 0.05, 0.95), names = FALSE)
  data.frame(
    method = c("duiker", "bootstrap"), estimate = c(ours$estimate, peer[[1]]),
    lower = c(ours$lower, peer[[2]]), upper = c(ours$upper, peer[[3]]),
    truth = attr(survey, "truth")
  )
}

scenarios <- expand.grid(
  ratio = c(1, 0.7), year_sd = c(0, 0.3, 0.6), model = c("Tomcat", "distance sampling")
)
study <- on_daemons(run_study(scenarios, two_years, change, replicates(200), seed = 1))
ours <- study[study$method == "duiker", ]
peer <- study[study$method == "bootstrap", ]
report(data.frame(
  ours[c(
    "model",
    "ratio",
    "year_sd",
    "failed",
    "warned",
    "relative_bias",
    "coverage",
    "coverage_mcse"
  )],
  bootstrap_coverage = peer$coverage, width_over_bootstrap = ours$width / peer$width
))
