#' Overlap of a community: speed and memory
#'
#' All three coefficients for 8 species, fitted at 532 sites, over 2,639 cells with 1,000 draws: the
#' size of the published duiker study. The baseline is vectorised R, given the same draws and the
#' scaled cells; it is timed on 50 draws and scaled up. `largest_gap` is the largest difference
#' between its draws and ours. The second table shows the memory used beyond the input. Its
#' 200 species are copies of the eight.

fit_species <- function(covariates) {
  effects <- matrix(0, 8, covariates, dimnames = list(NULL, paste0("x", seq_len(covariates))))
  for (species in 1:8) effects[species, sample(covariates, 4)] <- rnorm(4, 0, 0.5)
  activity <- lapply(1:8 * 3, \(peak) \(hour) exp(2 * cos((hour - peak) * pi / 12)))
  survey <- simulate_tomcat(532, 60, 0.1, effects, NULL, activity, grid_size = 52)
  fits <- suppressWarnings(
    fit_community(
      survey, density = ~., smooth = FALSE, spatial = FALSE, iter_warmup = 250, iter_sampling = 250
    )
  )
  list(fits = fits, cells = attr(survey, "truth")$grid[1:2639, colnames(effects)])
}

in_plain_r <- function(fits, cells, draws) {
  values <- \(fit, name) unclass(fit$draws(name, format = "matrix"))[seq_len(draws), ]
  shares <- \(x) sweep(x, 2, colSums(x), `/`)
  coefficients <- lapply(fits, values, "density")
  levels <- lapply(fits, values, "activity")
  x <- as.matrix(cells)
  time <- seconds(times = 3, {
    maps <- lapply(coefficients, \(a) shares(exp(tcrossprod(x, a))))
    curves <- lapply(levels, \(k) shares(t(k)))
    sums <- utils::combn(length(fits), 2, function(pair) {
      joint <- \(species, i) tcrossprod(maps[[species]][, i], curves[[species]][, i])
      cbind(
        colSums(do.call(pmin, curves[pair])), colSums(do.call(pmin, maps[pair])),
        vapply(seq_len(draws), \(i) sum(pmin(joint(pair[[1]], i), joint(pair[[2]], i))), 1)
      )
    })
  })
  list(seconds = time * 1000 / draws, draws = matrix(aperm(sums, c(1, 3, 2)), draws))
}

set.seed(1)
cases <- lapply(c(10, 220), fit_species)
report(do.call(rbind, lapply(cases, function(case) {
  types <- c("time", "space", "space_time")
  ours <- \(...) suppressMessages(estimate_overlap(case$fits, case$cells, ..., types = types))
  plain <- in_plain_r(case$fits, case$cells, 50)
  draws <- unclass(posterior::as_draws_matrix(ours(extrapolate = TRUE)))[1:50, ]
  time <- seconds(ours(), 11)
  data.frame(
    covariates = ncol(case$cells), seconds = time, seconds_one_core = seconds(ours(cores = 1)),
    r_seconds = plain$seconds, times_faster = plain$seconds / time,
    largest_gap = max(abs(draws - plain$draws))
  )
})))

memory <- rbind(expand.grid(cells = c(2639, 100000), species = c(4, 8)), c(2639, 200))
memory$extra_mb <- unlist(.mapply(dots = memory, MoreArgs = NULL, function(cells, species) {
  grid <- cases[[1]]$cells[rep_len(1:2639, cells), ]
  fits <- stats::setNames(rep_len(unclass(cases[[1]]$fits), species), paste0("s", seq_len(species)))
  run <- in_new_process(\(...) nrow(estimate_overlap(...)), fits, grid)
  run$peak_mb - run$before_mb
}))
report(transform(memory, all_sums_mb = cells * 1000 * choose(species, 2) * 8 / 2^20), "memory")
