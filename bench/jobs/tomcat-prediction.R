#' Habitat maps
#'
#' `predict()` with intervals on a million cells of 220 covariates, from 4,000 draws of straight
#' effects. Base R takes
#' the matrix product, `exp()`, and each cell's quantiles and sd; it is timed on 10,000 cells and
#' scaled up, since the whole matrix would take 32 GB. Memory is the peak beyond the input. The
#' second table gives the share of 2,000 new cells that are `extrapolated`: those drawn like the
#' sites, and those moved 5 sds in every covariate.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
case <- tomcat_case(1)
fit <- do.call(fit_tomcat, c(case_survey(case), smooth = FALSE, seed = 1))

draws <- matrix(fit$draws(c("intercept", "density")), ncol = 221)
cells <- case$x[rep_len(seq_len(532), 1e4), ]
base_r <- 100 * seconds(times = 1, {
  density <- exp(tcrossprod(draws, cbind(1, cells)))
  apply(density, 2, \(x) c(stats::quantile(x, c(0.5, 0.05, 0.95), names = FALSE), stats::sd(x)))
})
run <- in_new_process(fit, fun = function(fit) {
  grid <- list2DF(lapply(fit$designs$density$data, \(x) rep_len(sample(x), 1e6)))
  elapsed <- system.time(predict(fit, grid))[["elapsed"]]
  c(elapsed, as.numeric(utils::object.size(grid)) / 2^20)
})
report(data.frame(
  seconds = run$value[[1]], base_r_seconds = base_r, times_as_fast = base_r / run$value[[1]],
  extra_mb = run$peak_mb - run$before_mb - run$value[[2]]
))

flagged <- function(sites) {
  x <- as.data.frame(tomcat_case(1, sites = sites + 2000, days = 1)$x)
  share <- \(cells) mean(!similar_environment(x[seq_len(sites), ], cells))
  new <- x[-seq_len(sites), ]
  data.frame(sites, covariates = ncol(x), like_the_sites = share(new), far_outside = share(new + 5))
}
report(do.call(rbind, lapply(c(30, 100, 220, 532), flagged)), "extrapolation")
