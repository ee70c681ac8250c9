# Arguments of a simulation that may describe one species or several.

simulated_species <- function(species, truth, call) {
  sizes <- vapply(truth, nrow, 1)
  named <- lapply(truth[sizes > 1], rownames)
  named <- unique(Filter(\(x) length(x) > 0, named))
  if (length(named) > 1) {
    stop_duiker(
      "The arguments name different species, or put them in different orders.", "argument",
      call = call
    )
  }
  species <- species %||% unlist(named) %||% max(sizes)
  if (is.numeric(species)) {
    species <- paste0("species_", seq_len(check_number(species, 1, 200, whole = TRUE, call = call)))
  }
  if (!is.character(species) || anyNA(species) || anyDuplicated(species)) {
    stop_argument(species, "a different name for each species", "species", call)
  }
  odd <- names(truth)[!sizes %in% c(1, length(species))]
  if (length(odd) > 0) {
    stop_duiker(
      "{.arg {odd}} must describe one species, or all {length(species)}.", "argument", call = call
    )
  }
  species
}

# Gives each of some matrices a row for each species.
with_species_rows <- function(truth, species) {
  lapply(truth, function(x) {
    `rownames<-`(x[rep_len(seq_len(nrow(x)), length(species)), , drop = FALSE], species)
  })
}

effect_matrix <- function(effects, arg = caller_arg(effects), call = caller_env()) {
  if (length(effects) == 0) {
    return(matrix(0, 1, 0))
  }
  check_number(effects, -20, 20, size = NULL, arg = arg, call = call)
  table <- if (is.matrix(effects)) effects else t(effects)
  if (is.null(colnames(table)) || !all(nzchar(colnames(table)))) {
    stop_argument(effects, "named by covariate, as in `c(forest = 0.8)`", arg, call)
  }
  table + 0
}
