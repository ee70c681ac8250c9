# The edges of distance bins.

# Breaks past this many would fill the memory with the herd model's tables, and gain nothing.
most_bins <- 1000

check_breaks <- function(breaks, call = caller_env()) {
  check_number(breaks, min = 0, size = NULL, call = call)
  if (is.unsorted(breaks, strictly = TRUE)) stop_argument(breaks, "increasing", "breaks", call)
  if (length(breaks) < 3) {
    stop_duiker(c(
      "{.arg breaks} must make at least two distance bins.",
      i = "One bin says nothing about how detection falls with distance."
    ), "argument", call = call)
  }
  if (length(breaks) > most_bins + 1) {
    stop_duiker(c(
      "{.arg breaks} make {format_count(length(breaks) - 1)} bins, and the limit is
       {format_count(most_bins)}.",
      i = "Use wider bins. {.fn fit_ctds} takes exact distances with {.arg truncation} alone."
    ), "limit", call = call)
  }
}

# Breaks made by arithmetic, as by `seq(0, 12, 0.8)`, differ slightly from the decimals that they
# print as. A distance this near to a break is taken to be on it.
distance_slack <- function(edges) {
  1e-8 * max(edges)
}
