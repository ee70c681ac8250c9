#' Plot a survey
#'
#' The timeline shows when each camera was working, its outages and its records: gaps, stray dates
#' and cameras that stopped early stand out. The map shows the sites and how many records each has.
#'
#' @param object A survey.
#' @param type `"timeline"`; `"map"`, which needs the cameras' coordinates; or `"records"`, each
#'   site's records against its effort. By default the timeline (or the records, where effort has no
#'   dates), with the map beside it if there are coordinates.
#' @param ... Not used.
#' @returns A ggplot.
#' @export
#' @examples
#' deployments <- data.frame(
#'   site = c("Ridge", "Creek"), start = "2024-03-01", end = "2024-04-30",
#'   latitude = c(51.20, 51.23), longitude = c(4.71, 4.77),
#'   Problem1_from = c("2024-03-20", NA), Problem1_to = c("2024-04-02", NA)
#' )
#' observations <- data.frame(site = "Ridge", time = c("2024-03-02 05:40", "2024-04-19 21:15"))
#' survey <- camera_survey(deployments, observations)
#' autoplot(survey)
#' autoplot(survey, "map")
autoplot.duiker_survey <- function(object, type = NULL, ...) {
  check_no_dots(...)
  check_survey(object)
  if (!is.null(type)) {
    type <- check_choice(type, c("timeline", "map", "records"))
    draw <- switch(type, timeline = plot_timeline, map = plot_sites, records = plot_records)
    return(blame_caller(draw(object)))
  }
  plot <- if (has_dates(object)) plot_timeline(object) else plot_records(object)
  if (has_coordinates(object)) with_side_plot(plot, plot_sites(object)) else plot
}

plot_timeline <- function(survey) {
  check_dates(survey, caller_env())
  deployments <- survey$deployments
  sites <- unique(deployments$site[order(deployments$start, deployments$site, method = "radix")])
  site_row <- match(deployments$site, sites)
  row <- \(table) site_row[data.table::chmatch(table$deployment, deployments$deployment)]
  bars <- function(table, state) {
    tibble::tibble(row = row(table), start = table$start, end = table$end, state = state)
  }
  # Daily schedules are too fine to see, so a deployment is one bar with its outages over it.
  spans <- rbind(bars(deployments, "Working"), bars(survey$outages, "Outage"))
  marks <- record_marks(survey, row(survey$observations))
  fills <- c(Working = duiker_colours[["sky"]], Outage = duiker_colours[["orange"]])
  labelled <- seq(1, length(sites), by = ceiling(length(sites) / 30))
  ggplot2::ggplot(mapping = ggplot2::aes(ymin = .data$row - 0.4, ymax = .data$row + 0.4)) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$start, xmax = .data$end, fill = .data$state), spans
    ) +
    ggplot2::geom_linerange(ggplot2::aes(.data$time, colour = "Record"), marks, linewidth = 0.3) +
    ggplot2::scale_fill_manual(values = fills, breaks = names(fills)) +
    ggplot2::scale_colour_manual(values = c(Record = "grey10"), limits = "Record") +
    ggplot2::scale_y_reverse(
      breaks = labelled, labels = short_names(sites[labelled]), expand = c(0.01, 0)
    ) +
    ggplot2::guides(
      x = ggplot2::guide_axis(check.overlap = TRUE), y = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::labs(x = "Date", y = "Site, in order of set-up", fill = NULL, colour = NULL) +
    theme_duiker() +
    ggplot2::theme(
      legend.position = "bottom", legend.location = "plot", legend.justification.bottom = "left",
      panel.grid.major.y = ggplot2::element_blank()
    )
}

# Long names keep both ends, since either may be what tells them apart.
short_names <- function(names) {
  size <- nchar(names)
  ifelse(size > 14, paste0(substr(names, 1, 6), "...", substring(names, size - 4)), names)
}

# No more marks than a screen can tell apart.
record_marks <- function(survey, row) {
  time <- record_instants(survey)
  span <- range(as.numeric(c(survey$deployments$start, survey$deployments$end)))
  column <- round((time - span[[1]]) / max(diff(span), 1) * 1000)
  line <- ceiling(row / max(1, max(row, 1) / 500))
  shown <- !duplicated(line * 2000 + column)
  as_table(list(row = row[shown], time = .POSIXct(time[shown], survey$tz)))
}

plot_sites <- function(survey) {
  columns <- map_columns(survey)
  if (is.null(columns)) {
    stop_duiker(
      "A map needs {.field latitude} and {.field longitude}, or {.field x}, {.field y} and a
       {.arg crs}.", "columns"
    )
  }
  on_grid <- columns[[1]] == "x"
  axes <- if (on_grid) c("x (m)", "y (m)") else c("Longitude (degrees)", "Latitude (degrees)")
  sites <- stats::setNames(survey$deployments[c("site", columns)], c("site", "east", "north"))
  sites <- sites[!is.na(sites$east + sites$north), ]
  sites <- sites[!duplicated(sites$site), ]
  sites$records <- tabulate(data.table::chmatch(survey$observations$site, sites$site), nrow(sites))
  place <- ggplot2::aes(.data$east, .data$north)
  ggplot2::ggplot(mapping = place) +
    ggplot2::geom_point(
      ggplot2::aes(shape = "None"), sites[sites$records == 0, ],
      colour = duiker_colours[["grey"]]
    ) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$records), sites[sites$records > 0, ],
      colour = duiker_colours[["blue"]], alpha = 0.6
    ) +
    ggplot2::scale_shape_manual(
      values = c(None = 4), breaks = if (any(sites$records == 0)) "None"
    ) +
    ggplot2::scale_size(
      breaks = record_breaks, labels = format_breaks, range = c(1, 5),
      guide = ggplot2::guide_legend(order = 1)
    ) +
    (if (on_grid) ggplot2::coord_fixed() else ggplot2::coord_quickmap()) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(x = axes[[1]], y = axes[[2]], size = "Records", shape = NULL) +
    theme_duiker() +
    ggplot2::theme(
      legend.position = "bottom", legend.location = "plot", legend.title.position = "top",
      legend.box.just = "bottom", legend.margin = ggplot2::margin(),
      legend.key.spacing.x = ggplot2::unit(2, "pt")
    )
}

# Up to three whole numbers.
record_breaks <- function(ends) {
  if (!all(is.finite(ends))) {
    return(NULL)
  }
  breaks <- Filter(\(x) x == round(x) && x >= ends[[1]] && x <= ends[[2]], pretty(ends, 3))
  if (length(breaks) < 2) unique(round(ends)) else utils::tail(breaks, 3)
}

plot_records <- function(survey) {
  sites <- summarise_sites(survey, survey_effort(survey))
  sites$effort <- sites[["snapshots"]] %||% sites$days
  unit <- if (is.null(sites[["snapshots"]])) "camera-days" else "snapshots"
  ggplot2::ggplot(sites, ggplot2::aes(.data$effort, .data$records)) +
    ggplot2::geom_point(colour = duiker_colours[["blue"]], alpha = 0.7) +
    ggplot2::scale_x_continuous(labels = format_count, limits = c(0, NA)) +
    ggplot2::labs(x = paste0("Effort of each site (", unit, ")"), y = "Records") +
    theme_duiker()
}

# Draws `side` to the right of the panel, so that the result is still one ggplot.
with_side_plot <- function(plot, side) {
  # Laying out a plot needs a device, and must not open a window or write a file.
  if (grDevices::dev.cur() == 1) {
    grDevices::pdf(NULL)
    on.exit(grDevices::dev.off())
  }
  size <- grid::unit(c(7.5, 9), "cm")
  guide <- ggplot2::guide_custom(ggplot2::ggplotGrob(side), size[1], size[2], position = "right")
  plot + ggplot2::guides(custom = guide) + ggplot2::theme(legend.justification.right = "top")
}
