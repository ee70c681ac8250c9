# Deployments that seem to have seen nothing, only because their records cannot be used. Each is set
# aside with its effort: kept as a zero, it would lower every estimate.

# Remembers that the cameras of these rows did record something, before the rows are set aside.
doubt_zeros <- function(table, rows, cause) {
  keys <- unique(role_column(table, "key")[rows])
  table$doubts <- c(table$doubts, stats::setNames(keys, rep(cause, length(keys))))
  table
}

# Of the rows that fit no working period, those of animals that the camera may have seen in one.
doubt_unplaced <- function(table, link, lost, cameras) {
  rows <- lost[shows_animal(table, lost)]
  if (length(rows) == 0) {
    return(table)
  }
  key <- link$key[rows]
  seconds <- table$stamps$seconds[rows]
  # A row with only a site stands for a camera that saw nothing.
  placeholder <- role_column(table, "species")[rows] == "animal" & tabulate(link$key)[key] == 1
  table <- doubt_zeros(table, rows[is.na(seconds) & !placeholder], "no record with a readable time")
  pairs <- link$candidates
  least <- \(x) group_min(x[pairs$deployment], pairs$key)[match(key, pairs$key)]
  # Within a day, they are of the setting up or the retrieval.
  far <- rows[which(seconds < least(cameras$start) - 86400 | seconds > 86400 - least(-cameras$end))]
  # If working cameras have such records too, the table covers more than these deployments.
  if (length(far) == 0 || is_usual(link$key[far], link$key[-lost])) {
    return(table)
  }
  doubt_zeros(table, far, "all records far outside its dates")
}

# Forgets the doubts about cameras that have records besides the `lost` rows.
settle_doubts <- function(table, lost) {
  if (length(table$doubts) > 0) {
    placed <- replace(role_column(table, "key"), lost, NA)
    table$doubts <- table$doubts[!table$doubts %in% placed]
  }
  table
}

# Whether at least half of the `groups` are among the `flagged`.
is_usual <- function(flagged, groups) {
  isTRUE(mean(unique(groups) %in% flagged) >= 0.5)
}

# Deployments that have `photos` and no `observations` of them.
mark_unclassified <- function(deployments, photos, observations) {
  tables <- list(deployments, photos, observations)
  if (!all(vapply(tables, has_role, TRUE, "deployment"))) {
    return(deployments)
  }
  ids <- lapply(tables, role_labels, "deployment")
  ids[[2]] <- ids[[2]][setdiff(seq_along(photos$row), time_lapse_rows(photos))]
  ids[2:3] <- lapply(ids[2:3], unique)
  ids <- lapply(ids, \(id) fold_case(as.character(id)))
  deployments$unclassified <- deployments$row[ids[[1]] %in% setdiff(ids[[2]], ids[[3]])]
  deployments
}

set_aside_false_zeros <- function(effort, link) {
  records <- effort$records
  camera <- role_column(records, "camera")
  rows <- tabulate(camera, length(effort$cameras$site))
  fault <- rep(NA_character_, length(rows))
  doubts <- records$doubts
  doubted <- lapply(link$candidates, `[`, link$candidates$key %in% doubts)
  fault[doubted$deployment] <- as.character(names(doubts))[match(doubted$key, doubts)]
  fault[rows > 0] <- NA
  waiting <- unclassified_rows(records)
  fault[awaits_labels(records, waiting, rows)] <- "not yet classified"
  faulty <- which(!is.na(fault) & is.na(effort$cameras$fault) & (effort$cameras$worked | rows > 0))
  records <- note_rows(records, waiting[!camera[waiting] %in% faulty], "not yet classified")
  if (length(faulty) > 0) {
    effort$cameras$fault[faulty] <- fault[faulty]
    for (name in c("periods", "outages")) {
      effort[[name]] <- lapply(effort[[name]], `[`, !effort[[name]]$deployment %in% faulty)
    }
    records <- set_aside(records, which(camera %in% faulty), "deployment set aside")
  }
  effort$records <- records
  effort
}

# By deployment, whether all its `rows` are `waiting`, or enough to understate what it saw.
awaits_labels <- function(table, waiting, rows) {
  camera <- role_column(table, "camera")
  waiting <- tabulate(camera[waiting], length(rows))
  awaits <- waiting > 0 & waiting == rows | waiting >= 5 & waiting > rows / 5
  species <- role_column(table, "species")
  if (!has_missing_labels(species)) {
    return(awaits)
  }
  unnamed <- camera[is.na(species)]
  # If the classified cameras have rows with no species too, that is how empty photos are written.
  usual <- is_usual(unnamed, camera[!is.na(species)])
  awaits | !usual & rows > 1 & tabulate(unnamed, length(rows)) == rows
}
