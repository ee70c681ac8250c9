#' Plot a random encounter fit
#'
#' @param object A fit from [fit_rem()].
#' @param type `"detection"` and `"angle"` draw the two detection functions over the records, which
#'   they should follow. `"speed"` draws the records' speeds and their harmonic mean, and
#'   `"density"` the posterior of density.
#' @param ... Not used.
#' @return A ggplot.
#' @export
#' @examples
#' fit <- fit_rem(simulate_rem(seed = 1), seed = 1)
#' autoplot(fit)
#' autoplot(fit, "speed")
autoplot.duiker_rem <- function(object, type = c("detection", "angle", "speed", "density"), ...) {
  check_no_dots(...)
  fits <- species_fits(object)
  if (missing(type) && any(vapply(fits, \(own) is.null(own$zone$radius), NA))) type <- "density"
  call <- rlang::current_env()
  function_of <- function(name) {
    fits <- lapply(fits, zone_fit, name, call)
    if (length(fits) > 1) {
      autoplot(by_species(fits, estimate_detection))
    } else {
      plot_ctds_detection(fits[[1]])
    }
  }
  switch(check_choice(type),
    detection = function_of("radius"),
    angle = function_of("angle") + ggplot2::labs(x = "Angle from the centre line (degrees)"),
    speed = plot_speeds(fits),
    density = autoplot.duiker_ctds(object, "density")
  )
}

plot_speeds <- function(fits, call = caller_env()) {
  speeds <- Filter(length, lapply(fits, `[[`, "speeds"))
  if (length(speeds) == 0) {
    stop_duiker("{.arg speed} was given to this fit, so it has no speeds.", "argument", call = call)
  }
  records <- data.frame(species = rep(names(speeds), lengths(speeds)), speed = unlist(speeds))
  means <- by_species(fits[names(speeds)], estimate_speed)
  means <- as.data.frame(means[means$quantity == "speed", ])
  blue <- duiker_colours[["blue"]]
  ggplot2::ggplot(records) +
    ggplot2::geom_histogram(
      ggplot2::aes(.data$speed), bins = 25, fill = "grey85", colour = "white"
    ) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper, ymin = -Inf, ymax = Inf), means,
      fill = blue, alpha = 0.25
    ) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$estimate), means, colour = blue) +
    (if (length(fits) > 1) ggplot2::facet_wrap(ggplot2::vars(.data$species), scales = "free_y")) +
    ggplot2::scale_x_log10(labels = format_breaks) +
    ggplot2::labs(
      x = "Speed (m/s, log scale)",
      y = "Records",
      caption = "Line: the mean speed and its 90% interval. Fast animals are met more often."
    ) +
    theme_duiker()
}
