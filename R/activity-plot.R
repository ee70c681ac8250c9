#' @export
autoplot.duiker_activity_fit <- function(object, ...) {
  curve <- estimate_activity(object, ...)
  if (length(key_names(curve)) > 1) {
    return(autoplot(curve) + ggplot2::labs(title = object$species))
  }
  pooled <- pool_activity(activity_tally(object$activity, activity_steps(object)))
  rates <- data.frame(
    hour = interval_hours(length(pooled$counts)), rate = pooled$counts / pooled$exposure
  )[pooled$exposure > 0.1 * max(pooled$exposure), ]
  autoplot(curve) +
    ggplot2::geom_point(
      ggplot2::aes(.data$hour, .data$rate / mean(.data$rate)), rates,
      inherit.aes = FALSE, colour = "grey30", size = 1
    ) +
    ggplot2::labs(title = object$species, subtitle = "Points: records per hour of camera work")
}

#' @export
autoplot.duiker_activity <- function(object, ...) {
  day <- attr(object, "day")
  keys <- setdiff(key_names(object), "hour")
  within <- setdiff(keys, "species")
  curve <- curves_around_the_clock(object, keys, day$intervals)
  labels <- row_labels(curve, within)
  curve$group <- factor(labels, unique(labels))
  is_grouped <- length(within) > 0
  mapping <- ggplot2::aes(.data$hour, group = .data$run)
  ggplot2::ggplot(curve, mapping) +
    day_axis(day, paste0("Band: ", interval_name(object), ".")) +
    species_facets(curve, ncol = 3) +
    geom_estimate_band(is_grouped) +
    ggplot2::labs(y = attr(object, "label")) +
    if (is_grouped) {
      list(
        ggplot2::aes(colour = .data$group, fill = .data$group),
        scale_groups(nlevels(curve$group), name = toString(within))
      )
    }
}

#' @export
autoplot.duiker_diel <- function(object, ...) {
  labels <- row_labels(object, setdiff(key_names(object), "period"))
  shares <- data.frame(
    object[c("estimate", "lower", "upper")], group = factor(labels, rev(unique(labels))),
    period = factor(object$period, diel_periods, c("Day", "Twilight", "Night"))
  )
  ggplot2::ggplot(shares, ggplot2::aes(.data$estimate, .data$group)) +
    geom_estimate_range() +
    ggplot2::facet_wrap(ggplot2::vars(.data$period)) +
    ggplot2::scale_x_continuous(limits = 0:1, breaks = 0:2 / 2) +
    ggplot2::labs(
      x = attr(object, "label"), y = NULL, caption = paste("Estimate and", interval_name(object))
    ) +
    theme_duiker() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.5, "lines"))
}

# `around_the_clock()` for each value of the `keys`, with runs that tell the curves apart.
curves_around_the_clock <- function(estimate, keys, intervals) {
  labels <- row_labels(estimate, keys, "\r")
  curves <- unname(split(as.data.frame(estimate), match(labels, labels)))
  curves <- lapply(curves, around_the_clock, intervals)
  own_runs <- \(curve, i) replace(curve, "run", list(paste(i, curve$run)))
  do.call(rbind, Map(own_runs, curves, seq_along(curves)))
}

# A curve's rows, repeated across midnight so that its line reaches both edges of the plot. `run`
# numbers the stretches between hours in which no camera worked.
around_the_clock <- function(curve, intervals) {
  curve <- as.data.frame(curve)[order(curve$hour), , drop = FALSE]
  width <- 24 / intervals
  moved <- \(hours) replace(curve, "hour", list(curve$hour + hours))
  curve <- rbind(moved(-24), curve, moved(24))
  curve <- curve[curve$hour > -width & curve$hour < 24 + width, , drop = FALSE]
  curve$run <- cumsum(c(0, diff(curve$hour) > 1.5 * width))
  curve
}

# The hours of the day with the night shaded. `day` has a fit's `time` and `daylight`.
day_axis <- function(day, caption) {
  daylight <- day$daylight %||% c(sunrise = 6, length = 12)
  dawns <- daylight[["sunrise"]] + 24 * (-1:2)
  nights <- data.frame(start = dawns + daylight[["length"]] - 24, end = dawns)
  shading <- if (is.null(day$daylight)) {
    "18:00 to 06:00 (sun times need coordinates and a time zone)"
  } else if (day$time == "solar") {
    "night"
  } else {
    "mean sunset to mean sunrise"
  }
  labels <- sprintf("%02d:00", seq(0, 24, 6))
  if (day$time == "solar") labels <- c("Midnight", "Sunrise", "Noon", "Sunset", "Midnight")
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$start, xmax = .data$end, ymin = -Inf, ymax = Inf), nights,
      inherit.aes = FALSE, fill = "#1B2A49", alpha = 0.09
    ),
    ggplot2::scale_x_continuous(breaks = seq(0, 24, 6), labels = labels, expand = c(0, 0)),
    ggplot2::scale_y_continuous(limits = c(0, NA), expand = ggplot2::expansion(c(0, 0.05))),
    ggplot2::coord_cartesian(xlim = c(0, 24)),
    ggplot2::labs(
      x = if (day$time == "solar") "Solar time" else "Time of day",
      caption = paste0(caption, "\nShaded: ", shading, ".")
    ),
    theme_duiker(),
    ggplot2::theme(
      plot.margin = ggplot2::margin(6, 22, 6, 6), panel.spacing.x = ggplot2::unit(3, "lines")
    )
  )
}
