# Outages, from camtrapR's Problem columns or from a table of their own. Each source gives the
# stamps of `start` and `end`, and the `deployment` that each pair applies to.

problem_outages <- function(table, options) {
  keys <- name_key(names(table$data))
  prefixes <- unique(sub("(from|to)$", "", grep(outage_pattern, keys, value = TRUE)))
  lapply(prefixes, function(prefix) {
    ends <- lapply(c(start = "from", end = "to"), function(suffix) {
      name <- names(table$data)[keys == paste0(prefix, suffix)]
      if (length(name) == 0) {
        return(new_stamps(rep(NA_real_, length(table$row)), "date"))
      }
      column_stamps(table, name[[1]], options)
    })
    unread <- seq_along(table$row) %in% c(ends$start$unread$rows, ends$end$unread$rows)
    rows <- which(unread | !is.na(ends$start$form) | !is.na(ends$end$form))
    c(lapply(ends, slice_stamps, rows), list(deployment = rows, unread = unread[rows]))
  })
}

# Returns the `table`, with its problems, and the outages as `source`.
listed_outages <- function(table, keys, options) {
  if (length(table$row) == 0) {
    return(NULL)
  }
  ends <- period_stamps(table, options)
  if (is.null(ends)) stop_missing_column(table, "start and end columns", "start")
  for (stamps in ends) {
    if (length(stamps$unread$rows) > 0) stop_unread_times(table, stamps)
  }
  link <- link_keys(table, keys)
  unknown <- unknown_keys(link)[link$key]
  if (sum(unknown) > max(1, length(unknown) / 2)) stop_unmatched(table, link)
  pairs <- linked_rows(link)
  source <- c(lapply(ends, slice_stamps, pairs$row), pairs, list(unread = FALSE))
  list(table = note_rows(table, which(unknown), "unknown site", "set aside"), source = source)
}

# The outages of one source as instants, with a `fault` where they cannot be understood.
outage_instants <- function(source, cameras, clock) {
  outages <- period_instants(source, clock, source$deployment)
  open <- !is.na(outages$start) & is.na(outages$end) & !source$unread
  # One that has no end runs to retrieval, so it spares later deployments at its site.
  later <- !is.null(source$row) &
    to_instants(source$start, clock, source$deployment, TRUE) < cameras$start[source$deployment]
  outages$end[open] <- ifelse(later, outages$start, cameras$end[source$deployment])[open]
  outages$fault[open] <- NA
  c(outages, list(
    deployment = source$deployment, closed = source$start$form != stamp_forms[["date"]]
  ))
}

check_listed_outages <- function(listed, fault) {
  faulty <- !is.na(fault)
  if (any(faulty)) {
    stop_duiker(c(
      "The outages table has an outage that cannot be used, in
       {name_rows(listed$table, unique(listed$source$row[faulty]))}.",
      x = "The cause: {unique(fault[faulty])}."
    ), "time")
  }
}

bind_outages <- function(parts) {
  empty <- list(
    start = numeric(), end = numeric(), fault = character(), deployment = integer(),
    closed = logical()
  )
  Reduce(\(all, part) Map(c, all, part[names(empty)]), parts, empty)
}

# The part of each outage that falls within a deployment that is kept.
clip_outages <- function(outages, cameras) {
  outages$start <- pmax(outages$start, cameras$start[outages$deployment])
  outages$end <- pmin(outages$end, cameras$end[outages$deployment])
  kept <- is.na(cameras$fault[outages$deployment]) & outages$start < outages$end
  lapply(outages, `[`, which(kept))
}
