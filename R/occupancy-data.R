# What fitting, checking and estimating occupancy all need of a history or a fit.

# A fit is a history too.
core_history <- function(history) {
  effort <- history$effort
  list(
    site = site_numbers(history$units), effort = effort,
    hits = replace(logical(length(effort)), history$hits, TRUE)
  )
}

# Detections are numbered as the cells of a matrix of units x occasions.
hit_units <- function(fit) {
  (fit$hits - 1) %% nrow(fit$units) + 1
}

# A site's sessions often have the same covariates, and are then worked out once. Returns the units
# that stand for the others as `rows`, and the `row` among those of each unit.
distinct_rows <- function(design, units) {
  places <- lapply(terms_of(design, "field"), \(term) list(term$places[1, ], term$places[2, ]))
  keys <- c(list(site_numbers(units)), unname(as.list(design$data)), unlist(places, FALSE))
  sets <- alike_rows(keys)
  list(rows = sets$first, row = sets$set)
}

occupancy_sds <- c("site_sd", "session_sd", "occupancy_site_sd")

unit_noun <- function(fit) {
  if (anyDuplicated(fit$units$site)) "site-sessions" else "sites"
}
