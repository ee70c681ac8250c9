# The sites, covariates and maps of any simulated survey.

simulated_site_names <- function(sites, prefix = "site_") {
  sprintf("%s%0*d", prefix, nchar(format(sites, scientific = FALSE)), seq_len(sites))
}

standard_covariates <- function(sites, names) {
  x <- matrix(stats::rnorm(sites * length(names)), sites, dimnames = list(NULL, names))
  if (sites > 1) x[] <- scale(x)
  x
}

# Gamma effects with mean 1.
simulate_effects <- function(n, sd) {
  if (sd > 0) stats::rgamma(n, sd^-2, sd^-2) else rep(1, n)
}

normal_quantiles <- function(n) {
  stats::qnorm((seq_len(n) - 0.5) / n)
}

# Each covariate is a smooth field of waves, whose values are exactly the normal quantiles.
simulate_grid <- function(size, covariates) {
  grid <- list(x = rep(seq_len(size), size), y = rep(seq_len(size), each = size))
  field <- function(name) {
    waves <- cbind(grid$x / size, grid$y / size, 1) %*% matrix(stats::rnorm(36, sd = 6), 3)
    normal_quantiles(size^2)[rank(rowSums(sin(waves)), ties.method = "first")]
  }
  grid[covariates] <- lapply(covariates, field)
  tibble::new_tibble(grid)
}

check_simulated_records <- function(records, call = caller_env()) {
  if (records > 2e7) {
    stop_duiker("That survey would have more than 20 million records.", "argument", call = call)
  }
}
