#' The usual model, beside unmarked
#'
#' Nkhotakota's elephants, with each site and period a row, seven covariates, and
#' `site_effects = FALSE, spatial = FALSE, inclusion = 1`. unmarked 1.5 is given
#' `detection_history()` as it is. `gap` is the difference in unmarked's standard errors. unmarked
#' takes a part week as a whole one, and has no prior. The `baseline` is its fit to a history that
#' was made without duiker. More than five terms are selected among by default, which shrinks the
#' weak ones to zero: `selected` is that fit, without `inclusion = 1`.
source(file.path("bench", "occupancy-surveys.R"), local = TRUE)
data <- nkhotakota()
figures <- function(inclusion) {
  fit <- fit_occupancy(
    data$survey, "elephant", data$habitat, site_effects = FALSE, spatial = FALSE,
    inclusion = inclusion, seed = 1
  )
  c(utils::head(coef(fit), -1), "mean occupancy" = estimate_occupancy(fit)$estimate)
}
history <- detection_history(data$survey, "elephant")
terms <- paste0("scale(", all.vars(data$habitat), ")", collapse = " + ")
peer <- in_peer("unmarked", history = history, terms = terms, function(history, terms) {
  frame <- unmarked::unmarkedFrameOccu(history$y, history$covariates, list(effort = history$effort))
  fit <- unmarked::occu(stats::as.formula(paste("~1 ~", terms)), frame)
  list(
    estimate = c(unmarked::coef(fit, "state"), mean(unmarked::predict(fit, "state")$Predicted)),
    se = c(unmarked::SE(fit, "state"), NA)
  )
})
ours <- figures(1)
selected <- figures(NULL)
report(data.frame(
  quantity = names(ours), duiker = ours, unmarked = peer$estimate, se = peer$se,
  gap = (ours - peer$estimate) / peer$se, baseline = peer_job("occupancy_unmarked", "unmarked")[-1],
  selected, selected_gap = (selected - peer$estimate) / peer$se
))
