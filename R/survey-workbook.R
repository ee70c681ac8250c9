# The first sheet of an Excel workbook, as columns of text.

read_workbook <- function(path, name, is_header) {
  check_package("readxl", "to read Excel files")
  if (grepl("x$", path, ignore.case = TRUE)) list_zip(path)
  sheet <- strictly(what = paste("the", name, "file"), readxl::read_excel(
    path,
    col_names = FALSE, col_types = "list", .name_repair = "minimal", progress = FALSE
  ))
  top <- lapply(utils::head(sheet, header_search_rows), cells_as_text)
  header <- find_header(list2DF(top), name, is_header, "Only the first sheet is read.")
  data <- lapply(sheet, \(cells) cells_as_text(cells[-seq_len(header$row)]))
  list(data = stats::setNames(data, header$names), names = header$names, decimal_comma = FALSE)
}

cells_as_text <- function(cells) {
  text <- rep(NA_character_, length(cells))
  timed <- vapply(cells, is.object, TRUE)
  number <- !timed & vapply(cells, is.double, TRUE)
  text[number] <- as_text(unlist(cells[number]))
  text[!timed & !number] <- vapply(cells[!timed & !number], as.character, "")
  if (any(timed)) text[timed] <- cell_times_as_text(round(unlist(cells[timed]), 3))
  text
}

# A workbook holds a date alone as its midnight, and a time of day as a time in 1899.
cell_times_as_text <- function(seconds) {
  midnight <- seconds %% 86400 == 0
  # More midnights than chance would give are dates.
  date_alone <- midnight & mean(midnight) > 0.01
  layout <- ifelse(date_alone, "%Y-%m-%d", "%Y-%m-%d %H:%M:%OS3")
  layout[seconds < as.numeric(as.POSIXct("1900-01-02", tz = "UTC"))] <- "%H:%M:%OS3"
  sub("\\.000$", "", format(.POSIXct(seconds + 1e-4, "UTC"), layout))
}
