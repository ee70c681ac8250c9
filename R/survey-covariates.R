# The covariates table, with its identifiers spelled as the deployments spell them.
read_covariates <- function(table, keys, cameras) {
  if (is.null(table)) {
    sites <- sort_text(unique(cameras$site[is.na(cameras$fault)]))
    return(list(covariates = as_table(list(site = sites))))
  }
  link <- link_keys(table, keys)
  if (length(link$candidates$key) == 0) stop_unmatched(table, link)
  values <- other_columns(table, names(key_columns))
  check_one_row_each(table, link, values)
  table <- note_rows(table, which(duplicated(link$key)), "repeated row", "set aside")
  unknown <- which(unknown_keys(link)[link$key])
  table <- note_rows(table, unknown, "site with no deployment", "not used")
  pairs <- linked_rows(link)
  ids <- intersect(names(key_columns), names(link$values))
  ids <- c("site", if (!is.null(keys$deployment)) ids else setdiff(ids, "deployment"))
  # A row with no session holds in every session.
  found <- lapply(cameras[unique(ids)], `[`, pairs$deployment)
  text <- key_labels(found, "\t")
  check_one_row_each(table, list(key = text, rows = pairs$row), lapply(values, `[`, pairs$row))
  kept <- !duplicated(text)
  values <- lapply(values[setdiff(names(values), names(found))], `[`, pairs$row[kept])
  list(table = table, covariates = as_table(c(lapply(found, `[`, kept), values)))
}

# As they were typed, `51%` would be a factor with a level for each site, and `Clay` a level apart
# from `clay`.
tidy_covariates <- function(table) {
  for (name in setdiff(names(Filter(is.character, table$data)), table$role)) {
    labels <- as_labels(table$data[[name]], table$name)
    measured <- measurements(levels(labels), table$decimal_comma)
    # In a code, the case may matter.
    words <- fold_case(grep("^\\D{3,}$", levels(labels), perl = TRUE, value = TRUE))
    if (!is.null(measured)) {
      table$data[[name]] <- measured$numbers[labels]
      rows <- which(!is.na(table$data[[name]]))
      action <- paste(c("read as numbers", measured$unit), collapse = ", in ")
      table <- note_rows(table, rows, paste(name, "written with a sign or unit"), action)
    } else if (anyDuplicated(words)) {
      respelled <- respell(table, labels, name)
      table <- respelled$table
      table$data[[name]] <- as.character(respelled$labels)
    }
  }
  table
}

check_one_row_each <- function(table, link, values) {
  if (!anyDuplicated(link$key)) {
    return(invisible())
  }
  differs <- lapply(values, differs_within, link$key)
  varying <- names(values)[vapply(differs, any, TRUE)]
  if (length(varying) > 0) {
    rows <- (link$rows %||% seq_along(link$key))[Reduce(`|`, differs)]
    stop_duiker(c(
      "The covariates table gives one site several values of {.val {some(varying)}}, in
       {name_rows(table, unique(rows))}.",
      i = "For a row for each buffer radius, use {.fn widen_covariates}.",
      i = "For a row for each season, name its column with {.arg session}."
    ), "covariate", rows = table$row[unique(rows)])
  }
}
