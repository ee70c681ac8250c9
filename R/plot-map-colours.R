# No colour of either palette is near white, the page, or grey, which marks extrapolation.
map_colours <- function() {
  grDevices::hcl.colors(20, "viridis")[1:19]
}

ratio_colours <- c("#26358C", "#2F7FC1", "#5CC4C0", "#E5D95C", "#F0A030", "#D55E00", "#8F1D14")

# Round `breaks` that span the values, whether they are on a `log` scale, and their `labels`.
colour_range <- function(values, may_be_log = TRUE) {
  usable <- values[is.finite(values)]
  if (length(usable) == 0) usable <- c(0, 1)
  ends <- if (any(usable > 0)) exp(usual_range(log(usable[usable > 0]))) else c(0, 0)
  is_log <- may_be_log && ends[[2]] > 20 * ends[[1]] && all(usable >= 0)
  if (!is_log && any(usable <= 0)) ends <- usual_range(usable)
  # A flat map, or one that is flat but for rounding.
  if (diff(ends) <= 1e-9 * max(abs(ends))) ends <- range(0, 2 * ends, if (all(ends == 0)) 1)
  with_labels(if (is_log) log_breaks(ends) else pretty(ends, 4), is_log, values)
}

# The range without outliers, of which there may be two, or one in fifty, at each end.
usual_range <- function(x) {
  x <- sort(x)
  spared <- min(max(2, length(x) %/% 50), length(x) %/% 5)
  usual <- range(grDevices::boxplot.stats(x, coef = 2)$stats, x[c(1 + spared, length(x) - spared)])
  if (diff(usual) > 1e-9) usual else range(x)
}

# The finest round steps that span `ends` with few breaks.
log_breaks <- function(ends) {
  powers <- seq(floor(log10(ends[[1]])), ceiling(log10(ends[[2]])))
  for (steps in list(c(1, 2, 5), c(1, 3), 1)) {
    breaks <- as.vector(outer(steps, 10^powers))
    breaks <- breaks[breaks >= max(breaks[[1]], breaks[breaks <= ends[[1]]]) &
                       breaks <= min(breaks[breaks >= ends[[2]]], Inf)]
    if (length(breaks) <= 7) {
      return(breaks)
    }
  }
  10^pretty(powers)
}

with_labels <- function(breaks, is_log, values) {
  labels <- format_breaks(breaks)
  last <- length(breaks)
  slack <- 1e-9 * abs(breaks)
  if (any(values < breaks[[1]] - slack[[1]], na.rm = TRUE)) labels[[1]] <- paste("<", labels[[1]])
  if (any(values > breaks[[last]] + slack[[last]], na.rm = TRUE)) {
    labels[[last]] <- paste(">", labels[[last]])
  }
  list(breaks = breaks, labels = labels, log = is_log)
}

# From 0 to 1 along the legend.
colour_position <- function(values, range) {
  along <- if (range$log) log else identity
  ends <- base::range(range$breaks)
  (along(held_within(values, ends)) - along(ends[[1]])) / diff(along(ends))
}

scale_map <- function(name, range, colours = map_colours(), ...) {
  ggplot2::scale_fill_gradientn(
    name,
    colours = colours, limits = base::range(range$breaks), breaks = range$breaks,
    labels = range$labels, transform = if (range$log) "log10" else "identity", oob = held_within,
    na.value = "grey70", aesthetics = c("fill", "colour"), ...
  )
}

# Symmetric in logs about 1, out to a round ratio whose inverse is round too.
scale_ratio <- function(name, ratios) {
  logs <- log(ratios[is.finite(ratios) & ratios > 0])
  reach <- exp(max(abs(usual_range(c(0, logs)))))
  round_ratios <- c(1.25, 2, 5, 10, 20, 50, 10^(2:300))
  top <- min(round_ratios[round_ratios >= reach], 1e300)
  above <- c(if (top > 2) max(round_ratios[round_ratios <= sqrt(top)]), top)
  scale_map(name, with_labels(c(rev(1 / above), 1, above), TRUE, ratios), ratio_colours)
}

# ggplot2 has one legend for all panels. So the cells are shaded from 0 to 1, and each species'
# legend is drawn under its first panel, in place of the axes.
panel_legends <- function(ranges, cells, panels, title) {
  firsts <- lapply(as.list(cells)[panels], \(key) sort(unique(key)))
  if (!is.null(firsts$session)) firsts$session <- firsts$session[[1]]
  legend <- ggplot2::ggproto(
    NULL, ggplot2::Geom,
    required_aes = "range", draw_panel = \(data, ...) legend_grob(ranges[[data$range]])
  )
  room <- grid::unit(26, "pt")
  list(
    ggplot2::layer(
      legend, "identity", data.frame(firsts, range = seq_along(ranges)),
      ggplot2::aes(range = .data$range), "identity", show.legend = FALSE
    ),
    scale_map(NULL, list(breaks = 0:1, log = FALSE), guide = "none"),
    ggplot2::labs(subtitle = title, x = "", y = NULL),
    ggplot2::theme(
      axis.text = ggplot2::element_blank(), panel.grid = ggplot2::element_blank(),
      axis.title.x = ggplot2::element_text(margin = ggplot2::margin(14)),
      panel.spacing.y = room, panel.spacing.x = room / 2
    )
  )
}

legend_grob <- function(range) {
  below <- \(points) grid::unit(-points, "pt")
  at <- 0.08 + 0.84 * colour_position(range$breaks, range)
  # Where labels collide the first are kept, so the ends come first.
  order <- unique(c(1, length(at), seq_along(at)))
  grid::grobTree(
    grid::rasterGrob(
      t(map_colours()), y = below(5), width = grid::unit(0.84, "npc"), height = grid::unit(6, "pt")
    ),
    grid::segmentsGrob(at, below(8), at, below(10)),
    grid::textGrob(
      paste0(" ", range$labels[order], " "), at[order], below(12),
      vjust = 1, check.overlap = TRUE, gp = grid::gpar(fontsize = 8)
    )
  )
}
