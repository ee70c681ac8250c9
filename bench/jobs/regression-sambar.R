#' Do covariates move the sambar's density?
#'
#' The headline density of the sambar (Cally and colleagues) under the defaults, with no covariates,
#' with five, and with all of them under selection, for five seeds each. `cv_range` is the greatest
#' CV over the least, less 1. The second table is the stratum with no records, as the first level of
#' its factor and as the last.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
sambar <- read_sambar("site_data.csv")
sambar$covariates[c("Latitude", "Longitude")] <- NULL
five <- ~ BIO12 + Elevation + TreeDensity + PastureDistance + ForestEdge

headline <- function(model, ...) {
  densities <- do.call(rbind, lapply(1:5, function(seed) {
    as.data.frame(estimate_density(suppressWarnings(fit_sambar(sambar, ..., seed = seed))))
  }))
  data.frame(
    model, density = mean(densities$estimate), cv = mean(densities$cv),
    cv_range = max(densities$cv) / min(densities$cv) - 1
  )
}
table <- rbind(
  headline("no covariates"), headline("five covariates", density = five),
  headline("all, under selection", density = ~.)
)
report(cbind(table, over_none = table$density / table$density[[1]]))

places <- sambar$deployments[match(sambar$covariates$site, sambar$deployments$site), ]
strata <- c("north-west", "south-west", "centre", "east")
stratum <- strata[ifelse(
  places$longitude < 144.5, 1 + (places$latitude < -36.6), 3 + (places$longitude > 147)
)]
stopifnot(!any(sambar$observations$site %in% places$site[stratum == "north-west"]))
empty_stratum <- function(position, levels) {
  sambar$covariates$stratum <- factor(stratum, levels)
  fit <- suppressWarnings(fit_sambar(sambar, density = ~stratum))
  densities <- suppressMessages(estimate_density(fit, by = "stratum"))
  row <- densities[densities$stratum == "north-west", ]
  draws <- posterior::as_draws_array(row)
  data.frame(
    position, row[c("stratum", "estimate", "lower", "upper")], mcse = posterior::mcse_median(draws)
  )
}
report(part = "empty-stratum", rbind(
  empty_stratum("first", strata), empty_stratum("last", rev(strata))
))
