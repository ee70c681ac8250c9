#' @export
autoplot.duiker_study <- function(object, measures = NULL, target_cv = NULL, target_power = NULL,
                                  ...) {
  titles <- c(
    bias = "Bias", relative_bias = "Relative bias", rmse = "RMSE",
    coverage = "Coverage", width = "Interval width", cv = "Precision (CV)",
    power = if ("power" %in% names(object)) "Power"
  )
  measures <- measures %||% c("relative_bias", "coverage", utils::tail(names(titles), 1))
  check_number(target_power, above = 0, below = 1, allow_null = TRUE)
  for (measure in measures) check_choice(measure, names(titles), arg = "measures")
  check_number(target_cv, above = 0, allow_null = TRUE)
  columns <- c(attr(object, "scenario_columns"), attr(object, "key_columns"))
  varied <- c(Filter(\(name) length(unique(object[[name]])) > 1, columns), columns)[[1]]
  others <- Filter(\(name) length(unique(object[[name]])) > 1, setdiff(columns, varied))
  group <- if (length(others) > 0) key_labels(object[others], ", ") else "all"
  x <- object[[varied]]
  panel <- function(measure) factor(titles[measure], titles[measures])
  data <- do.call(rbind, lapply(measures, function(measure) {
    data.frame(
      x = if (is.list(x)) as.character(x) else x, group = factor(group, unique(group)),
      panel = unname(panel(measure)), most = if (measure %in% c("coverage", "power")) 1 else Inf,
      value = object[[measure]], margin = 2 * object[[paste0(measure, "_mcse")]]
    )
  }))
  targets <- c(bias = 0, relative_bias = 0, cv = target_cv, power = target_power)
  targets <- targets[names(targets) %in% measures]
  ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$value, colour = .data$group)) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$target),
      data.frame(panel = panel(names(targets)), target = targets),
      linetype = "dashed", colour = duiker_colours[["grey"]]
    ) +
    (if (is.numeric(x)) ggplot2::geom_line(na.rm = TRUE)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(
        ymin = .data$value - .data$margin, ymax = pmin(.data$value + .data$margin, .data$most)
      ),
      size = 0.3, na.rm = TRUE
    ) +
    ggplot2::facet_wrap(ggplot2::vars(.data$panel), scales = "free_y") +
    scale_groups(nlevels(data$group), guide = if (length(others) > 0) "legend" else "none") +
    ggplot2::labs(
      x = varied, y = NULL, colour = toString(others),
      caption = paste0(
        "Bars: two Monte Carlo errors.",
        if (any(object$failed > 0)) paste(" Failed in a scenario: up to", max(object$failed))
      )
    ) +
    theme_duiker()
}
