#' Fit a model to every species
#'
#' Fits one model, with the same formulas, to each species of a survey. If you have started
#' `mirai::daemons()`, the species are shared among them; otherwise they run in turn, each with its
#' chains in parallel. The draws are the same either way.
#'
#' A species that cannot be fitted is named in a warning and left out, and the other fits are kept.
#'
#' @param species The species to fit. By default, all but blanks, people, vehicles and unknowns.
#' @param exclude Species to leave out.
#' @param ... Passed to `model`.
#' @param model The function that fits one species: [fit_tomcat()], [fit_occupancy()], [fit_ctds()],
#'   [fit_rem()] or [fit_activity()].
#' @inheritParams fit_tomcat
#' @return A list of fits named by species, commonest first unless `species` gives the order. Its
#'   attribute `problems` is a tibble of each `species`, `kind` (`"error"` or `"warning"`) and
#'   `message`. `summary()` gives a row for each fit. [predict()][predict.duiker_fit],
#'   [check_fit()] and each `estimate_*()` answer for all of them, with a column `species`.
#'   [autoplot()] draws the `most` (default 14) likeliest variables against the species.
#' @seealso [estimate_overlap()]
#' @export
#' @examples
#' fits <- fit_community(simulate_tomcat(species = 2, seed = 1), density = ~ ., seed = 1)
#' fits
#'
#' survey <- simulate_occupancy(share = c(0.3, 0.7), seed = 1)
#' estimate_occupancy(fit_community(survey, model = fit_occupancy, seed = 1))
fit_community <- function(survey, species = NULL, exclude = NULL, ..., model = fit_tomcat,
                          seed = NULL, progress = TRUE) {
  check_survey(survey)
  check_model(model)
  species <- community_species(survey, species, exclude)
  with_survey <- \(fits) lapply(fits, `[[<-`, "survey", survey)
  outcomes <- without_repeated_messages(map_tasks(
    rlang::set_names(species), fit_one_species,
    survey = survey, model = model, arguments = list(...), seed = resolve_seed(seed),
    progress = check_flag(progress), label = "Fitting species",
    salvage = \(outcomes) with_survey(task_values(outcomes))
  ))
  problems <- community_problems(outcomes)
  fits <- task_values(outcomes)
  warn_of_community_problems(problems, length(fits))
  new_community(share_items(with_survey(fits)), problems)
}

check_model <- function(model, call = caller_env()) {
  arguments <- if (is.function(model)) names(formals(model))
  if (!"species" %in% arguments || !"..." %in% arguments && !"seed" %in% arguments) {
    expected <- "a function that fits a species, such as `fit_occupancy` (without quotes)"
    stop_argument(model, expected, "model", call)
  }
}

community_species <- function(survey, species, exclude, call = caller_env()) {
  resolve <- \(names) resolve_species(survey, names, several = TRUE)
  chosen <- if (is.null(species)) wild_species(survey) else resolve(species)
  chosen <- setdiff(chosen, if (length(exclude) > 0) resolve(exclude))
  if (length(chosen) == 0) stop_duiker("There is no species left to fit.", "data", call = call)
  chosen
}

fit_one_species <- function(species, survey, model, arguments, seed) {
  seed <- species_seed(seed, species)
  fit <- rlang::inject(model(survey, species, !!!arguments, seed = seed, progress = FALSE))
  check_duiker_fit(fit, arg = "model()")
  # A daemon would send back a copy with each species.
  `[[<-`(fit, "survey", NULL)
}

community_problems <- function(outcomes) {
  errors <- lapply(outcomes, `[[`, "error")
  warnings <- lapply(outcomes, `[[`, "warnings")
  counts <- c(lengths(errors), lengths(warnings))
  tibble::tibble(
    species = rep(rep(names(outcomes), 2), counts),
    kind = rep(rep(c("error", "warning"), each = length(outcomes)), counts),
    message = as.character(unlist(c(errors, warnings), use.names = FALSE))
  )
}

warn_of_community_problems <- function(problems, fitted, call = caller_env()) {
  failed <- problems[problems$kind == "error", ]
  if (fitted == 0) {
    stop_duiker(
      c("No species could be fitted.", x = "{failed$message[[1]]}"), "community", call = call
    )
  }
  if (nrow(failed) > 0) {
    causes <- sprintf(
      "{.val {failed$species[[%1$d]]}}: {failed$message[[%1$d]]}",
      seq_len(nrow(failed))
    )
    warn_duiker(
      c("{nrow(failed)} species could not be fitted.", rlang::set_names(causes, "x")),
      "failed_species"
    )
  }
  doubtful <- unique(problems$species[problems$kind == "warning"])
  if (length(doubtful) > 0) {
    warn_duiker(c(
      "The fit{?s} of {.val {doubtful}} gave warnings.",
      i = "{.code attr(fits, \"problems\")} has them."
    ), "community")
  }
}

#' @export
`[.duiker_community` <- function(x, i) {
  fits <- unclass(x)[i]
  if (length(fits) == 0 || anyNA(names(fits))) {
    stop_duiker("Choose from the fitted species: {.val {some(names(x), 20)}}.", "species")
  }
  problems <- attr(x, "problems")
  new_community(fits, problems[problems$species %in% names(fits), ])
}

#' @export
summary.duiker_community <- function(object, ...) {
  rows <- lapply(unname(object), function(fit) {
    worst <- worst_convergence(fit)
    data.frame(c(
      list(species = fit$species), regression_totals(fit),
      list(max_rhat = worst[["rhat"]], min_ess = round(worst[["ess"]]))
    ))
  })
  tibble::as_tibble(do.call(rbind, rows))
}

# Nothing, for a model that does not count records at sites.
regression_totals <- function(fit) {
  counted <- model_words(fit)$counted
  if (!is.null(counted)) {
    counts <- unit_counts(fit)
    sites <- length(unique(fit$units$site[counts > 0]))
    totals <- list(sites, sum(counts), length(likely_effects(fit)))
    stats::setNames(totals, c("sites", counted, "effects"))
  }
}

#' @export
print.duiker_community <- function(x, ...) {
  words <- model_words(x[[1]])
  writeLines(c(
    sprintf("%s fits of %d species", words$name, length(x)),
    sprintf(
      "Sites and %s are those with %s; effects have inclusion above 0.5.", words$counted,
      words$meaning
    )
  ))
  print(as.data.frame(summary(x)), row.names = FALSE, digits = 3)
  problems <- attr(x, "problems")
  kinds <- c(error = "Not fitted", warning = "Warning")[problems$kind]
  writeLines(strwrap(sprintf("%s, %s: %s", kinds, problems$species, problems$message), exdent = 2))
  invisible(x)
}
