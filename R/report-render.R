#' Write a report of a fit
#'
#' Makes one HTML file that needs no network: the findings in plain words, the estimates with their
#' units and plots, the survey and what was set aside, the checks of the model, and a paragraph of
#' methods with its references. It needs the rmarkdown package and Pandoc, which RStudio has.
#'
#' To write your own text around these, start from the report's source with
#' `rmarkdown::draft("report.Rmd", "survey-report", package = "duiker")`. It calls `report_parts()`.
#'
#' A report of density has a row for each species. If the model tells strata apart, it has a row for
#' each of those, and their total. If it tells sessions apart, it has their change and trend. So
#' has a report of occupancy, for sessions and for a column `year`.
#'
#' @param x A fit from [fit_ctds()], [fit_rem()], [fit_tomcat()] or [fit_occupancy()], or the fits
#'   of one of those from [fit_community()].
#' @param file The path to write to. A file that is already there is replaced.
#' @param title The report's title. By default it names the species.
#' @param area For a density fit, the km² that the sites represent, to report abundance too: one
#'   number, or a vector that is named by the strata. By default, the areas of the survey's strata.
#'   To sum over the map, name the column of `newdata` that has each cell's area.
#' @param newdata A grid to map, as [predict()][predict.duiker_fit] takes it. If a data frame lacks
#'   the formula's columns of time, such as `session`, the map is of the last session.
#' @inheritParams fit-arguments
#' @returns `survey_report()` returns `file`, invisibly. `report_parts()` returns a list of `title`,
#'   `findings`, `estimates`, `survey`, `checks` and `methods`, each of which prints as HTML in an R
#'   Markdown chunk.
#' @export
#' @examplesIf requireNamespace("rmarkdown", quietly = TRUE) && rmarkdown::pandoc_available()
#' fit <- fit_ctds(simulate_ctds(sites = 20, seed = 1), truncation = c(0, 12), seed = 1)
#' survey_report(fit, tempfile(fileext = ".html"), area = 250)
#' report_parts(fit)$findings
survey_report <- function(x, file, title = NULL, area = NULL, level = 0.9, newdata = NULL) {
  check_report(x, title, area, level, newdata)
  check_report_file(file)
  check_package("rmarkdown", "to write a report")
  if (!rmarkdown::pandoc_available()) {
    stop_duiker("A report needs Pandoc: see {.url https://pandoc.org/installing.html}.", "package")
  }
  # Rendering writes beside its source, and the package's folder may be read-only.
  folder <- tempfile("report")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  template <- file.path("rmarkdown", "templates", "survey-report", "skeleton", "skeleton.Rmd")
  source <- file.path(folder, "report.Rmd")
  file.copy(system.file(template, package = "duiker"), source, copy.mode = FALSE)
  # The page needs no script, and some mail filters refuse a file that has one.
  rlang::local_options(rmarkdown.html_dependency.header_attr = FALSE)
  params <- list(fit = x, title = title, area = area, level = level, newdata = newdata)
  page <- rmarkdown::render(
    source, params = params, envir = new.env(parent = baseenv()), quiet = TRUE
  )
  if (!suppressWarnings(file.copy(page, file, overwrite = TRUE))) {
    stop_duiker("Cannot write to {.val {file}}.", "file")
  }
  invisible(file)
}

#' @rdname survey_report
#' @export
report_parts <- function(x, title = NULL, area = NULL, level = 0.9, newdata = NULL) {
  fits <- check_report(x, title, area, level, newdata)
  warnings <- character()
  # R's own warnings are for the console, and mean nothing to the report's reader.
  keep <- function(warning) {
    warnings <<- c(warnings, plain_message(warning))
    tryInvokeRestart("muffleWarning")
  }
  report <- tryCatch(
    withCallingHandlers(duiker_warning = keep, suppressMessages({
      model <- switch(intersect(class(fits[[1]]), reported_models),
        duiker_ctds = density_report(join_species_fits(fits), area, newdata, level),
        duiker_tomcat = habitat_report(fits, newdata, level),
        duiker_occupancy = occupancy_report(fits, newdata, level)
      )
      c(model, checks_report(fits))
    })),
    error = identity
  )
  if (inherits(report, "error")) {
    stop_duiker("Cannot make the report: {plain_message(report)}", "report")
  }
  cautions <- without_backticks(unique(c(
    kept_warnings(fits), report$cautions, failed_species_caution(x), report$doubts, warnings
  )))
  survey <- fits[[1]]$survey
  parts <- list(
    title = list(
      html_tag("h1", title %||% report$title), html_text(report_byline(survey), "quiet")
    ),
    findings = c(
      lapply(report$findings, html_text, "finding"),
      lapply(cautions, html_text, "caution")
    ),
    estimates = report$estimates,
    survey = c(survey_blocks(survey), report$records),
    checks = report$checks,
    methods = methods_blocks(fits, report$methods, level)
  )
  lapply(parts, \(blocks) structure(Filter(length, blocks), class = "duiker_report_part"))
}

# Each once, after the species that it is about. The checks speak of convergence themselves.
kept_warnings <- function(fits) {
  warnings <- lapply(fits, `[[`, "warnings")
  species <- rep(names(fits), lengths(warnings))
  warnings <- as.character(unlist(warnings))
  kept <- unique(warnings[!startsWith(warnings, "The chains have not run long enough")])
  vapply(kept, USE.NAMES = FALSE, FUN.VALUE = "", function(warning) {
    whose <- species[warnings == warning]
    is_named <- length(fits) == 1 || grepl(paste0("\"", whose[[1]], "\""), warning, fixed = TRUE)
    if (is_named) warning else paste0(few_in_words(whose), ": ", warning)
  })
}

failed_species_caution <- function(x) {
  problems <- attr(x, "problems")
  failed <- unique(problems$species[problems$kind == "error"])
  if (length(failed) > 0) paste0("No model could be fitted to ", in_words(failed), ".")
}

reported_models <- c("duiker_ctds", "duiker_tomcat", "duiker_occupancy")

# Returns the fits as a plain list.
check_report <- function(x, title, area, level, newdata, call = caller_env()) {
  is_several <- is.list(x) && !inherits(x, "duiker_fit") && length(x) > 0 &&
    all(vapply(x, inherits, TRUE, reported_models))
  fits <- if (is_several) lapply(x, identity) else list(x)
  for (fit in fits) {
    expected <- "a fit from fit_ctds(), fit_rem(), fit_tomcat() or fit_occupancy(), or several"
    check_duiker_fit(fit, reported_models, expected, "x", call)
  }
  settings <- \(fit) {
    model <- if (inherits(fit, "duiker_ctds")) dim(fit$stored)[1:2] else fit$model
    list(class(fit), fit$survey, model, fit$activity$time, lapply(fit$designs, `[[`, "formula"))
  }
  if (!all(vapply(fits, \(fit) identical(settings(fit), settings(fits[[1]])), TRUE))) {
    stop_duiker(
      "The fits of one report must share their survey and model.", "argument", call = call
    )
  }
  check_package("htmltools", "to write a report", call)
  check_string(title, allow_null = TRUE, call = call)
  check_level(level, call)
  if (!is.null(area) && !inherits(fits[[1]], "duiker_ctds")) {
    stop_duiker(
      "{.arg area} needs a density, from {.fn fit_ctds} or {.fn fit_rem}.", "argument", call = call
    )
  }
  if (!is.null(area) && !is_grid_area(area, newdata)) {
    with_group_areas(place_groups(fits[[1]], NULL, NULL), area, fits[[1]], call)
  }
  if (!is.null(newdata)) check_newdata(newdata, call = call)
  stats::setNames(fits, make.unique(vapply(fits, \(fit) toString(fit$species), "")))
}

check_report_file <- function(file, call = caller_env()) {
  if (missing(file)) stop_duiker("{.arg file} must say where to write.", "argument", call = call)
  if (!grepl("\\.html?$", check_string(file, call = call), ignore.case = TRUE)) {
    stop_argument(file, "a path that ends in .html", "file", call)
  }
  if (!dir.exists(dirname(file)) || dir.exists(file)) {
    stop_duiker("Cannot write to {.val {file}}: check its folder.", "file", call = call)
  }
}

report_byline <- function(survey) {
  facts <- c(
    count_of(nrow(survey_effort(survey)), "site"),
    if (has_dates(survey)) paste(survey_dates(survey), collapse = " to ")
  )
  paste0("A camera-trap survey of ", toString(facts), ".")
}

#' @exportS3Method knitr::knit_print
knit_print.duiker_report_part <- function(x, ...) { # nolint: object_name_linter.
  blocks <- vapply(x, \(block) if (is.character(block)) block else figure_html(block), "")
  # Pandoc passes a raw block through, so nothing in it is read as Markdown.
  knitr::asis_output(paste0("\n```{=html}\n", paste(blocks, collapse = "\n"), "\n```\n"))
}

#' @export
print.duiker_report_part <- function(x, ...) {
  writeLines(vapply(
    x, \(block) if (is.character(block)) block else paste("Figure:", block$caption), ""
  ))
  invisible(x)
}
