#' How often `check_fit()` fails a density fit
#'
#' 200 surveys from `simulate_ctds()` for each case, of 40 cameras unless it says otherwise. Animals
#' linger for 8 snapshots on average, and the fit has the default mix of keys unless it says
#' otherwise. The columns are the shares of surveys that fail the check of distances, whose verdict
#' points to animals that come to the camera, and that fail any check. `density_ratio` is the median
#' of the estimate over the truth. The second table has real surveys, with and without their nearest
#' records.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)

cases <- list(
  "right model" = list(),
  "right model, exact distances" = list(fit = list(breaks = NULL, truncation = 12)),
  "right model, hazard-rate" = list(simulate = list(shape = 4)),
  "right model, 15 cameras, visits of 30" = list(
    simulate = list(sites = 15, visit_length = 30, density = 40)
  ),
  "right model, herds, each animal" = list(
    simulate = list(herd_size = 4, density = 30, measured = "each"), fit = list(measured = "each")
  ),
  "right model, herds, nearest animal" = list(
    simulate = list(herd_size = 4, density = 30), fit = list(measured = "nearest")
  ),
  "tripled within 2 m" = list(times = 3),
  "tripled within 2 m, exact distances" = list(
    times = 3, fit = list(breaks = NULL, truncation = 12)
  ),
  "tripled within 2 m, 20 cameras" = list(times = 3, simulate = list(sites = 20)),
  "doubled within 2 m" = list(times = 2),
  "half-normal fitted to a hazard-rate" = list(
    simulate = list(shape = 6), fit = list(key = "half_normal")
  ),
  "hazard-rate fitted to a half-normal" = list(fit = list(key = "hazard_rate"))
)

# The copies are made at other moments of the deployment, as further snapshots would be.
repeat_near <- function(survey, times) {
  records <- as.data.frame(survey$observations)[c("site", "time", "count", "distance")]
  copies <- records[rep(which(records$distance < 2), times - 1), ]
  start <- survey$deployments$start[[1]]
  copies$time <- start + 2 * sample.int(15 * 86400 - 1, nrow(copies))
  columns <- c("site", "start", "end", "field_of_view", "snapshot_interval")
  camera_survey(survey$deployments[columns], rbind(records, copies))
}

check_one <- function(case, seed) {
  survey <- do.call(simulate_ctds, c(case$simulate, list(seed = seed)))
  truth <- attr(survey, "truth")
  if (!is.null(case$times)) survey <- withr::with_seed(seed, repeat_near(survey, case$times))
  settings <- list(breaks = 0:6 * 2, activity_level = truth$activity_level, progress = FALSE)
  settings <- utils::modifyList(settings, c(case$fit, list(seed = seed)))
  fit <- suppressMessages(do.call(fit_ctds, c(list(survey), settings)))
  checks <- check_fit(fit)
  distances <- checks[checks$check == "Records by distance", ]
  c(
    distances = distances$p_value < 0.05, drawn = grepl("come to look", distances$verdict),
    any_check = any(checks$p_value < 0.05), ratio = fit$summary("D")$median / truth$D
  )
}

failure_rates <- function(name) {
  results <- vapply(seq_len(replicates(200)), check_one, numeric(4), case = cases[[name]])
  data.frame(case = name, t(rowMeans(results[1:3, ])), density_ratio = stats::median(results[4, ]))
}
report(do.call(rbind, lapply(names(cases), failure_rates)))

real <- function(case, fit) {
  checks <- check_fit(fit)
  distances <- checks[checks$check == "Records by distance", ]
  data.frame(
    case, design_effect = fit$design_effects$distances, p_value = distances$p_value,
    verdict = sub("[.] .*", ".", distances$verdict)
  )
}
duikers <- read_duikers()
park <- read_park()
report(part = "real", rbind(
  real("duikers, from 2 m", fit_duikers(duikers)),
  real("duikers, from 2 m, half-normal", fit_duikers(duikers, key = "half_normal")),
  real("duikers, from 0 m", fit_duikers(duikers, breaks = c(0:1, duiker_breaks))),
  real("sambar", fit_sambar(read_sambar(), activity_level = 1)),
  real("fox", fit_park(park, "Fox")),
  real("fox, from 1 m", fit_park(park, "Fox", c(1, 10))),
  real("hedgehog", fit_park(park, "Hedgehog")),
  real("hedgehog, from 1 m", fit_park(park, "Hedgehog", c(1, 10)))
))
