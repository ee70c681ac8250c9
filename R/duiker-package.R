#' @section Where to start:
#' * **How many are there?** [fit_ctds()] or [fit_rem()], then [estimate_density()].
#' * **Is it changing?** [estimate_change()] and [estimate_trend()], on an estimate by session.
#' * **Where is it?** [fit_occupancy()] or [fit_tomcat()], then [predict()][predict.duiker_fit].
#' * **When is it active?** [fit_activity()], and [estimate_overlap()] between species.
#'
#' Each starts from [camera_survey()] or [read_survey()], and [survey_report()] writes it up. See
#' `vignette("duiker")` for a tour, and `vignette("glossary")` for what is printed.
#' @keywords internal
#' @useDynLib duiker, .registration = TRUE
#' @importFrom rlang %||% .data caller_arg caller_env
"_PACKAGE"

#' @importFrom ggplot2 autoplot
#' @export
#' @examples
#' autoplot(simulate_tomcat(sites = 10, seed = 1))
ggplot2::autoplot
