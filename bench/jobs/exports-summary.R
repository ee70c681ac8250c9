#' The first summary
#'
#' `$summary()` of every variable of the group-adjusted model, as the first call in a new R process,
#' beside `posterior::summarise_draws()` on the same draws with its package already loaded. Each
#' time is the median of three.
ctds_case <- source_baseline("ctds_data.R")$ctds_case

report(do.call(rbind, lapply(c(1, 5), function(shape) {
  fit <- ctds_model()$sample(
    ctds_case(shape, shape), chains = 3, iter_warmup = 500, iter_sampling = 1500, seed = 1,
    refresh = 0
  )
  ours <- stats::median(replicate(3, in_new_process(\(fit) fit$summary(), fit)$seconds))
  draws <- fit$draws()
  theirs <- seconds(posterior::summarise_draws(draws), times = 3)
  data.frame(shape, duiker_seconds = ours, posterior_seconds = theirs, times = theirs / ours)
})))
