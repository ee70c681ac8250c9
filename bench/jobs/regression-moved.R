#' A placebo in which cameras leave the best region
#'
#' A coin says which half of each sambar camera's time is "heads", so density cannot differ from
#' "tails". Then each camera east of 144.5 degrees, where nearly all the deer are, loses its "tails"
#' with a chance of two in three. The model has the region and the coin. `ratio` is the median
#' estimate of tails over heads in 100 tosses, and `covered` the share of 90% intervals that hold 1.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
tossed_halves <- halved_sambar()

one_toss <- function(toss) {
  set.seed(toss)
  survey <- suppressMessages(tossed_halves())
  cameras <- survey$deployments
  survey$deployments$east <- cameras$longitude > 144.5
  is_lost <- survey$deployments$east & cameras$session == "tails" &
    stats::runif(nrow(cameras)) < 2 / 3
  for (name in c("deployments", "periods", "observations")) {
    survey[[name]] <- survey[[name]][survey[[name]]$deployment %in% cameras$deployment[!is_lost], ]
  }
  fit <- fit_sambar(survey, density = ~ east + session, spatial = FALSE, chains = 1, seed = toss)
  change <- function(places) {
    estimate_change(estimate_density(fit, "session", places), reference = "heads")
  }
  own_sites <- survey$deployments[c("east", "session")]
  rows <- rbind(as.data.frame(change(NULL)), as.data.frame(change(own_sites)))
  cbind(rows$estimate, rows$lower <= 1 & rows$upper >= 1)
}

tosses <- suppressWarnings(suppressMessages(lapply(seq_len(replicates(100)), one_toss)))
tosses <- simplify2array(tosses)
report(data.frame(
  over = c("the same sites (default)", "each session's own sites"),
  ratio = apply(tosses[, 1, ], 1, stats::median), covered = rowMeans(tosses[, 2, ])
))
