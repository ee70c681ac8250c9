# Hours drawn from a daily pattern, which is a function of the angle of the day.
draw_hours <- function(n, pattern) {
  (sample.int(1440, n, TRUE, pattern(interval_hours(1440) * pi / 12)) - stats::runif(n)) / 60
}

fit_hours <- function(hours, ...) {
  fit_activity(hours, unit = "hours", ..., chains = 2, iter_sampling = 500, cores = 1)
}

# `x` is within four Monte Carlo errors of `truth`, plus any `slack` that is claimed as bias.
expect_average <- function(x, truth, slack = 0) {
  expect_lt(abs(mean(x) - truth), slack + 4 * stats::sd(x) / sqrt(length(x)))
}

# Cameras with curves of their own. Those near `people` are `shift` more nocturnal on the log scale,
# where `shift` may be a function of the covariate `x`.
shifting_survey <- function(sites = 40, shift = 0, curve_sd = 0.3, visits = 40, years = 1,
                            year_sd = 0, species = "a") {
  cameras <- data.frame(
    site = seq_len(sites), people = c("far", "near"), x = stats::qnorm(stats::ppoints(sites))
  )
  effect <- if (is.function(shift)) shift(cameras$x) else shift * (cameras$people == "near")
  lasting <- cbind(effect, 0) + stats::rnorm(2 * sites, 0, curve_sd)
  units <- expand.grid(site = seq_len(sites), year = 2020 + seq_len(years))
  records <- do.call(rbind, Map(site = units$site, year = units$year, function(site, year) {
    b <- lasting[site, ] + stats::rnorm(2, 0, year_sd)
    hours <- draw_hours(stats::rpois(1, visits) + 1, \(t) exp(b[[1]] * cos(t) + b[[2]] * sin(t)))
    day <- sample(0:59, length(hours), TRUE)
    data.frame(site, species, time = ISOdate(year, 3, 1, 0) + floor(86400 * day + 3600 * hours))
  }))
  deployments <- data.frame(
    units, start = ISOdate(units$year, 3, 1, 0), end = ISOdate(units$year, 4, 30, 0)
  )
  suppressMessages(camera_survey(deployments, records, cameras, session = if (years > 1) "year"))
}

quick_hours_fit <- function(survey, ..., model = fit_activity) {
  suppressWarnings(
    model(survey, ..., chains = 1, iter_warmup = 120, iter_sampling = 400),
    "duiker_warning_convergence"
  )
}

half_days <- list(day = c(6, 18), night = c(18, 6))

# The night's share of the curve exp(b cos t).
night_share <- function(b) {
  angles <- interval_hours(480) * pi / 12
  vapply(b, \(b) sum(proportions(exp(b * cos(angles)))[cos(angles) > 0]), 1)
}
