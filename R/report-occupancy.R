# The report of an occupancy fit or a community of them, with the same items as that of a density
# fit.

occupancy_report <- function(fits, newdata, level) {
  fit <- fits[[1]]
  several <- length(fits) > 1
  whole <- if (several) new_community(fits) else fit
  occupancy <- estimate_occupancy(whole, level = level)
  seen <- vapply(fits, \(own) sum(unit_counts(own) > 0), 0)
  units <- paste(format_count(nrow(fit$units)), unit_noun(fit))
  described <- unique(c(which.max(occupancy$estimate), which.min(occupancy$estimate)))
  ranks <- if (length(described) == 2) {
    sprintf(" That is the %s of the %d species.", c("highest", "lowest"), length(fits))
  }
  times <- reported_times(fit)
  changes <- lapply(times, occupancy_changes, whole, level)
  list(
    title = paste0("Occupancy", if (several) " of a community" else of_species(fit$species)),
    findings = c(
      paste0(sprintf(
        "%s was detected at %s of %s. Allowing for those where it was missed, its mean chance of
         occupying one of them is %s.",
        species_subject(names(fits)), format_count(seen), units, interval_text(occupancy)
      )[described], ranks),
      if (length(times) > 0) changes[[1]]$findings,
      effect_findings(fits, level, skipped = if (length(times) > 0) c(times, "session"))
    ),
    estimates = c(
      list(
        html_text(
          "A site is occupied if the species used it at some time in a session. That does not mean
           that it lives there, and does not measure how many animals there are."
        ),
        html_table(c(
          list(Species = names(fits), "Share with a detection" = seen / nrow(fit$units)),
          estimate_columns(occupancy, "Occupancy")
        )),
        if (several) {
          html_figure(autoplot(occupancy), "Mean occupancy.", 1.4 + 0.22 * length(fits))
        } else {
          html_figure(autoplot(fit, "history"), "When the species was detected.", 4.2)
        }
      ),
      unlist(lapply(changes, `[[`, "blocks"), recursive = FALSE),
      map_report(whole, newdata, level)$blocks,
      effect_blocks(whole, level)
    ),
    methods = occupancy_methods(fits)
  )
}

# The year and the session, where the formula tells them apart. The session if they are the same.
reported_times <- function(fit) {
  columns <- c(covariate_names(fit$survey), names(fit$survey$deployments))
  year <- utils::head(columns[name_key(columns) == "year"], 1)
  times <- Filter(\(name) tells_apart(fit, name) && is_time_key(name, fit), c(year, "session"))
  counts <- vapply(times, \(name) max(place_groups(fit, name, NULL)$group), 0)
  unname(times[!duplicated(counts)])
}

# The `findings` and `blocks` of occupancy along the column of time `name`.
occupancy_changes <- function(name, whole, level) {
  occupancy <- estimate_occupancy(whole, name, level = level)
  changes <- time_changes(occupancy, name)
  trend <- changes$trend
  species <- length(unique(occupancy[["species"]]))
  table <- html_table(
    c(
      list(Species = occupancy[["species"]]),
      stats::setNames(list(as.character(occupancy[[name]])), capitalise(name)),
      estimate_columns(occupancy, "Occupancy"),
      change_columns(occupancy, changes$change, changes$first)
    ),
    "A ratio of 1 is no change, and 0.7 is a fall of 30%."
  )
  list(
    findings = if (species > 1) {
      when <- if (is.null(trend)) changes$span else changes$overall
      community_change_finding(trend %||% changes$last, when, "occupancy")
    } else {
      time_findings(changes, "occupancy")
    },
    blocks = list(
      html_heading(paste("Change by", name)),
      if (length(attr(occupancy, "notes")) > 0) {
        html_text(without_backticks(attr(occupancy, "notes")))
      },
      html_figure(
        if (is.null(trend)) plot_series(occupancy, name) else autoplot(trend),
        paste0("Occupancy in each ", name, "."), 1.8 + 1.8 * ceiling(sqrt(max(species, 1)) - 0.5)
      ),
      html_fold(table, paste("Occupancy in each", name), nrow(occupancy) > 12)
    )
  )
}

plot_series <- function(estimate, name) {
  times <- as.character(estimate[[name]])
  data <- data.frame(estimate[c("estimate", "lower", "upper")], time = factor(times, unique(times)))
  data$species <- estimate[["species"]]
  ggplot2::ggplot(data, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper), colour = duiker_colours[["blue"]],
      size = 0.3
    ) +
    species_facets(data) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::guides(x = level_axis(times)) +
    ggplot2::labs(
      x = NULL, y = attr(estimate, "label"),
      caption = paste("Estimate and", interval_name(estimate))
    ) +
    theme_duiker()
}

occupancy_methods <- function(fits) {
  fit <- fits[[1]]
  c(
    sprintf(
      "Occupancy was estimated%s with a model that allows for imperfect detection
       (MacKenzie et al. 2002), from occasions of %s.",
      if (length(fits) > 1) " for each species" else "", count_of(fit$model$occasion, "day")
    ),
    "The chance of a detection followed from a rate of visits and the occasion's working days.",
    formula_methods(fit, "occupancy", "The logit of occupancy"),
    formula_methods(fit, "detection", "The log of the rate of visits"),
    regression_methods(fit, fit$model),
    if (fit$model$site_effects) {
      "Cameras' rates differed by the product of a lognormal and a gamma effect. The shape of such
       effects is weakly identified (Link 2003), and the level of occupancy rests partly on it."
    } else {
      "Cameras had no effects of their own."
    },
    if ("occupancy_site_sd" %in% variable_names(fit)) {
      "A site's sessions also shared a normal effect on the logit of occupancy."
    }
  )
}
