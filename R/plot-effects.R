#' @export
autoplot.duiker_effects <- function(object, type = c("inclusion", "size"), most = 12, ...) {
  type <- check_choice(type)
  check_number(most, min = 1, whole = TRUE)
  if (nrow(object) == 0) stop_no_effects()
  effects <- cbind(as.data.frame(object), split_buffers(object$term))
  buffers <- unique(effects[c("variable", "radius")])
  by_buffer <- type == "inclusion" && anyDuplicated(buffers$variable) > 0
  name <- with_part(if (by_buffer) effects$variable else effects$term, effects$part)
  effects$name <- shown_effects(name, effects, most)
  selects <- any(effects$inclusion < 1)
  effects <- effects[!is.na(effects$name), ]
  plot <- if (type == "size") {
    plot_effect_sizes(effects, interval_name(object))
  } else if (by_buffer) {
    plot_inclusion_by_buffer(effects)
  } else {
    plot_inclusion(effects)
  }
  variables <- length(unique(name))
  shown <- if (variables > most) {
    sprintf(if (selects) "The %d likeliest of %d terms" else "%d of %d terms", most, variables)
  }
  plot + ggplot2::labs(subtitle = shown) +
    theme_duiker() +
    ggplot2::theme(legend.position = "bottom")
}

stop_no_effects <- function(call = caller_env()) {
  stop_duiker("The fit has no covariates, so no effects to draw.", "argument", call = call)
}

with_part <- function(name, part) {
  ifelse(part %in% c("density", "occupancy"), name, paste0(name, " (", part, ")"))
}

# A factor of the `most` names that come first when sorted by `...`, in their given order. Others
# are NA.
first_names <- function(name, most, ...) {
  factor(name, intersect(name, utils::head(unique(name[order(...)]), most)))
}

# The likeliest come first. Where that ties, as when every term is kept, a factor of many levels
# must not crowd out the covariates, and its levels stay in their order.
shown_effects <- function(name, effects, most) {
  factor <- paste(effects$part, effects$reference)
  levels <- stats::ave(match(name, name), factor, FUN = \(x) length(unique(x)))
  is_crowd <- !is.na(effects$reference) & effects$reference != "FALSE" & levels > 3
  sureness <- pmax(abs(effects$positive - effects$negative), effects$curved)
  shown <- first_names(name, most, -effects$inclusion, is_crowd, -sureness * !is_crowd)
  stats::reorder(shown, -effects$inclusion, min)
}

# A bar above zero for a positive effect, and one below for a negative.
signed_inclusion <- function(effects, position) {
  bars <- rbind(
    cbind(effects, sign = "Positive effect", probability = effects$positive),
    cbind(effects, sign = "Negative effect", probability = -effects$negative)
  )
  colours <- stats::setNames(duiker_colours[c("vermilion", "blue")], unique(bars$sign))
  ggplot2::ggplot(bars, ggplot2::aes(.data[[position]], .data$probability, fill = .data$sign)) +
    ggplot2::geom_col(width = 0.7) +
    no_change_line(ggplot2::geom_hline, yintercept = 0) +
    bend_marks(effects, ggplot2::aes(.data[[position]], .data$curved, shape = "Curved"), 0.05) +
    ggplot2::scale_y_continuous("Posterior probability", labels = abs, limits = c(-1, 1)) +
    ggplot2::scale_fill_manual(NULL, values = colours)
}

# A hump has no sign, so bends have marks of their own.
bend_marks <- function(effects, mapping, least) {
  bent <- effects[effects$curved >= least, ]
  if (nrow(bent) > 0) {
    list(
      ggplot2::geom_point(mapping, bent, inherit.aes = FALSE, size = 2), ggplot2::labs(shape = NULL)
    )
  }
}

plot_inclusion <- function(effects) {
  signed_inclusion(effects, "name") +
    ggplot2::scale_x_discrete(NULL, limits = rev) +
    ggplot2::coord_flip() +
    species_facets(effects)
}

plot_inclusion_by_buffer <- function(effects) {
  radii <- sort(unique(effects$radius), na.last = TRUE)
  labels <- ifelse(is.na(radii), "none", vapply(radii, format_count, ""))
  effects$buffer <- factor(match(effects$radius, radii), labels = labels)
  wrap <- ggplot2::label_wrap_gen(22)
  facets <- if (is.null(effects$species)) {
    ggplot2::facet_wrap(ggplot2::vars(.data$name), labeller = wrap)
  } else {
    ggplot2::facet_grid(ggplot2::vars(.data$species), ggplot2::vars(.data$name), labeller = wrap)
  }
  signed_inclusion(effects, "buffer") +
    ggplot2::scale_x_discrete(
      "Buffer radius",
      guide = ggplot2::guide_axis(angle = 90, check.overlap = TRUE)
    ) +
    facets
}

plot_effect_sizes <- function(effects, interval) {
  ggplot2::ggplot(effects, ggplot2::aes(.data$estimate, .data$name)) +
    no_change_line(ggplot2::geom_vline, xintercept = 0) +
    geom_estimate_range() +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    ggplot2::labs(
      x = "Effect per standard deviation, or against a factor's first level",
      caption = paste("Estimate and", interval)
    ) +
    species_facets(effects)
}

# NULL if the fit has no effects to draw.
effects_plot_type <- function(fit) {
  if (selects_terms(fit)) "inclusion" else if (has_effects(fit)) "size"
}

#' @export
autoplot.duiker_tomcat <- function(object, type = NULL, ...) {
  type <- type %||% effects_plot_type(object) %||% "activity"
  if (check_choice(type, c("inclusion", "size", "activity")) == "activity") {
    return(autoplot.duiker_activity_fit(object, ...))
  }
  autoplot(estimate_effects(object), type = type, ...) + ggplot2::labs(title = object$species)
}

#' @export
autoplot.duiker_community <- function(object, most = 14, ...) {
  check_no_dots(...)
  if (!has_effects(object[[1]])) stop_no_effects()
  plot_community_effects(unclass(object), check_number(most, min = 1, whole = TRUE))
}

plot_community_effects <- function(fits, most = 14) {
  effects <- do.call(
    rbind,
    Map(\(fit, species) cbind(variable_effects(fit), species), fits, names(fits))
  )
  # The prior alone gives both signs a fair chance, which this difference cancels.
  effects$signed <- effects$positive - effects$negative
  name <- with_part(effects$variable, effects$part)
  effects$variable <- first_names(name, most, -pmax(abs(effects$signed), effects$curved))
  effects <- effects[!is.na(effects$variable), ]
  ggplot2::ggplot(effects, ggplot2::aes(.data$variable, .data$species)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$signed), colour = "white") +
    bend_marks(
      effects, ggplot2::aes(.data$variable, .data$species, shape = "Likely curved"), 0.75
    ) +
    ggplot2::scale_fill_gradient2(
      "Balance of\nprobability",
      low = duiker_colours[["blue"]], mid = "grey96", high = duiker_colours[["vermilion"]],
      limits = c(-1, 1), breaks = -1:1, labels = c("Surely negative", "Even", "Surely positive")
    ) +
    ggplot2::scale_y_discrete(limits = rev(names(fits))) +
    ggplot2::guides(x = ggplot2::guide_axis(angle = 40)) +
    ggplot2::labs(x = NULL, y = NULL) +
    theme_duiker() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}
