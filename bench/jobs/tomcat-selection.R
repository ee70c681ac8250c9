#' Does Tomcat invent habitat effects?
#'
#' Twenty simulated surveys for each row, of 532 sites with 220 density and 10 detection covariates
#' and with ordinary variation between cameras. A false covariate has no effect but an inclusion
#' above 0.95. An effect of 0.4 or more is found if it, or a neighbouring buffer, has an inclusion
#' above 0.5. The published model, which has no site effects, gets one short chain.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)

score <- function(case, model) {
  published <- list(
    site_effects = FALSE, activity_model = "steps", smooth = FALSE, inclusion = 0.1, chains = 1,
    iter_sampling = 500
  )
  fit <- do.call(fit_tomcat, c(case_survey(case), if (model == "published") published))
  inclusion <- estimate_effects(fit)$inclusion
  variable <- (seq_along(case$truth$a) - 1) %/% 11
  is_found <- \(i) any(inclusion[intersect(i + -1:1, which(variable == variable[[i]]))] > 0.5)
  found <- vapply(which(abs(case$truth$a) >= 0.4), is_found, NA)
  scores <- c(
    "false covariates a fit" = sum(inclusion > 0.95 & c(case$truth$a, case$truth$b) == 0),
    "share of effects found" = if (length(found) > 0) mean(found)
  )
  data.frame(measure = names(scores), estimate = scores, lower = 0, upper = 0, truth = 0)
}

study <- run_study(
  data.frame(model = c("default", "default", "published"), effects = c(6, 0, 6)),
  \(effects) tomcat_case(sample.int(1e9, 1), effects = effects), score, 20,
  seed = 1
)
study <- study[study$replicates > 0, ]
report(data.frame(study[c("model", "effects", "measure", "estimate")], mcse = study$bias_mcse))
