#' Do the maps predict new sites?
#'
#' Five-fold cross-validation of Tomcat under the defaults, with `density = ~ .`. A score is the
#' negative binomial log density of each held-out site's number of intervals with a picture, summed,
#' less that of a model with an intercept only: higher is better. `map` plugs in the one map that a
#' model gives, with its own dispersion. `predictive` averages over its uncertainty too.
#'
#' At Kananaskis, the ten commonest species have 386 covariates and no coordinates, and sites are
#' held out at random, in three different splits. For the sambar and six of Nkhotakota's species,
#' sites are held out in five spatial blocks, and mgcv has a field and a shrinkage smooth of each
#' covariate.
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)

site_totals <- function(survey, species) {
  fit <- suppressWarnings(fit_tomcat(
    survey, species, chains = 1, iter_warmup = 0, iter_sampling = 10
  ))
  units <- fit$units
  sites <- units[!duplicated(units$site), c("site", "longitude", "latitude")]
  data.frame(
    sites, survey$covariates[match(sites$site, survey$covariates$site), -1],
    hits = duiker:::unit_counts(fit), days = units$days,
    intervals = fit$model$observation_intervals, check.names = FALSE
  )
}

# `means` and `sizes` have a row for each draw.
log_score <- function(hits, means, sizes) {
  vapply(seq_along(hits), \(i) log(mean(stats::dnbinom(hits[[i]], sizes, mu = means[, i]))), 0)
}

tomcat_scores <- function(survey, species, held) {
  kept <- subset(survey, site = setdiff(survey$covariates$site, held$site))
  fit <- suppressWarnings(fit_tomcat(
    kept, species, ~., chains = 2, iter_warmup = 200, iter_sampling = 500, seed = 1,
    progress = FALSE
  ))
  # A few pictures share an interval.
  hits <- \(rates) t(-held$intervals * held$days * expm1(-t(rates) / held$intervals))
  held$row <- seq_len(nrow(held))
  rates <- posterior::as_draws_matrix(estimate_rate(fit, "row", held))
  sizes <- as.vector(fit$draws("site_sd"))^-2
  cbind(
    tomcat_map = log_score(held$hits, hits(rbind(predict(fit, held)$estimate / 2)), median(sizes)),
    tomcat_predictive = log_score(held$hits, hits(unclass(rates)), sizes)
  )
}

mgcv_scores <- function(terms, kept, held) {
  formula <- stats::reformulate(c("offset(log(days))", terms), "hits")
  fit <- suppressWarnings(mgcv::gam(formula, mgcv::nb(), kept, method = "REML"))
  eta <- stats::predict(fit, held, se.fit = TRUE)
  draws <- outer(stats::qnorm(stats::ppoints(200)), eta$se.fit) + rep(eta$fit, each = 200)
  size <- fit$family$getTheta(TRUE)
  cbind(log_score(held$hits, exp(rbind(eta$fit)), size), log_score(held$hits, exp(draws), size))
}

validate <- function(survey, species, in_blocks, split) {
  sites <- site_totals(survey, species)
  set.seed(split)
  fold <- sample(rep_len(1:5, nrow(sites)))
  if (in_blocks) fold <- stats::kmeans(sites[c("longitude", "latitude")], 5, nstart = 20)$cluster
  scores <- do.call(rbind, lapply(1:5, function(block) {
    kept <- sites[fold != block, ]
    held <- sites[fold == block, ]
    values <- vapply(kept[names(survey$covariates)[-1]], \(x) length(unique(x)), 1)
    terms <- c(
      sprintf("s(%s, bs = 'ts', k = 5)", names(values)[values >= 5]),
      names(values)[values %in% 2:4],
      "s(longitude, latitude, bs = 'gp', k = 50)"
    )
    peer <- if (in_blocks) mgcv_scores(terms, kept, held) else matrix(NA, nrow(held), 2)
    data.frame(
      tomcat_scores(survey, species, held), mgcv_map = peer[, 1], mgcv_predictive = peer[, 2],
      null = mgcv_scores(NULL, kept, held)[, 1]
    )
  }))
  scores[names(scores) != "null"] - scores$null
}

validate_all <- function(name, survey, species, in_blocks, split = 1) {
  scores <- lapply(species, validate, survey = survey, in_blocks = in_blocks, split = split)
  scores <- Reduce(`+`, scores)
  data.frame(
    survey = name, species = length(species), split, lapply(scores, \(x) round(sum(x))),
    tomcat_map_se = round(stats::sd(scores$tomcat_map) * sqrt(nrow(scores)))
  )
}

report(suppressMessages({
  kananaskis <- kananaskis_survey()
  sambar <- sambar_survey()
  sambar$covariates[c("Latitude", "Longitude")] <- NULL
  nkhotakota <- nkhotakota_survey()
  rbind(
    do.call(rbind, lapply(1:3, function(split) {
      validate_all("Kananaskis", kananaskis, commonest_species(kananaskis), FALSE, split)
    })),
    validate_all("Sambar", sambar, commonest_species(sambar), TRUE),
    validate_all("Nkhotakota", nkhotakota, commonest_species(nkhotakota)[1:6], TRUE)
  )
}))
