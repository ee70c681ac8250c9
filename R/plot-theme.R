# The colour-blind safe palette of Okabe and Ito (2008). Blue is the estimate, grey the data.
duiker_colours <- c(
  blue = "#0072B2", orange = "#E69F00", green = "#009E73", vermilion = "#D55E00",
  sky = "#56B4E9", purple = "#CC79A7", yellow = "#F0E442", grey = "#999999"
)

# Colours for `n` groups. Past the palette's eight, viridis stays readable to everyone.
scale_groups <- function(n, ...) {
  aesthetics <- c("colour", "fill")
  if (n > length(duiker_colours)) {
    return(ggplot2::scale_colour_viridis_d(aesthetics = aesthetics, end = 0.9, ...))
  }
  ggplot2::scale_colour_manual(values = unname(duiker_colours), aesthetics = aesthetics, ...)
}

theme_duiker <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.caption = ggplot2::element_text(colour = "grey35"),
      plot.title.position = "plot",
      strip.text = ggplot2::element_text(face = "bold", hjust = 0)
    )
}

# An estimate's line over its interval. The plot maps `x`, and `colour` and `fill` if it has groups.
geom_estimate_band <- function(grouped = FALSE) {
  blue <- if (!grouped) duiker_colours[["blue"]]
  band <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper)
  list(
    rlang::exec(ggplot2::geom_ribbon, band, colour = NA, alpha = 0.25, !!!c(fill = blue)),
    rlang::exec(ggplot2::geom_line, ggplot2::aes(y = .data$estimate), !!!c(colour = blue))
  )
}

# An estimate's point on its interval, along `x`.
geom_estimate_range <- function() {
  ggplot2::geom_pointrange(
    ggplot2::aes(xmin = .data$lower, xmax = .data$upper), colour = duiker_colours[["blue"]]
  )
}

no_change_line <- function(geom, ...) {
  geom(..., linetype = "dashed", colour = "grey35")
}

species_facets <- function(data, scales = "fixed", ncol = NULL) {
  if (!is.null(data[["species"]])) {
    ggplot2::facet_wrap(
      ggplot2::vars(factor(.data$species, unique(data$species))), ncol = ncol, scales = scales
    )
  }
}
