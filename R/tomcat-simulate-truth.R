# The species' `per_day`, `density`, `detection` and `activity`, with a value for each one.
true_community <- function(species, per_day, density, detection, activity, overlap, cells,
                           call = caller_env()) {
  density <- effect_matrix(density, call = call)
  detection <- effect_matrix(detection, call = call)
  covariates <- c(colnames(density), colnames(detection))
  if (anyDuplicated(c(covariates, "site"))) {
    stop_duiker(
      "Each covariate needs a name of its own, other than {.val site}.", "argument", call = call
    )
  }
  curves <- lapply(if (is.list(activity)) activity else list(activity), curve_by_minute, call)
  truth <- list(
    per_day = cbind(per_day), density = density, detection = detection,
    activity = do.call(rbind, curves)
  )
  if (!is.null(overlap)) {
    truth <- with_overlap(truth, check_true_overlap(overlap, call), cells, call)
  }
  species <- simulated_species(species, truth, call)
  truth <- with_species_rows(truth, species)
  truth$per_day <- stats::setNames(truth$per_day[, 1], species)
  truth$activity <- t(truth$activity)
  truth
}

curve_by_minute <- function(pattern, call) {
  hours <- interval_hours(1440)
  curve <- if (is.function(pattern)) pattern(hours) else pattern
  if (!is.numeric(curve) || !all(is.finite(curve) & curve >= 0) || sum(curve) == 0) {
    stop_argument(curve, "levels that are finite, not negative and not all zero", "activity", call)
  }
  curve <- curve[ceiling(hours / 24 * length(curve))]
  unname(curve / mean(curve))
}

check_true_overlap <- function(overlap, call) {
  check_number(overlap, min = 0.01, max = 1, size = 1:2, call = call)
  types <- rlang::names2(overlap)
  spatial <- c("space", "space_time")
  if (!all(types %in% c("time", spatial)) || anyDuplicated(types) || all(spatial %in% types)) {
    stop_argument(overlap, "named `time`, and/or one of `space` and `space_time`", "overlap", call)
  }
  overlap <- as.list(overlap)
  if (!is.null(overlap[["space_time"]])) {
    overlap$time <- overlap[["time"]] %||% ((1 + overlap$space_time) / 2)
    if (overlap$time < overlap$space_time) {
      stop_duiker("Overlap in space and time cannot be more than in time.", "argument", call = call)
    }
  }
  overlap
}

with_overlap <- function(truth, overlap, cells, call) {
  both <- \(x) x[rep_len(seq_len(nrow(x)), max(2, nrow(x))), , drop = FALSE]
  if (!is.null(overlap[["time"]])) {
    by_day <- ifelse(abs(interval_hours(1440) - 12) < 6, 1, -1)
    truth$activity <- 1 + (1 - overlap$time) * unname(rbind(by_day, -by_day))
  }
  if (identical(names(overlap), "time")) {
    return(truth)
  }
  if (ncol(truth$density) == 0) {
    stop_duiker("Overlap in space needs a covariate in {.arg density}.", "argument", call = call)
  }
  gap <- if (is.null(overlap[["space"]])) {
    solve_effect_gap(overlap, cells)
  } else {
    -2 * stats::qnorm(overlap[["space"]] / 2)
  }
  truth$density <- 0 * both(truth$density[1, , drop = FALSE])
  rownames(truth$density) <- NULL
  truth$density[, 1] <- c(gap, -gap) / 2
  truth
}

# The difference between two species' effects that gives their overlap in space and time.
solve_effect_gap <- function(overlap, cells) {
  x <- normal_quantiles(cells)
  excess <- function(gap) {
    map <- exp(gap * x / 2) / sum(exp(gap * x / 2))
    # The second species' map and curve mirror the first's, so day and night add the same.
    sum(pmin((2 - overlap$time) * map, overlap$time * rev(map))) - overlap$space_time
  }
  if (excess(0) < 1e-12) 0 else stats::uniroot(excess, c(0, 40), tol = 1e-10)$root
}

# Each pair's coefficients, for curves by minute and species, and effects by species and column.
true_overlap <- function(activity, density, cells) {
  species <- colnames(activity)
  if (length(species) < 2) {
    return(NULL)
  }
  mapped <- if (ncol(density) > 0) seq_along(species)
  shares <- \(i) list(curves = activity[, i, drop = FALSE] / 1440)
  map <- function(i) {
    draws <- list(list(draws = 1, weights = density[i, ]))
    list(landscape = 1, intercept = 0, draws = draws, seed = 0)
  }
  term <- list(
    kind = "columns", name = "", labels = character(),
    columns = core_columns(as.data.frame(cells), 0, 1)
  )
  result <- call_core(rs_overlap(list(
    species = lapply(seq_along(species), shares),
    maps = lapply(mapped, map), strata = nrow(cells),
    habitats = lapply(mapped, \(i) list(species = i, records = Inf, sites = 1, site_sd = 0)),
    landscapes = list(list(terms = list(term), rows = seq_len(nrow(cells)))),
    level = 0.9, cores = 1
  )))
  tibble::new_tibble(c(overlap_keys(species, mapped), list(overlap = as.vector(result$draws))))
}
