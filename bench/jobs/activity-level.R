#' Activity level: error and coverage
#'
#' The seven daily patterns of the shared worlds, and three others. Records come from 25 sites of
#' unequal rate, singly or in bursts of five on average. Chains are short: one of 400 draws.
#' Intervals are 90%. `bias` and `rmse` are relative to the truth. The second table averages over
#' the patterns. The prior's constants were chosen on wild species' curves and random days, which
#' include none of these. The forms of the curve and of its prior were chosen with this table in
#' view, so it may flatter them a little.

worlds <- source_baseline("worlds.R")
source(file.path("bench", "cells.R"), local = TRUE)

patterns <- c(worlds$day_patterns, with(worlds, list(
  three_peaks = \(h) 0.15 + bump(2, 8)(h) + 0.8 * bump(9, 8)(h) + 0.6 * bump(17, 8)(h),
  long_night = plateau(17, 8, 0.02, 0.8),
  fading = \(h) plateau(5.5, 19)(h) * (1 - (h - 5.5) / 30)
)))

simulate <- function(pattern, records, burst) {
  curve <- patterns[[pattern]]
  passes <- records / burst
  site <- sample.int(25, passes, TRUE, rgamma(25, 2))
  pass <- rep(seq_len(passes), 1 + rgeom(passes, 1 / burst))
  hours <- (worlds$draw_hours(passes, curve)[pass] + runif(length(pass)) / 60) %% 24
  list(hours = hours, site = site[pass], truth = worlds$level_of(curve))
}

one_replicate <- function(pattern, records, burst) {
  data <- simulate(pattern, records, burst)
  level <- suppressWarnings(estimate_activity_level(fit_activity(
    data$hours, unit = "hours", site = data$site, chains = 1, iter_warmup = 100, iter_sampling = 400
  )))
  c(error = level$estimate / data$truth - 1, level$lower <= data$truth && data$truth <= level$upper)
}

cells <- expand.grid(
  pattern = names(patterns), burst = c(1, 5), records = c(100, 1000), stringsAsFactors = FALSE
)
table <- for_each_cell(cells, function(pattern, burst, records) {
  runs <- replicate(replicates(200), one_replicate(pattern, records, burst))
  data.frame(
    pattern, burst, records, replicates = ncol(runs), bias = mean(runs[1, ]),
    rmse = sqrt(mean(runs[1, ]^2)), coverage = mean(runs[2, ])
  )
})
report(table)
table$set <- ifelse(table$pattern %in% names(worlds$day_patterns), "the seven", "the others")
report(stats::aggregate(cbind(rmse, coverage) ~ burst + records + set, table, mean), "means")
