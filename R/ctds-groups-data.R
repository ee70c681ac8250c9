#' The chance that the nearest animal of a group is in a distance bin
#'
#' For `n` animals placed independently and uniformly within `max_distance` of the camera. With
#' `n = 1` it is the bin's share of the area. Arguments of length one are recycled.
#'
#' @param bin_start,bin_end The edges of the bin, in metres.
#' @param max_distance How far out animals are counted, in metres.
#' @param n The number of animals.
#' @return A vector of probabilities.
#' @export
#' @examples
#' pr_closest(0:12, 1:13, max_distance = 13, n = 3)
pr_closest <- function(bin_start, bin_end, max_distance, n) {
  size <- max(lengths(list(bin_start, bin_end, max_distance, n)))
  sizes <- unique(c(1, size))
  input <- lapply(FUN = rep_len, length.out = size, list(
    from = check_number(bin_start, min = 0, size = sizes),
    to = check_number(bin_end, min = 0, size = sizes),
    radius = check_number(max_distance, above = 0, size = sizes),
    count = check_number(n, min = 1, size = sizes)
  ))
  # Edges made from midpoints can pass the limit by a rounding error.
  if (any(input$from > input$to | input$to > input$radius * (1 + 1e-9))) {
    stop_duiker("Each bin needs {.code bin_start <= bin_end <= max_distance}.", "argument")
  }
  call_core(rs_nearest_between(input))
}

#' Make the data list of the group-adjusted model
#'
#' @param observations A data frame with a row for each record: its `site`, the `distance` to the
#'   nearest animal in metres, and the `count` of animals in view. The `observations` of a
#'   [camera_survey()] will do, also with labelled distances.
#' @param breaks The edges of the distance bins. A bin holds its lower edge, and the last both.
#'   Records outside them are left out, with a message.
#' @param sites Every site surveyed, so that those without records count as zeros. By default, the
#'   sites in `observations`, or its levels if `site` is a factor.
#' @param adjusted Whether availability is that of the nearest of `count` animals
#'   ([pr_closest()]). `FALSE` treats every record as one animal at a random place.
#' @param overrule `"units"` accepts distances that are too near or too far to look like metres.
#' @inheritParams fit_ctds
#' @return A list for the `$sample()` of [ctds_model()], or of cmdstanr. Its `max_distance` is the
#'   counting radius, so the model's `N` is the number of animals within that.
#' @export
#' @examples
#' records <- data.frame(site = c("a", "a", "b"), distance = c(2.1, 6, 3.4), count = c(1, 3, 1))
#' str(ctds_data(records, breaks = c(0, 2.5, 5, 7.5, 10), sites = c("a", "b", "c")))
ctds_data <- function(observations, breaks, sites = NULL, adjusted = TRUE, counting_radius = NULL,
                      rounding = NULL, overrule = NULL) {
  records <- c(check_groups_records(observations), list(unit = observations$site))
  check_breaks(in_unit(breaks, "m"))
  check_flag(adjusted)
  sites <- resolve_groups_sites(sites, observations$site)
  check_overrule(overrule, "units")
  check_metres(records, NULL, overrule)
  in_groups <- adjusted && any(observations$count > 1)
  binned <- distance_bins(records, breaks, NULL, counting_radius, rounding, in_groups)

  breaks <- binned$edges
  bins <- length(breaks) - 1
  bin <- binned$cell
  inside <- bin > 0
  if (!any(inside)) stop_duiker("No record has a distance within {.arg breaks}.", "data")
  if (!all(inside)) inform_duiker("Left out {sum(!inside)} record{?s} outside {.arg breaks}.")
  count <- observations$count[inside]
  sizes <- sort(unique(count))
  shape <- c(length(sites), bins, length(sizes))
  check_groups_size(shape)
  cell <- match(observations$site[inside], sites) +
    shape[[1]] * (bin[inside] - 1 + bins * (match(count, sizes) - 1))
  y <- array(tabulate(cell, prod(shape)), shape)

  from <- rep(breaks[-length(breaks)], each = length(sizes))
  to <- rep(breaks[-1], each = length(sizes))
  available <- pr_closest(from, to, binned$radius, if (adjusted) rep(sizes, bins) else 1)
  list(
    delta = mean(diff(breaks)), n_site = shape[[1]], n_distance_bins = bins, n_gs = shape[[3]],
    gs = sizes, midpts = breaks[-1] - diff(breaks) / 2, max_distance = binned$radius,
    max_int_dist = as.integer(round(max(breaks))), y = y, pi = matrix(available, length(sizes)),
    n_obs = sum_over_bins(y)
  )
}

# Returns the exact distances and the bins, as `distance_cells()` takes them.
check_groups_records <- function(observations, call = caller_env()) {
  check_class(observations, "data.frame", "a data frame", call = call)
  absent <- setdiff(c("site", "distance", "count"), names(observations))
  if (length(absent) > 0) {
    stop_duiker("{.arg observations} has no column{?s} {.field {absent}}.", "data", call = call)
  }
  check_column <- function(column, rule, valid, hint = NULL) {
    rows <- as.character(which(!rep_len(valid %in% TRUE, nrow(observations))))
    if (length(rows) > 0) {
      stop_duiker(c(
        "{.field {column}} in {.arg observations} must be {rule}.",
        x = "It is not in {cli::qty(length(rows))}row{?s} {some(rows)}.",
        i = hint
      ), "data", call = call)
    }
  }
  none <- rep(NA_real_, nrow(observations))
  exact <- in_unit(observations$distance, "m", "distance", call)
  distances <- list(
    distance = if (is.numeric(exact)) exact else none,
    bin_start = observations[["bin_start"]] %||% none, bin_end = observations[["bin_end"]] %||% none
  )
  count <- observations$count
  check_column("site", "given", !is.na(observations$site))
  check_column(
    "distance", "a number, 0 or more",
    distances$distance >= 0 | distances$bin_start < distances$bin_end,
    "Read labels with {.fn camera_survey}, and leave out records that have no distance."
  )
  check_column(
    "count",
    "a whole number, 1 or more",
    if (is.numeric(count)) count >= 1 & count %% 1 == 0 else NA
  )
  distances
}

resolve_groups_sites <- function(sites, recorded, call = caller_env()) {
  sites <- sites %||% levels(recorded) %||% sort(unique(recorded), method = "radix")
  if (!is.atomic(sites) || anyNA(sites) || anyDuplicated(sites)) {
    stop_duiker("{.arg sites} must name each site once, with no NA.", "argument", call = call)
  }
  unknown <- as.character(unique(recorded[!recorded %in% sites]))
  if (length(unknown) > 0) {
    stop_duiker(
      "{.arg sites} lacks {.val {unknown}}, which ha{?s/ve} records.", "data", call = call
    )
  }
  sites
}
