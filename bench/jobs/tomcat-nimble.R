#' Tomcat's posterior beside NIMBLE's
#'
#' The same model in both, with steps, site effects and no shift, on a case small enough for NIMBLE
#' to converge: 100 sites, 6 density and 2 detection covariates, 60,000 iterations. NIMBLE's
#' intercept is moved from hours to days. `z` is the difference of the means in combined Monte Carlo
#' errors. The last row is the largest of the 24 activity levels' differences.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
case <- tomcat_case(
  2,
  sites = 100, days = 20, variables = 2, buffers = 3, detectors = 2, effects = 2, rho = 0.3
)

nimble <- cached("tomcat-nimble-small", in_peer("nimble", function(file, case) {
  source(file)
  tomcat_nimble(case, 60000, 5000)$draws
}, shared_path("baselines", "tomcat_nimble.R"), case))
nimble[, "intercept"] <- nimble[, "intercept"] + log(24)
nimble <- nimble[, c(
  "intercept", "spread", sprintf("a[%d]", 1:6), sprintf("b[%d]", 1:2), sprintf("k[%d]", 1:24)
)]

fit <- do.call(fit_tomcat, c(case_survey(case), list(
  activity_model = "steps", inclusion = 0.1, smooth = FALSE,
  priors = list(shift = 0), chains = 1, iter_sampling = 50000, seed = 1
)))
ours <- unclass(fit$draws(
  c("intercept", "site_sd", "density", "detection", "activity"),
  format = "matrix"
))

compare <- function(ours, nimble, variable) {
  error <- sqrt(apply(ours, 2, posterior::mcse_mean)^2 + apply(nimble, 2, posterior::mcse_mean)^2)
  data.frame(
    variable, duiker = colMeans(ours), nimble = colMeans(nimble),
    z = (colMeans(ours) - colMeans(nimble)) / error,
    sd_ratio = apply(ours, 2, stats::sd) / apply(nimble, 2, stats::sd),
    nimble_ess = round(apply(nimble, 2, posterior::ess_mean))
  )
}
means <- compare(ours, nimble, colnames(ours))
inclusion <- compare(
  1 * (ours[, 3:10] != 0), 1 * (nimble[, 3:10] != 0), paste("inclusion of", colnames(ours)[3:10])
)
inclusion <- inclusion[inclusion$nimble < 0.999 | inclusion$duiker < 0.999, ]
report(rbind(means[1:10, ], inclusion, means[10 + which.max(abs(means$z[-(1:10)])), ]))
