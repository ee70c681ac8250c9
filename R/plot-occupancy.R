#' @export
autoplot.duiker_occupancy <- function(object, type = NULL, ...) {
  type <- check_choice(
    type %||% effects_plot_type(object) %||% "history", c("inclusion", "size", "history")
  )
  plot <- if (type == "history") {
    plot_history(object, ...)
  } else {
    autoplot(estimate_effects(object), type = type, ...)
  }
  plot + ggplot2::labs(title = object$species)
}

plot_history <- function(fit, ...) {
  check_no_dots(...)
  effort <- fit$effort
  worked <- which(effort > 0)
  rank <- order(order(unit_counts(fit), rowSums(effort)))
  states <- c("Detected", "Not detected")
  cells <- data.frame(
    occasion = col(effort)[worked], unit = rank[row(effort)[worked]],
    state = factor(states[2 - worked %in% fit$hits], states)
  )
  ggplot2::ggplot(cells, ggplot2::aes(.data$occasion, .data$unit, fill = .data$state)) +
    ggplot2::geom_tile(width = 1, height = 1) +
    ggplot2::scale_fill_manual(NULL, values = c(duiker_colours[["blue"]], "grey85"), drop = FALSE) +
    ggplot2::scale_x_continuous(breaks = \(ends) unique(round(pretty(ends))), expand = c(0, 0)) +
    ggplot2::scale_y_continuous(expand = c(0, 0)) +
    ggplot2::labs(
      x = sprintf("Occasion (%s each)", count_of(fit$model$occasion, "day")),
      y = capitalise(unit_noun(fit)),
      caption = "Those with the most detections are at the top. Blank: no camera worked."
    ) +
    theme_duiker() +
    ggplot2::theme(panel.grid = ggplot2::element_blank(), legend.position = "bottom")
}
