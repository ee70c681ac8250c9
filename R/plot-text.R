# ggplot2 cuts off a line that is too long, and never breaks one.
wrap_text <- function(text, width) {
  vapply(strwrap(text, width, simplify = FALSE), paste, "", collapse = "\n")
}

# Each with only the decimals that it needs.
format_breaks <- function(x) {
  vapply(x, format_count, "")
}

# An axis of `levels`, which are slanted if they would run together in a small panel.
level_axis <- function(levels) {
  is_long <- sum(nchar(as.character(unique(levels)))) > 24
  ggplot2::guide_axis(angle = if (is_long) 40 else 0, check.overlap = TRUE)
}
