# The blocks of a report: HTML text, or figures. All text passes through `html_escape()`, so users'
# names stay text.

# For Pandoc's sake the result is also ASCII on one line, with no backtick to end its raw block.
html_escape <- function(text) {
  text <- gsub("[[:cntrl:] ]+", " ", enc2utf8(as.character(text)), perl = TRUE)
  text <- gsub("`", "&#96;", htmltools::htmlEscape(text, attribute = TRUE), fixed = TRUE)
  gsub("<U\\+([0-9A-F]+)>", "&#x\\1;", iconv(text, "UTF-8", "ASCII", sub = "Unicode"))
}

html_tag <- function(tag, text, class = NULL) {
  sprintf(
    "<%s%s>%s</%1$s>",
    tag,
    if (is.null(class)) "" else sprintf(' class="%s"', class),
    html_escape(text)
  )
}

html_text <- function(text, class = NULL) {
  html_tag("p", paste(text, collapse = " "), class)
}

html_heading <- function(text) {
  html_tag("h3", text)
}

# `columns` is a list named by heading. Numbers are rounded for reading, and set to the right.
html_table <- function(columns, caption = NULL) {
  columns <- Filter(length, columns)
  if (length(columns) == 0) {
    return(NULL)
  }
  cells <- function(tag, text, column) html_tag(tag, text, if (is.numeric(column)) "number")
  body <- lapply(columns, \(x) cells("td", if (is.numeric(x)) format_figure(x) else x, x))
  head <- if (rlang::is_named(columns)) unlist(Map(cells, "th", names(columns), columns))
  paste0(
    '<div class="table"><table>', if (!is.null(caption)) html_tag("caption", caption),
    if (!is.null(head)) paste0("<thead><tr>", paste(head, collapse = ""), "</tr></thead>"),
    paste0("<tr>", do.call(paste0, unname(body)), "</tr>", collapse = ""), "</table></div>"
  )
}

# A long table stays out of the way until it is asked for.
html_fold <- function(html, summary, closed) {
  paste0("<details", if (!closed) " open", ">", html_tag("summary", summary), html, "</details>")
}

# Counts in full, and other numbers to three figures.
format_figure <- function(x) {
  rounded <- ifelse(x == round(x) | abs(x) >= 100, round(x), signif(x, 3))
  replace(vapply(rounded, format_count, ""), is.na(x), "")
}

# The columns that show an estimate's value and interval.
estimate_columns <- function(estimate, heading) {
  limits <- lapply(estimate[c("lower", "upper")], \(x) format_figure(signif(x, 3)))
  # No-break spaces keep an interval on one line.
  interval <- paste(limits$lower, limits$upper, sep = "\u00a0to\u00a0")
  interval[estimate$lower == estimate$upper & estimate$lower != 0] <- "fixed"
  stats::setNames(list(signif(estimate$estimate, 3), interval), c(heading, interval_name(estimate)))
}

# Messages mark code with backticks, which mean nothing to a report's reader.
without_backticks <- function(text) {
  gsub("`([[:alpha:](][^`]*)`", "\\1", text)
}

# Sizes are in inches.
html_figure <- function(plot, caption, height = 3.6, width = 8.5) {
  list(plot = plot, caption = caption, height = height, width = width)
}

figure_html <- function(figure) {
  image <- tempfile(fileext = ".png")
  on.exit(unlink(image))
  ggplot2::ggsave(image, figure$plot, width = figure$width, height = figure$height, dpi = 130)
  sprintf(
    '<figure><img src="%s" alt="%s" width="%d">%s</figure>', knitr::image_uri(image),
    html_escape(figure$caption), round(100 * figure$width), html_tag("figcaption", figure$caption)
  )
}
