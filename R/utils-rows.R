# Small tools for tables and their columns.

# A tibble of the columns that are not NULL.
as_table <- function(columns) {
  columns <- columns[!vapply(columns, is.null, TRUE)]
  tibble::new_tibble(columns, nrow = length(columns[[1]]))
}

# The total in each of the groups from 1 to `groups`, which is 0 for an empty one.
sum_by <- function(values, group, groups) {
  as.vector(rowsum(c(values, numeric(groups)), c(group, seq_len(groups))))
}

# For each element, the least value in its group; NA if the group has none.
group_min <- function(x, group) {
  ranked <- order(x)
  x[ranked][match(group, group[ranked])]
}

# Which elements differ from the first of their group.
differs_within <- function(x, group) {
  code <- match(x, x)
  code != code[match(group, group)]
}

# Rows that are the same in all `columns` form a set. Gives the `set` of each row, numbered in
# sorted order, and the `first` row of each set.
alike_rows <- function(columns) {
  set <- data.table::frankv(columns, ties.method = "dense")
  list(set = set, first = match(seq_len(max(set, 0)), set))
}

count_different_rows <- function(columns) {
  data.table::uniqueN(data.table::as.data.table(columns))
}

# In batches, so that Ctrl-C works.
row_batches <- function(rows, size = 32768) {
  starts <- seq.int(1, by = size, length.out = ceiling(length(rows) / size))
  lapply(starts, \(first) rows[first:min(first + size - 1, length(rows))])
}

# Up to `most` of the numbers from 1 to `n`.
evenly_spaced <- function(n, most) {
  round(seq(1, n, length.out = min(n, most)))
}

held_within <- function(x, range) {
  pmin(pmax(x, range[[1]]), range[[2]])
}
