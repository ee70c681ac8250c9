# Overlap, in the report of a community.

overlap_findings <- function(overlap, among) {
  kinds <- c(time = "in time of day", space = "in their maps", sites = "in the sites they use")
  unlist(lapply(names(kinds), function(type) {
    pairs <- overlap[overlap$type == type & !overlap$mostly_prior, ]
    pair <- function(row) {
      paste0(
        pairs$species_1[[row]], " and ", pairs$species_2[[row]], ": ", interval_text(pairs[row, ])
      )
    }
    if (nrow(pairs) == 1) {
      sprintf("Overlap %s (from 0 to 1) for %s.", kinds[[type]], pair(1))
    } else if (nrow(pairs) > 1) {
      sprintf(
        "Among %s, overlap %s (from 0 to 1) is greatest for %s; and least for %s.",
        among,
        kinds[[type]],
        pair(which.max(pairs$estimate)), pair(which.min(pairs$estimate))
      )
    }
  }))
}

overlap_blocks <- function(overlap, among, species) {
  kinds <- stats::setNames(paste("in", overlap_words), overlap_types)[unique(overlap$type)]
  figures <- lapply(names(kinds), function(type) {
    size <- min(2.6 + 0.33 * species, 7.5)
    caption <- paste0("Overlap ", kinds[[type]], " among ", among, ".")
    html_figure(autoplot(overlap[overlap$type == type, ]), caption, size, min(size + 2, 8.5))
  })
  if (species <= 4) {
    figures <- list(html_figure(autoplot(overlap), paste0("Overlap among ", among, "."), 5))
  } else {
    type <- intersect(c("space_time", "time"), overlap$type)[[1]]
    caption <- paste0("Species that overlap most ", kinds[[type]], " lie closest.")
    figures <- c(figures, list(html_figure(autoplot(overlap_mds(overlap, type)), caption, 6)))
  }
  table <- html_table(c(
    list(Pair = paste(overlap$species_1, "and", overlap$species_2), Overlap = kinds[overlap$type]),
    estimate_columns(overlap, "Estimate"),
    list(Note = if (any(overlap$mostly_prior)) ifelse(overlap$mostly_prior, "too few data", ""))
  ))
  text <- c(
    "Overlap runs from 0, where two species share nothing, to 1, where their patterns are the
     same.",
    sprintf("Overlap %s is measured %s.", kinds, overlap_meanings[names(kinds)]),
    "It does not show that they seek or avoid each other."
  )
  table <- html_fold(table, "Every pair, with its interval", species > 3)
  c(list(html_heading("Overlap"), html_text(text), table), if (species > 2) figures)
}
