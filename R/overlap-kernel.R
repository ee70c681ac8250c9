#' Overlap in time by kernel estimators
#'
#' The coefficient of overlap between two sets of times of day, by the estimators of Ridout and
#' Linkie (2009), with their bandwidths. The estimates are those of the overlap package, so they
#' compare with published ones if you give the times of independent events, as most studies do: the
#' `start` column of [survey_events()].
#'
#' * `"dhat1"` sums the lower of the two densities through the day. It is best for small samples.
#' * `"dhat4"` compares the densities at the observed times. `"auto"` uses it when both sets have
#'   at least 50 times, and `"dhat1"` otherwise.
#' * `"dhat5"` asks only which density is higher at each time. It is unstable, and can pass 1.
#'
#' The interval comes from a smoothed bootstrap, which draws new times from the two densities.
#' Smoothing biases those replicates, so their percentiles are moved by the gap between their mean
#' and the estimate (the overlap package's `basic0`), and kept within 0 and 1.
#'
#' These estimators take every time as independent, and cameras as running all day. They read well
#' below 1 for identical patterns. [estimate_overlap()] on [fit_activity()] allows for all three.
#'
#' @param a,b Times of day: date-times, text such as `"18:30"`, durations since midnight, or
#'   numbers. Date-times are read in the standard time of their own zone.
#' @param estimator Which estimator to use.
#' @param replicates The number of bootstrap replicates. With 0 there is no interval.
#' @inheritParams fit_activity
#' @inheritParams fit-arguments
#' @return An [estimate][duiker_estimate] of one row, with the key column `estimator`. Its draws are
#'   the moved replicates.
#' @references Ridout and Linkie (2009). Estimating overlap of daily activity patterns from camera
#'   trap data. *Journal of Agricultural, Biological, and Environmental Statistics* 14, 322-337.
#' @export
#' @examples
#' set.seed(1)
#' leopard <- rnorm(80, mean = 2, sd = 4) %% 24
#' duiker <- rnorm(150, mean = c(7, 17), sd = 2) %% 24
#' kernel_overlap(leopard, duiker, unit = "hours")
kernel_overlap <- function(a, b, unit = NULL, estimator = c("auto", "dhat1", "dhat4", "dhat5"),
                           replicates = 1000, level = 0.9, seed = NULL, cores = NULL) {
  estimator <- check_choice(estimator)
  check_number(replicates, 0, 1e7, whole = TRUE)
  check_level(level)
  times <- list(a = times_of_day(a, unit), b = times_of_day(b, unit))
  times <- lapply(times, \(days) if (anyNA(days)) days[!is.na(days)] else days)
  if (!is.object(a) && !is.object(b)) check_unit_fits(c(a, b), unit)
  if (estimator == "auto") estimator <- if (min(lengths(times)) >= 50) "dhat4" else "dhat1"

  result <- call_core(rs_kernel_overlap(c(times, list(
    estimator = estimator, replicates = replicates,
    seed = resolve_seed(seed), cores = resolve_cores(cores)
  ))))
  columns <- result[c("estimate", "sd")]
  draws <- if (replicates > 1) result$replicates else result$estimate
  if (replicates < 2) columns[c("sd", "lower", "upper")] <- NA_real_
  new_estimate(
    list(estimator = estimator), draws, level, "duiker_kernel_overlap", "overlap",
    "Overlap in time (0 to 1)",
    columns = columns
  )
}
