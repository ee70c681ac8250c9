#' Plot the overlap of two species
#'
#' In time, draws both activity curves with the area that they share shaded. In space, maps the
#' first species' share of each place over the second's.
#'
#' @param fits A named list of two fits, such as `fits[c("fox", "hare")]`.
#' @param type `"time"` or `"space"`.
#' @param newdata For space, the places to map: a data frame with coordinates, an sf object or a
#'   SpatRaster. `NULL` means the surveyed sites. Extrapolated places are grey.
#' @inheritParams plot_map
#' @inheritParams fit-arguments
#' @return A ggplot.
#' @export
#' @examples
#' survey <- simulate_tomcat(overlap = c(time = 0.5, space = 0.6), seed = 1)
#' fits <- fit_community(survey, density = ~ x1 + x2, seed = 1)
#' plot_overlap(fits)
#' plot_overlap(fits, "space", attr(survey, "truth")$grid)
plot_overlap <- function(fits, type = c("time", "space"), newdata = NULL, coordinates = NULL,
                         level = 0.9) {
  fits <- check_overlap_fits(fits)
  type <- check_choice(type)
  if (length(fits) != 2) {
    stop_duiker(c(
      "{.arg fits} must hold two fits, not {length(fits)}.",
      i = "Choose a pair by name, or draw all pairs with {.code autoplot(estimate_overlap(fits))}."
    ), "argument")
  }
  if (type == "space" && length(suppressMessages(mapped_fits(fits, NULL))) < 2) {
    stop_duiker("A map needs both fits to have covariates in {.arg density}.", "argument")
  }
  overlap <- estimate_overlap(fits, if (type == "space") newdata, level = level, types = type)
  plot <- switch(type,
    time = plot_curve_pair(fits, level),
    space = plot_map_pair(fits, newdata, coordinates)
  )
  # A map can be much narrower than the page, and its title starts at its left edge.
  plot + ggplot2::labs(title = sprintf(
    "Overlap in %s: %.2f%s(%s %.2f to %.2f)%s", type, overlap$estimate,
    if (type == "space") "\n" else " ", interval_name(overlap), overlap$lower, overlap$upper,
    if (overlap$mostly_prior) ", mostly prior" else ""
  ))
}

plot_curve_pair <- function(fits, level) {
  estimates <- lapply(fits, estimate_activity, level = level)
  days <- lapply(estimates, attr, "day")
  curves <- Map(\(curve, day) around_the_clock(curve, day$intervals), estimates, days)
  hour <- seq(0, 24, by = 0.05)
  height <- function(curve) {
    along <- \(y) stats::approx(curve$hour, y, hour)$y
    replace(along(curve$estimate), along(curve$run) %% 1 > 1e-9, NA)
  }
  shared <- data.frame(hour, height = do.call(pmin, unname(lapply(curves, height))))
  lines <- do.call(rbind, unname(curves))
  lines$species <- factor(rep(names(fits), vapply(curves, nrow, 1)), names(fits))
  mapping <- ggplot2::aes(
    .data$hour,
    colour = .data$species, fill = .data$species, group = interaction(.data$species, .data$run)
  )
  ggplot2::ggplot(lines, mapping) +
    day_axis(
      days[[1]], paste0("Dark grey: the overlap. Bands: ", interval_name(estimates[[1]]), "s.")
    ) +
    ggplot2::geom_ribbon(
      ggplot2::aes(.data$hour, ymin = 0, ymax = .data$height), shared,
      inherit.aes = FALSE, fill = "grey45", alpha = 0.5, na.rm = TRUE
    ) +
    geom_estimate_band(grouped = TRUE) +
    scale_groups(2, name = NULL) +
    ggplot2::labs(y = attr(estimates[[1]], "label")) +
    ggplot2::theme(legend.position = "top")
}

plot_map_pair <- function(fits, newdata, coordinates, call = caller_env()) {
  maps <- suppressMessages(lapply(fits, stats::predict, newdata))
  values <- \(column) lapply(maps, \(map) as.vector(map[[column]][]))
  density <- values("estimate")
  shown <- do.call(`+`, unname(values("extrapolated"))) %in% 0
  shares <- lapply(density, \(x) x / sum(x[shown]))
  cells <- mapped_cells(maps[[1]])
  cells$shade <- replace(shares[[1]] / shares[[2]], !shown, NA)[!is.na(density[[1]])]
  ggplot2::ggplot() +
    map_layer(cells, coordinates, call) +
    scale_ratio("Ratio of\nshares", cells$shade) +
    ggplot2::labs(
      subtitle = paste(
        wrap_text(paste0(c("Orange", "Blue"), ": more of ", names(fits), "."), 45), collapse = "\n"
      ),
      caption = if (anyNA(cells$shade)) "Grey: unlike any surveyed site."
    ) +
    theme_duiker()
}

#' @export
autoplot.duiker_overlap <- function(object, ...) {
  species <- unique(c(object$species_1, object$species_2))
  group <- row_labels(object, setdiff(key_names(object), c("species_1", "species_2", "type")))
  panel <- paste0("In ", overlap_words[object$type], ifelse(nzchar(group), "\n", ""), group)
  pairs <- data.frame(
    column = factor(object$species_1, species), row = factor(object$species_2, rev(species)),
    panel = factor(panel, unique(panel)), estimate = object$estimate,
    label = paste0(sprintf("%.2f", object$estimate), ifelse(object$mostly_prior, "?", ""))
  )
  panels <- nlevels(pairs$panel)
  across <- if (length(species) > 3) ceiling(sqrt(panels)) else min(4, panels)
  columns <- (length(species) - 1) * across
  # Among many species, numbers label the columns, and hundredths fill the tiles.
  is_large <- columns > 10
  if (is_large) {
    pairs$label <- paste0(round(100 * object$estimate), ifelse(object$mostly_prior, "?", ""))
  }
  number <- \(names) match(names, species)
  named <- \(names) wrap_text(names, if (is_large) 45 else 22)
  ggplot2::ggplot(pairs, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(
      ggplot2::aes(fill = ifelse(object$mostly_prior, NA, .data$estimate)), colour = "white"
    ) +
    ggplot2::geom_text(
      ggplot2::aes(
        label = .data$label,
        colour = I(ifelse(.data$estimate > 0.65 & !object$mostly_prior, "white", "black"))
      ),
      size = min(3.5, 50 / columns)
    ) +
    ggplot2::facet_wrap(ggplot2::vars(.data$panel), ncol = across) +
    ggplot2::scale_fill_gradient(
      "Overlap", low = "#F7F7F2", high = duiker_colours[["blue"]], limits = 0:1, guide = "none",
      na.value = "grey82"
    ) +
    ggplot2::scale_x_discrete(labels = if (is_large) number else named) +
    ggplot2::scale_y_discrete(
      limits = rev(if (is_large) species else species[-1]),
      labels = if (is_large) \(names) paste0(named(names), "  ", number(names)) else named
    ) +
    ggplot2::labs(x = NULL, y = NULL, caption = paste(
      if (is_large) "Overlap, in hundredths." else "Overlap, from 0 to 1.",
      if (any(object$mostly_prior)) "Grey with ?: mostly prior."
    )) +
    theme_duiker() +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(), strip.clip = "off",
      axis.text.x = if (!is_large) ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5)
    )
}
