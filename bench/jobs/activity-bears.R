#' Activity by season: Minnesota's black bears
#'
#' The bears of Iannarilli et al. (2024), with a curve for each site, under the default settings.
#' The baseline is their model in `mgcv::bam()`, on hours with a picture. `overlap_with_bam` is the
#' lesser of the two seasons' overlaps with its mean curve over the sites. `seasons_overlap` is that
#' of spring with autumn, with its 90% interval, and `least_ess` is of any point of either curve.
#' The survey publishes no coordinates, so solar time takes every camera to be at 47.5 N, 94 W, on
#' Central Standard Time.

peers <- new.env()
sys.source(shared_path("baselines", "peer_data.R"), peers, chdir = TRUE)
# The peers' script runs a job when it is read, so only its definition of the data is taken.
is_wanted <- \(code) identical(code[[2]], quote(bear_hours))
eval(Find(is_wanted, parse(shared_path("baselines", "peers.R"))), peers)

theirs <- cached("activity-bears-bam", {
  hours <- peers$bear_hours()
  time <- seconds(times = 1, fit <- mgcv::bam(
    cbind(hits, days - hits) ~ season + s(hour, bs = "cc", k = 12) +
      s(hour, bs = "cc", k = 12, by = season, m = 1) + s(hour, Site, bs = "fs", xt = "cc", k = 6) +
      s(Site, bs = "re"),
    binomial, hours, knots = list(hour = c(0, 24)), discrete = TRUE
  ))
  list(seconds = time, curves = tapply(fitted(fit), hours[c("hour", "season")], mean))
})

tables <- peers$minnesota()
survey <- suppressWarnings(suppressMessages(camera_survey(
  cbind(tables$deployments, latitude = 47.5, longitude = -94), tables$observations,
  session = "Session", tz = "Etc/GMT+6"
)))

one_fit <- function(model, time) {
  run <- \() match.fun(model)(survey, "BlackBear", activity = ~season, time = time, seed = 1)
  taken <- seconds(times = 1, curves <- estimate_activity(fit <- run(), by = "season"))
  ours <- proportions(matrix(curves$estimate, 24), 2)
  seasons <- estimate_overlap(fit, by = "season")
  data.frame(
    model, time, seconds = taken, bam_seconds = theirs$seconds,
    least_ess = min(apply(posterior::as_draws_array(curves), 3, posterior::ess_bulk)),
    overlap_with_bam = if (time == "clock") {
      min(colSums(pmin(ours, proportions(theirs$curves[, unique(curves$season)], 2))))
    } else {
      NA
    },
    seasons_overlap = seasons$estimate, lower = seasons$lower, upper = seasons$upper
  )
}
times <- rep(c("clock", "solar"), each = 2)
report(do.call(rbind, Map(one_fit, c("fit_activity", "fit_tomcat"), times)))
