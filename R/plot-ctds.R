# Plots that both distance models draw.

# `curve` is an estimate by `distance`. `bins` has `from`, `to` and the share `detected`.
plot_detection <- function(curve, bins = NULL, group = NULL, interval = "90% interval") {
  curve$group <- group
  bars <- if (!is.null(bins)) {
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$from, xmax = .data$to, ymin = 0, ymax = .data$detected), bins,
      fill = "grey85", colour = "white", inherit.aes = FALSE, na.rm = TRUE
    )
  }
  groups <- if (!is.null(group)) {
    list(
      ggplot2::aes(colour = .data$group, fill = .data$group),
      scale_groups(length(unique(group)), name = NULL)
    )
  }
  ggplot2::ggplot(curve, ggplot2::aes(.data$distance)) +
    bars +
    groups +
    geom_estimate_band(grouped = !is.null(group)) +
    ggplot2::expand_limits(y = 0:1) +
    ggplot2::labs(
      x = "Distance (m)", y = "Probability of detection",
      caption = paste0(
        "Line: median and ", interval, ".",
        if (!is.null(bins)) "\nBars: records, as a share of those expected if none were missed."
      )
    ) +
    theme_duiker()
}

# `available` is counts x bins.
availability_rows <- function(available, counts, midpoints, species = NULL) {
  data <- data.frame(
    count = counts, distance = rep(midpoints, each = length(counts)),
    chance = as.vector(available)
  )
  data$species <- species
  data
}

plot_availability <- function(data) {
  data$count <- factor(data$count)
  ggplot2::ggplot(data, ggplot2::aes(.data$distance, .data$chance, colour = .data$count)) +
    ggplot2::geom_line() +
    ggplot2::geom_point(size = 1) +
    (if (!is.null(data$species)) ggplot2::facet_wrap(ggplot2::vars(.data$species))) +
    ggplot2::scale_colour_viridis_d(end = 0.9) +
    ggplot2::labs(
      x = "Distance (m)", y = "Chance that the nearest is in the bin",
      colour = "Animals\nin view"
    ) +
    theme_duiker()
}

plot_posterior <- function(draws, label) {
  summary <- describe_draws(as.matrix(draws), 0.9)
  ggplot2::ggplot(data.frame(draw = as.vector(draws)), ggplot2::aes(.data$draw)) +
    ggplot2::geom_density(n = 4096, colour = NA, fill = duiker_colours[["blue"]], alpha = 0.25) +
    ggplot2::geom_pointrange(
      ggplot2::aes(.data$estimate, 0, xmin = .data$lower, xmax = .data$upper),
      data.frame(summary),
      colour = duiker_colours[["blue"]]
    ) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    # A few extreme draws would leave the rest a sliver.
    ggplot2::coord_cartesian(xlim = stats::quantile(draws, c(0, 0.995))) +
    ggplot2::labs(x = label, y = "Posterior density", caption = "Median and 90% interval") +
    theme_duiker()
}
