# A design's terms as the core takes them, and the names of their draws.
#
# A term is a list with a `kind`, a `name` and the `labels` of its weights:
# - "columns": the columns of a covariate, factor or interaction, with their `centre` and `scale`.
#   With a factor, it has the `root` of its prior covariance and a `reference` level;
# - "bend": what a smooth curve adds to the line of the column that is its `name`;
# - "levels": a random intercept;
# - "field": a spatial field, with its `knots`, its `ranges` and the `places` of the units.

# The `terms` at the rows of `cells`, or at the design's own, and the `rows` that lack nothing.
# Cells may have `places`, and are the rows of their table from `first_row` on.
core_terms <- function(design, cells = NULL, call = caller_env(), places = NULL, first_row = 0) {
  columns <- design_columns(design, cells, call)
  if (!is.null(cells) && has_field(design)) places <- places %||% matrix(NaN, 3, nrow(cells))
  cells <- cells %||% design$data
  groups <- term_items(design, "name", "levels")
  check_grouping_columns(.subset(cells, intersect(groups, names(cells))), call)
  terms <- lapply(design$terms, function(term) {
    c(
      list(kind = term$kind, name = enc2utf8(term$name), labels = enc2utf8(term$labels)),
      switch(
        term$kind,
        columns = list(columns = core_columns(columns[term$labels], term$centre, term$scale)),
        bend = c(
          term[c("knots", "transform")],
          list(columns = core_columns(columns[term$name], term$centre, term$scale))
        ),
        field = c(
          term[c("knots", "ranges")], list(places = places %||% term$places, first_row = first_row)
        ),
        levels = list(
          level = level_numbers(cells[[term$name]] %||% rep("", nrow(cells)), term$labels)
        )
      )
    )
  })
  levels <- Filter(length, lapply(terms, `[[`, "level"))
  list(terms = terms, rows = complete_rows(c(columns, levels), nrow(cells)))
}

core_columns <- function(columns, centre, scale) {
  unname(Map(list, values = columns, centre = centre, scale = scale))
}

# A new level is numbered by its name, so that its draws do not depend on the other rows.
level_numbers <- function(values, fitted) {
  distinct <- unique(values)
  labels <- level_labels(distinct)
  numbers <- as.double(match(labels, fitted))
  is_new <- is.na(numbers) & !is.na(labels)
  numbers[is_new] <- length(fitted) + 1 + text_number(labels[is_new])
  numbers[match(values, distinct)]
}

# A whole number below 2^48 for each string. Seeds depend on it, so it must never change.
text_number <- function(text) {
  as.double(sprintf("0x%s", substr(cli::hash_md5(enc2utf8(text)), 1, 12)))
}

# A few named terms are hypotheses, and all are in. More are a search.
most_terms_unselected <- 5

# The prior chance that a term is in the model; NA if it is learnt, as an `inclusion` of NA asks.
inclusion_chance <- function(design, inclusion) {
  inclusion %||% if (length(terms_of(design, "columns")) <= most_terms_unselected) 1 else NA
}

is_selected <- function(design, inclusion) {
  length(terms_of(design, "columns")) > 0 && !isTRUE(inclusion_chance(design, inclusion) == 1)
}

# What the core fits. `intercept` is the mean and sd of its normal prior: `c(0, Inf)` is flat, and
# `NULL` leaves it out. `priors` has `inclusion`, `slab_sd`, `group_sd` and `field_sd`.
core_design <- function(design, intercept, priors) {
  chance <- inclusion_chance(design, priors[["inclusion"]])
  prior <- function(term) {
    switch(term$kind,
      columns = list(chance = chance, sd = priors$slab_sd, root = term$root),
      # Even a curve that was asked for may be straight.
      bend = list(chance = min(chance, 0.5), sd = priors$slab_sd / 2),
      levels = list(scale = priors$group_sd),
      field = list(scale = priors$field_sd)
    )
  }
  c(core_terms(design), list(
    part = design$part, intercept = as.double(intercept), priors = lapply(design$terms, prior)
  ))
}

coefficient_variables <- function(design, labels = term_items(design, "labels")) {
  sprintf("%s[%s]", design$part, labels)
}

group_sd_variables <- function(design, groups = term_items(design, "name", "levels")) {
  sprintf("%s_sd[%s]", design$part, groups)
}

level_variables <- function(design, term) {
  sprintf("%s_level[%s,%s]", design$part, term$name, term$labels)
}

design_variables <- function(design) {
  levels <- lapply(terms_of(design, "levels"), level_variables, design = design)
  c(coefficient_variables(design), scale_variables(design), unlist(levels))
}

scale_variables <- function(design) {
  c(group_sd_variables(design), if (has_field(design)) c("field_sd", "field_range"))
}

# The names of a fit's `basis_weights`. A bend has that of its line.
basis_variables <- function(design) {
  c(
    coefficient_variables(design, term_items(design, "name", "bend")),
    if (has_field(design)) "field"
  )
}

# Draws x columns.
coefficient_draws <- function(fit, part) {
  optional_draws(fit, coefficient_variables(fit$designs[[part]]))
}

# Draws x columns: whether the column's curve bends.
bend_draws <- function(fit, part) {
  variables <- coefficient_variables(fit$designs[[part]])
  bent <- matrix(FALSE, count_draws(fit), length(variables))
  draws <- lapply(fit$basis_weights[variables], `[[`, "draws")
  replace(bent, cbind(as.integer(unlist(draws)), rep(seq_along(draws), lengths(draws))), TRUE)
}
