#' The trigger and the picture as two detections
#'
#' Snapshots of animals that are scattered or in clusters of 30, after the design of Ramsey and
#' Cally, from a generator written apart from the package. `density` is per m². The nearest animal
#' trips the camera (half-normal, 4 m), and the others show with a half-normal chance of scale
#' `picture`. Each figure in the first table is the per cent bias in one large sample: with each
#' animal measured and every default, with `trigger = FALSE`, and with the same frames reduced to
#' their nearest animal and a count. The second table does the same for cameras that do not work as
#' the model says. The third has 200 surveys of 40 cameras from `simulate_ctds()`, in which herds
#' linger and each animal is measured. Intervals are 90%.
crowd_snapshots <- source_baseline("worlds.R")$crowd_snapshots

crowd <- function(batches, frames, ...) {
  do.call(rbind, lapply(seq_len(batches), function(batch) {
    records <- crowd_snapshots(frames, ...)
    records$photo_id <- records$photo_id + batch * frames
    records
  }))
}

crowd_survey <- function(records, frames) {
  camera_survey(data.frame(site = 1:100, snapshots = frames / 100, field_of_view = 40), records)
}

bias <- function(survey, truth, ...) {
  fit <- fit_ctds(survey, breaks = 0:15, activity_level = 1, seed = 1, progress = FALSE, ...)
  round(100 * (estimate_density(fit)$estimate / (1e6 * truth) - 1), 1)
}

each_biases <- function(survey, truth) {
  data.frame(
    each = bias(survey, truth, measured = "each"),
    each_no_trigger = bias(survey, truth, measured = "each", trigger = FALSE)
  )
}

set.seed(1)
cases <- expand.grid(picture = c(Inf, 8), density = c(0.01, 0.05), cluster = c(1, 30))
biases <- Map(cases$picture, cases$density, cases$cluster, f = function(picture, density, cluster) {
  frames <- 100 / density
  batches <- replicates(if (cluster == 1) 100 else 60)
  each <- crowd(batches, frames, density, cluster, picture = picture)
  nearest <- each[!duplicated(each$photo_id), ]
  nearest$count <- rle(each$photo_id)$lengths
  data.frame(
    records = nrow(each), each_biases(crowd_survey(each, batches * frames), density),
    nearest = bias(crowd_survey(nearest, batches * frames), density, measured = "nearest")
  )
})
report(cbind(rev(cases), do.call(rbind, biases)))

half_normal <- \(sigma) \(r) exp(-r^2 / (2 * sigma^2))
hazard_rate <- \(sigma, shape) \(r) -expm1(-(r / sigma)^-shape)
tripped_by_nearest <- function(trigger, picture) {
  function(animals, luck) {
    nearest <- !duplicated(animals$photo_id)
    seen <- luck < ifelse(nearest, trigger(animals$distance), picture(animals$distance))
    seen & seen[nearest][cumsum(nearest)]
  }
}
cameras <- list(
  "hazard-rate trigger" = tripped_by_nearest(hazard_rate(5, 4), half_normal(10)),
  "hazard-rate picture" = tripped_by_nearest(half_normal(4), hazard_rate(9, 6)),
  "picture misses 30% at any distance" = tripped_by_nearest(half_normal(4), \(r) 0.7),
  "any animal can trip the camera" = function(animals, luck) {
    animals$photo_id %in% animals$photo_id[luck < half_normal(4)(animals$distance)]
  },
  "no trigger" = \(animals, luck) luck < half_normal(5)(animals$distance)
)
report(part = "other-cameras", do.call(rbind, lapply(c(1, 30), function(cluster) {
  batches <- replicates(30)
  animals <- crowd(batches, 1e4, 0.01, cluster, trigger = Inf)
  rows <- lapply(cameras, function(camera) {
    seen <- animals[camera(animals, stats::runif(nrow(animals))), ]
    each_biases(crowd_survey(seen, batches * 1e4), 0.01)
  })
  data.frame(cluster, camera = names(cameras), do.call(rbind, rows))
})))

cases <- data.frame(herd_size = c(3, 8), spread = c(2, 1))
study <- run_study(
  cases,
  simulate = \(herd_size, spread) {
    simulate_ctds(density = 30, herd_size = herd_size, spread = spread, measured = "each")
  },
  fit = function(survey) {
    level <- attr(survey, "truth")$activity_level
    estimate_density(fit_ctds(survey, breaks = 0:12, measured = "each", activity_level = level))
  },
  replicates = replicates(200), seed = 1
)
report(
  study[c(names(cases), "failed", "relative_bias", "relative_bias_mcse", "coverage", "cv")],
  part = "surveys"
)
