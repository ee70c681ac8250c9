# Records as the group-adjusted model assumes them, made by placing every animal.
scattered_records <- function(groups = 3000, sites = 6, sigma = 5, radius = 12) {
  count <- 1 + rpois(groups, 1)
  distance <- vapply(count, \(n) min(radius * sqrt(runif(n))), 0)
  seen <- runif(groups) < exp(-distance^2 / (2 * sigma^2))
  records <- data.frame(site = sample(sites, groups, TRUE), distance, count)
  structure(records[seen, ], animals = sum(count))
}

groups_data <- function() {
  withr::with_seed(1, ctds_data(scattered_records(600), seq(0, 12, 2)))
}

sample_small <- function(data = groups_data(), ...) {
  ctds_model()$sample(data, seed = 1, chains = 2, iter_warmup = 200, iter_sampling = 300, ...)
}

# Half-normal distances at cameras that each watch 1 km2 in all, so that density is animals a site.
still_survey <- function(density = 400, sites = 30, radius = 12, sigma = 5, edit = identity) {
  site <- rep(seq_len(sites), rpois(sites, density))
  distance <- radius * sqrt(runif(length(site)))
  seen <- runif(length(site)) < exp(-distance^2 / (2 * sigma^2))
  snapshots <- 1e6 / (pi * radius^2 * 40 / 360)
  camera_survey(
    data.frame(site = seq_len(sites), snapshots, field_of_view = 40),
    edit(data.frame(site, distance)[seen, ])
  )
}

fit_quickly <- function(survey, ..., key = "half_normal", activity_level = 1) {
  suppressMessages(fit_ctds(
    survey, ...,
    key = key, activity_level = activity_level, chains = 2, iter_sampling = 500, seed = 1
  ))
}

# Within some posterior `sds`, none of which is over `cv` times the truth: a vague answer fails too.
expect_recovers <- function(estimate, truth, cv = 0.15, sds = 4) {
  testthat::expect_lt(max(estimate$sd / abs(truth)), cv)
  testthat::expect_lt(max(abs(estimate$estimate - truth) / estimate$sd), sds)
}

# Runs `fun` in a new R process that has this version of the package.
in_new_r <- function(fun, ..., runner = callr::r) {
  testthat::skip_if_not_installed("callr")
  environment(fun) <- globalenv()
  runner(args = list(fun, list(...), getNamespaceInfo("duiker", "path")), \(fun, args, path) {
    if (dir.exists(file.path(path, "Meta"))) {
      library(duiker, lib.loc = dirname(path))
    } else {
      asNamespace("pkgload")$load_all(path, compile = FALSE, quiet = TRUE, helpers = FALSE)
    }
    do.call(fun, args)
  })
}
