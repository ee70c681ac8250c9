#' Large-sample bias in density for animals in herds
#'
#' A million animal-snapshots for each case, from a generator written apart from the package. Herds
#' have 1 + Poisson members in a normal cloud with sd `spread` metres; `NA` scatters them over the
#' whole view, as "CTDS For Groups" does. A frame is recorded with the half-normal chance of its
#' nearest animal. Each column is the per cent bias under one model, with a half-normal key unless
#' it says `auto`. Only the last knows which animals share a frame, and so has a trigger and a
#' picture. The second table compares the chance that the nearest animal is in each 1 m bin with a
#' slow, separate version of the herd model.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
generators <- source_baseline("field_generators.R")
animals <- 1e6

bias <- function(survey, ...) {
  fit <- fit_ctds(survey, breaks = 0:13, activity_level = 1, seed = 1, progress = FALSE, ...)
  round(100 * (estimate_density(fit)$estimate - 1), 1)
}

set.seed(1)
cases <- expand.grid(spread = c(0.5, 2, 5, NA), herd_size = c(3, 8))
report(cbind(cases, do.call(rbind, Map(cases$spread, cases$herd_size, f = function(spread, size) {
  herds <- generators$sim_herds(animals, stats::dpois(0:29, size - 1), spread)
  kept <- which(stats::runif(animals) < herds$weight * generators$hn(herds$closest, 5))
  site <- sample.int(100, length(kept), replace = TRUE)
  nearest <- binned_survey(site, ceiling(herds$closest[kept]), herds$count[kept], 100, animals)
  bins <- herds$bins[kept, ]
  frame <- row(bins)[bins > 0]
  each <- \(...) binned_survey(site[frame], col(bins)[bins > 0], bins[bins > 0], 100, animals, ...)
  plain <- \(availability) {
    bias(nearest, measured = "nearest", availability = availability, key = "half_normal")
  }
  data.frame(
    herd = plain("herd"), herd_auto = bias(nearest, measured = "nearest"),
    independent = plain("independent"), uniform = plain("uniform"),
    each_floor = bias(each(), measured = "each", key = "half_normal", floor = TRUE),
    each_auto = bias(each(), measured = "each"),
    each_auto_frames = bias(each(photo_id = frame), measured = "each")
  )
}))))

reference <- source_baseline("herd_reference.R")
counts <- 1:8
survey <- binned_survey(rep(1:13, 8), rep(1:13, 8), rep(counts, each = 13), 13, 100)
fit <- fit_ctds(survey, breaks = 0:13, measured = "nearest", activity_level = 1, seed = 1)
report(part = "reference", do.call(rbind, lapply(c(0.5, 2, 5, 20), function(spread) {
  input <- list(model = fit$model, species = "animal", herds = rbind(spread, 3, 2), cores = 1)
  ours <- matrix(duiker:::call_core(duiker:::rs_ctds_availability(input)), 13)
  geometry <- reference$herd_geometry(spread, 13, 42, rings = 52, centres = 20000)
  theirs <- rowsum(t(reference$herd_availability(geometry, counts, 3)), ceiling(geometry$r))
  data.frame(spread, largest_difference = max(abs(ours - theirs)), largest_chance = max(theirs))
})))
