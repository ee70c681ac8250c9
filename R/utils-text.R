# Numbers and lists, as words for a message.

# A label for each row, from its value in each of the `keys`.
key_labels <- function(keys, sep = ",") {
  do.call(paste, c(unname(as.list(keys)), sep = sep))
}

count_of <- function(n, noun) {
  paste(format_count(n), if (n == 1) noun else paste0(noun, "s"))
}

first_few <- function(x, n = 5) {
  more <- if (length(x) > n) paste(" and", format_count(length(x) - n), "more")
  paste0(toString(utils::head(x, n)), more)
}

quoted_few <- function(x) {
  first_few(paste0("\"", x, "\""))
}

format_count <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
}

percent <- function(share) {
  sprintf("%.0f%%", 100 * share)
}

# "a", "a and b", "a, b and c".
in_words <- function(x) {
  if (length(x) < 2) x else paste(toString(x[-length(x)]), "and", x[[length(x)]])
}

capitalise <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}

# A few values for a message.
some <- function(x, n = 5) {
  cli::cli_vec(unique(x), list("vec-trunc" = n))
}
