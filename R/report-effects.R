# Covariates in a report.

# More species than this are left to the table.
most_effect_findings <- 6

# A finding for each species. The columns `skipped` are left to the findings of change.
effect_findings <- function(fits, level, skipped = NULL) {
  single_fits <- unlist(lapply(unname(fits), species_fits), recursive = FALSE)
  variables <- main_design(fits[[1]])$variables
  if (all(variables %in% skipped)) {
    return(NULL)
  }
  findings <- unlist(lapply(single_fits, species_effect_finding, level, skipped))
  if (length(findings) == 0) {
    return(sprintf(
      "No %s is clearly related to %s.",
      if (any(variables %in% skipped)) "covariate other than time" else "covariate",
      tolower(model_words(fits[[1]])$subject)
    ))
  }
  more <- length(findings) - most_effect_findings
  c(
    utils::head(findings, most_effect_findings),
    if (more > 0) sprintf("The table of covariates has the effects on %d more species.", more)
  )
}

# An effect is stated if it is clear. It is "likely" if it is probably in the model, and the
# other sign is outside its interval.
species_effect_finding <- function(fit, level, skipped) {
  design <- main_design(fit)
  effects <- variable_effects(fit)
  effects <- effects[effects$part == design$part, ]
  effects <- cbind(effects, effect_subjects(effects, design))
  effects <- effects[!effects$column %in% skipped, ]
  # A curve that bends may rise and then fall.
  effects$shape <- ifelse(
    effects$curved >= 0.5, "curve", ifelse(effects$positive > effects$negative, "up", "down")
  )
  chance <- pmax(effects$curved, effects$positive, effects$negative)
  against <- ifelse(effects$shape == "curve", 0, pmin(effects$positive, effects$negative))
  is_clear <- chance >= max(clear_chance, (1 + level) / 2)
  is_likely <- !is_clear & chance >= 0.8 & against <= min(0.05, (1 - level) / 2)
  measure <- model_words(fit)$subject
  subject <- \(words) paste0(words, of_species(fit$species))
  sentences <- c(
    if (any(is_clear)) {
      sprintf("%s %s.", subject(measure), effect_clauses(effects[is_clear, ]))
    },
    if (any(is_likely)) {
      sprintf(
        "It is likely, but not clear, that %s %s.",
        if (any(is_clear)) "it" else subject(tolower(measure)),
        effect_clauses(effects[is_likely, ])
      )
    }
  )
  if (length(sentences) > 0) paste(sentences, collapse = " ")
}

# Each effect's `column`, and the `value` of it that the effect is for, or NA for a slope.
effect_subjects <- function(effects, design) {
  column <- effects$variable
  value <- rep(NA_character_, nrow(effects))
  for (name in names(design$data)) {
    x <- design$data[[name]]
    labels <- if (is.factor(x)) paste0(name, levels(x)) else if (is_two_valued(x)) name
    found <- match(effects$variable, labels)
    column[!is.na(found)] <- name
    values <- if (is.factor(x)) levels(x) else if (is.logical(x)) "TRUE" else "1"
    value[!is.na(found)] <- values[found[!is.na(found)]]
  }
  data.frame(column, value)
}

is_two_valued <- function(x) {
  is.logical(x) || is.numeric(x) && all(x %in% 0:1)
}

effect_clauses <- function(effects) {
  is_slope <- is.na(effects$value) & is.na(effects$reference)
  verbs <- c(up = "rises with", down = "falls with", curve = "follows a curve in")
  slopes <- split(effects$variable[is_slope], factor(effects$shape[is_slope], names(verbs)))
  slopes <- Filter(length, slopes)
  levels <- effects[!is_slope, ]
  group <- paste(levels$column, levels$shape)
  contrasts <- vapply(split(levels, factor(group, unique(group))), FUN.VALUE = "", function(own) {
    way <- if (own$shape[[1]] == "up") "is higher" else "is lower"
    reference <- own$reference[[1]]
    if (is.na(own$value[[1]])) {
      sprintf("%s for %s than for %s", way, own$column[[1]], reference)
    } else if (reference %in% c(NA, "FALSE")) {
      sprintf("%s where %s is %s", way, own$column[[1]], own$value[[1]])
    } else {
      sprintf("%s for %s %s than for %s", way, own$column[[1]], few_in_words(own$value), reference)
    }
  })
  clauses <- c(paste(verbs[names(slopes)], vapply(slopes, in_words, "")), contrasts)
  last <- length(clauses)
  if (last == 1) clauses else paste0(toString(clauses[-last]), ", and ", clauses[[last]])
}

# A covariate of zeros and ones is shown as 1 against 0, not per standard deviation.
with_whole_steps <- function(effects, fit) {
  flags <- unlist(lapply(fit$designs, function(design) {
    is_flag <- \(x) is.numeric(x) && is_two_valued(x)
    paste(design$part, names(Filter(is_flag, design$data)), recycle0 = TRUE)
  }))
  rows <- paste(effects$part, effects$term) %in% flags
  for (name in c("estimate", "sd", "lower", "upper")) {
    effects[[name]][rows] <- effects[[name]][rows] / effects$scale[rows]
  }
  effects$reference[rows] <- "0"
  effects
}

# To two decimals, since an effect's size is read against zero.
effect_columns <- function(effects) {
  decimals <- \(x) sprintf("%.2f", round(x, 2) + 0)
  interval <- paste(decimals(effects$lower), decimals(effects$upper), sep = "\u00a0to\u00a0")
  interval[effects$lower == 0 & effects$upper == 0] <- "no slope"
  stats::setNames(list(decimals(effects$estimate), interval), c("Effect", interval_name(effects)))
}

effect_blocks <- function(x, level) {
  fits <- if (inherits(x, "duiker_community")) unclass(x) else list(x)
  if (!has_effects(fits[[1]])) {
    return(NULL)
  }
  effects <- with_whole_steps(estimate_effects(x, level), fits[[1]])
  selected <- any(effects$inclusion < 1)
  shown <- effects[effects$inclusion >= if (length(fits) > 1) 0.5 else 0.2, ]
  columns <- c(
    list(Species = shown[["species"]], Covariate = shown$term, "Acts on" = shown$part),
    list("Chance of an effect" = if (selected) percent(shown$inclusion)),
    list("Chance of a bend" = if (any(effects$curved > 0)) percent(shown$curved)),
    effect_columns(shown),
    list(
      Against = if (!all(is.na(shown$reference))) {
        replace(shown$reference, is.na(shown$reference), "")
      }
    )
  )
  caption <- c(
    "Effects are per standard deviation of a covariate, or else against the value shown.",
    model_words(fits[[1]])$effects,
    if (nrow(shown) < nrow(effects)) "Those with a lower chance are not shown."
  )
  list(
    html_heading("Covariates"),
    html_text(c(
      "These are associations, and need not be causes.",
      if (selected) {
        "Covariates that are nearly the same share their chance of an effect, so read them
         together."
      }
    )),
    html_table(columns, paste(caption, collapse = " ")),
    if (length(fits) > 1) {
      html_figure(
        plot_community_effects(fits),
        "The likeliest relations between species and covariates.",
        2.5 + 0.22 * length(fits)
      )
    } else {
      html_figure(
        autoplot(effects, if (selected) "inclusion" else "size", most = if (selected) 12 else 30),
        "The effects of the covariates.",
        min(6, 2 + 0.4 * nrow(effects))
      )
    }
  )
}
