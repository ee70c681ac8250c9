# Binds what `fun` gives for each row of `cells`, with the rows shared between the cores. Each has a
# seed of its own, so the result does not depend on how many there are.
for_each_cell <- function(cells, fun) {
  one_cell <- function(row) {
    set.seed(row)
    do.call(fun, as.list(cells[row, , drop = FALSE]))
  }
  results <- parallel::mclapply(
    seq_len(nrow(cells)), one_cell, mc.cores = parallel::detectCores(), mc.preschedule = FALSE
  )
  for (result in results) if (inherits(result, "try-error")) stop(result)
  do.call(rbind, results)
}
