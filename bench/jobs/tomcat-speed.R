#' Tomcat's speed beside NIMBLE
#'
#' A simulated survey of 532 sites and 230 covariates. ESS is the median bulk ESS of the intercept
#' and the six true coefficients. duiker's CPU time is all of `fit_tomcat()`; NIMBLE's is 6,000
#' iterations of one chain, without compiling. The second table grows the survey under the default
#' model, each fit in a new R process whose peak memory is given.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
case <- tomcat_case(1)
true <- which(case$truth$a != 0)

nimble <- cached("tomcat-nimble", in_peer("nimble", function(file, case) {
  source(file)
  tomcat_nimble(case, 6000)
}, shared_path("baselines", "tomcat_nimble.R"), case))
nimble_ess <- apply(nimble$draws[, c("intercept", sprintf("a[%d]", true))], 2, posterior::ess_bulk)

ours <- function(label, ...) {
  arguments <- c(case_survey(case), list(seed = 1, progress = FALSE, ...))
  time <- system.time(fit <- do.call(fit_tomcat, arguments))
  table <- fit$summary(c("intercept", sprintf("density[x%d]", true)))
  data.frame(
    model = label,
    wall_seconds = time[["elapsed"]],
    cpu_seconds = sum(time[1:2]),
    ess = stats::median(table$ess_bulk),
    least_ess = min(table$ess_bulk),
    rhat = sprintf("%.3f", max(table$rhat))
  )
}
table <- rbind(
  data.frame(
    model = "NIMBLE, steps",
    wall_seconds = NA,
    cpu_seconds = nimble$cpu_seconds,
    ess = stats::median(nimble_ess, na.rm = TRUE),
    least_ess = min(nimble_ess, na.rm = TRUE),
    rhat = NA
  ),
  ours("duiker, default"),
  ours("duiker, as NIMBLE", activity_model = "steps", inclusion = 0.1, smooth = FALSE)
)
table$ess_per_cpu_second <- table$ess / table$cpu_seconds
table$times_nimble <- table$ess_per_cpu_second / table$ess_per_cpu_second[[1]]
report(table)

grow <- function(sites, days, variables, buffers) {
  arguments <- case_survey(tomcat_case(1, sites, days, variables, buffers))
  environment(arguments$density) <- environment(arguments$detection) <- baseenv()
  run <- in_new_process(\(arguments) do.call(fit_tomcat, c(arguments, seed = 1))$species, arguments)
  data.frame(
    sites, days, covariates = variables * buffers + 10, seconds = run$seconds, peak_mb = run$peak_mb
  )
}
report(part = "scaling", rbind(
  grow(532, 60, 20, 11), grow(532, 600, 20, 11), grow(5320, 60, 20, 11), grow(5000, 60, 200, 10)
))
