# Finding a table's header below its title rows.

# As many as fread looks at to find the separator.
header_search_rows <- 100

# The `row` and `names` of the first row with two known names, or else with one.
find_header <- function(top, name, is_header, hint) {
  rows <- list()
  known <- numeric()
  for (i in seq_len(nrow(top))) {
    rows[[i]] <- clean_text(unname(vapply(top, `[[`, "", i)), name)
    known[[i]] <- is_header(rows[[i]])
    if (known[[i]] >= 2) break
  }
  filled <- vapply(rows, \(fields) sum(!is.na(fields)), 1)
  if (sum(filled) == 0) stop_duiker("The {name} file is empty.", "file")
  row <- order(-known, -filled)[[1]]
  if (known[[row]] == 0) {
    stop_duiker(c(
      "The {name} file has no site or deployment column.",
      x = "Its columns seem to be {.val {some(rows[[row]], 30)}}.",
      i = 'Name yours with {.code columns = c(site = "...")}.',
      i = hint
    ), "columns")
  }
  list(row = row, names = rows[[row]])
}
