#' Map a community's overlaps
#'
#' `overlap_mds()` places species so that those which overlap most lie closest, by classical
#' multidimensional scaling of one minus their overlap. `as.matrix()` gives the overlaps of all
#' pairs as a symmetric matrix.
#'
#' @param overlaps,x A result of [estimate_overlap()].
#' @param type `"time"`, `"space"`, `"space_time"` or `"sites"`. It can be left out if there is only
#'   one, or if the fits have no maps, when it is `"time"`.
#' @param dimensions The number of axes.
#' @param ... Not used.
#' @return A tibble of `species` and their positions `axis_1`, `axis_2` and so on, which
#'   [autoplot()] draws, and whether each is `mostly_prior`. `attr(x, "share")` is the share of
#'   variation on each axis: its eigenvalue over the sum of the positive ones.
#' @export
#' @examples
#' peaks <- c(badger = 23, fox = 2, hare = 5, deer = 7, squirrel = 11)
#' fits <- lapply(peaks, \(peak) fit_activity(rnorm(100, peak, 3) %% 24, unit = "hours"))
#' overlaps <- estimate_overlap(fits)
#' as.matrix(overlaps)
#' overlap_mds(overlaps, "time")
#' autoplot(overlap_mds(overlaps, "time"))
overlap_mds <- function(overlaps, type = NULL, dimensions = 2) {
  type <- overlap_type(overlaps, type)
  check_number(dimensions, 1, 100, whole = TRUE)
  overlap <- overlap_matrix(overlaps, type)
  if (anyNA(overlap)) {
    stop_duiker("Scaling needs every pair of species, and {.arg overlaps} lacks some.", "argument")
  }
  scaled <- call_core(rs_principal_axes(list(overlaps = overlap)))
  axes <- stats::setNames(
    pmin(seq_len(dimensions), nrow(overlap)), paste0("axis_", seq_len(dimensions))
  )
  positions <- lapply(axes, \(axis) scaled$places[, axis])
  tibble::new_tibble(
    c(
      list(species = rownames(overlap)), positions,
      list(mostly_prior = rownames(overlap) %in% attr(overlaps, "thin")[[type]])
    ),
    class = "duiker_mds", type = type,
    share = stats::setNames(scaled$shares[axes], names(axes))
  )
}

#' @rdname overlap_mds
#' @export
as.matrix.duiker_overlap <- function(x, type = NULL, ...) {
  overlap_matrix(x, overlap_type(x, type))
}

overlap_type <- function(overlaps, type, arg = caller_arg(overlaps), call = caller_env()) {
  needed <- c("species_1", "species_2", "type", "estimate")
  if (!is.data.frame(overlaps) || !all(needed %in% names(overlaps)) || nrow(overlaps) == 0) {
    stop_argument(overlaps, "a result of `estimate_overlap()`", arg, call)
  }
  types <- unique(as.character(overlaps$type))
  usual <- if (length(types) == 1) types else if (setequal(types, c("time", "sites"))) "time"
  type <- check_choice(type %||% usual, types, "type", call)
  if (anyDuplicated(overlaps[overlaps$type == type, c("species_1", "species_2")])) {
    stop_duiker(c(
      "{.arg {arg}} has more than one row for a pair of species.",
      i = "Keep the rows of one group."
    ), "argument", call = call)
  }
  type
}

overlap_matrix <- function(overlaps, type) {
  rows <- overlaps[overlaps$type == type, ]
  pairs <- cbind(as.character(rows$species_1), as.character(rows$species_2))
  species <- unique(as.vector(t(pairs)))
  overlap <- matrix(NA_real_, length(species), length(species), dimnames = list(species, species))
  overlap[rbind(pairs, pairs[, 2:1])] <- rows$estimate
  diag(overlap) <- 1
  overlap
}

overlap_words <- c(
  time = "time", space = "space", space_time = "space and time", sites = "the use of sites"
)

percent_share <- function(mds) {
  paste0(round(100 * attr(mds, "share")), "%")
}

#' @export
print.duiker_mds <- function(x, ...) {
  if (!is.null(attr(x, "share"))) {
    cat("Species by their overlap in ", overlap_words[[attr(x, "type")]], "\n", sep = "")
    cat("Share of variation on each axis: ", toString(percent_share(x)), "\n", sep = "")
  }
  NextMethod()
}

#' @export
autoplot.duiker_mds <- function(object, ...) {
  points <- data.frame(species = object$species, x = object$axis_1, y = object[["axis_2"]] %||% 0)
  is_prior <- object[["mostly_prior"]] %||% FALSE
  points$species <- paste0(points$species, ifelse(is_prior, "?", ""))
  points$shape <- ifelse(is_prior, 1, 19)
  reach <- max(abs(c(points$x, points$y)), 0.05)
  points$label_y <- spread_labels(points, reach)
  room <- reach * pmax(0.3, 0.022 * nchar(points$species))
  axes <- sprintf("Axis %d (%s of variation)", 1:2, c(percent_share(object), "0%")[1:2])
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$x, yend = .data$label_y), colour = "grey75") +
    ggplot2::geom_point(
      ggplot2::aes(shape = I(.data$shape)), colour = duiker_colours[["blue"]], size = 2.5
    ) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$label_y, label = .data$species), size = 3.3, vjust = -0.2
    ) +
    ggplot2::expand_limits(
      x = c(points$x - room, points$x + room),
      y = c(-0.5, 0.5) * reach
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.08)) +
    ggplot2::coord_equal(clip = "off") +
    ggplot2::labs(
      x = axes[[1]], y = axes[[2]],
      title = paste("Overlap in", overlap_words[[attr(object, "type")]]),
      caption = paste0(
        "The distance between two species is about one minus their overlap.",
        if (any(is_prior)) "\nOpen circles with ?: mostly prior, so the place says little."
      )
    ) +
    theme_duiker()
}

# Heights for labels: above their points, and raised further until they clear those below.
spread_labels <- function(points, reach) {
  heights <- points$y + 0.03 * reach
  half_width <- 0.018 * reach * nchar(points$species)
  placed <- integer()
  for (i in order(points$y)) {
    beside <- placed[abs(points$x[placed] - points$x[[i]]) < half_width[placed] + half_width[[i]]]
    heights[[i]] <- max(heights[[i]], heights[beside] + 0.08 * reach)
    placed <- c(placed, i)
  }
  heights
}
