#' Placebos on real surveys
#'
#' A coin decides a label that can have no effect, 100 times, and the table has the share of 90%
#' intervals that cover "no difference". In Minnesota (Iannarilli and colleagues) the coin is tossed
#' for each site in each season, under Tomcat. For the sambar (Cally and colleagues) it says which
#' half of each camera's time is "heads", under distance sampling. `effect` is the coefficient from
#' `estimate_effects()`, and `change` the ratio from `estimate_change()`.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
toss <- \(n) sample(c("heads", "tails"), n, replace = TRUE)

intervals <- function(fit, means) {
  effects <- estimate_effects(fit)
  columns <- c("estimate", "lower", "upper")
  rows <- rbind(
    exp(as.data.frame(effects[effects$term == "cointails", columns])),
    as.data.frame(estimate_change(means(fit, by = "coin"))[columns])
  )
  data.frame(interval = c("effect", "change"), rows, truth = 1)
}

minnesota <- suppressMessages(minnesota_survey())
tossed_seasons <- function(species) {
  unit <- paste(minnesota$deployments$site, minnesota$deployments$session)
  minnesota$deployments$coin <- toss(length(unit))[match(unit, unit)]
  subset(minnesota, species = species)
}
seasons <- run_study(
  data.frame(species = c("Wolf", "Coyote", "BlackBear")), tossed_seasons,
  \(survey) intervals(fit_tomcat(survey, density = ~coin, progress = FALSE), estimate_rate),
  replicates(100), seed = 1
)

tossed_halves <- halved_sambar()
halves <- run_study(
  data.frame(species = "sambar"), \(species) tossed_halves(),
  function(survey) {
    survey$deployments$coin <- factor(survey$deployments$coin)
    intervals(fit_sambar(survey, density = ~coin), estimate_density)
  },
  replicates(100), seed = 1
)

columns <- c("species", "interval", "failed", "warned", "coverage", "coverage_mcse", "width")
report(rbind(as.data.frame(seasons[columns]), as.data.frame(halves[columns])))
