#' Decorrelate covariates across variables and buffers
#'
#' Makes each covariate say only what the more basic ones do not, so that its effect reads as an
#' additional one. [fit_tomcat()] does not need this; it is an aid to interpretation.
#'
#' First, each variable that is not in `keep` is replaced by its residual on the `keep` variables
#' at the same buffer. Then every variable is replaced by its residual on its own smaller buffers.
#' A `keep` variable without buffers is regressed out at all of them.
#'
#' A column that changes is renamed, from `rain_500` to `rain_resid_500`, so that a raw grid cannot
#' be given by mistake to a fit of decorrelated covariates.
#'
#' @param sites A data frame with a row for each site, and columns named `variable_radius`, as
#'   [widen_covariates()] makes them. Columns that are not numbers pass through, as do `site`,
#'   `deployment`, `session`, `latitude` and `longitude`.
#' @param keep The names of the main variables, without their radius. `NULL` skips the first step.
#' @param newdata A data frame, an sf object or a terra SpatRaster with the same covariates.
#' @return `sites` with the new columns in place of the old. If `newdata` is given, `newdata`
#'   instead, changed by the regressions that were fitted at the sites.
#' @export
#' @examples
#' forest <- runif(40)
#' sites <- data.frame(
#'   forest_100 = forest, forest_500 = forest + rnorm(40, sd = 0.1),
#'   rain_100 = forest + rnorm(40), rain_500 = forest + rnorm(40)
#' )
#' round(cor(decorrelate_covariates(sites, keep = "forest")), 2)
#' decorrelate_covariates(sites, keep = "forest", newdata = sites[1:2, ] + 0.1)
decorrelate_covariates <- function(sites, keep, newdata = NULL) {
  call <- rlang::current_env()
  if (missing(keep)) {
    stop_duiker(
      "{.arg keep} must name the variables to keep as they are, or be {.code NULL}.",
      "argument"
    )
  }
  covariates <- numeric_covariates(sites, c("latitude", "longitude"))
  steps <- residual_steps(names(covariates), keep)
  changed <- as.character(unique(vapply(steps, `[[`, "", "column")))
  renamed <- sub(paste0("(", buffer_suffix, ")?$"), "_resid\\1", changed)
  target <- check_newdata(newdata %||% sites)
  taken <- intersect(renamed, names(target))
  if (length(taken) > 0) {
    stop_duiker("There is already a column called {.val {taken}}.", "covariate")
  }
  if (length(changed) == 0) {
    return(target)
  }
  used <- unique(unlist(steps))
  steps <- lapply(steps, lapply, match, used)
  as_matrix <- \(columns) do.call(cbind, lapply(columns, as.double))
  fitted <- call_core(rs_fit_residuals(list(columns = as_matrix(covariates[used]), steps = steps)))
  steps <- Map(\(step, own) c(step, list(coefficients = own)), steps, fitted)
  residuals <- map_cells(target, used, function(cells, rows) {
    columns <- as_matrix(matching_covariates(covariates[used], cells, call))
    left <- call_core(rs_take_residuals(list(columns = columns, steps = steps)))
    stats::setNames(left, used)[changed]
  })
  for (name in changed) target[[name]] <- residuals[[name]]
  names(target)[match(changed, names(target))] <- renamed
  target
}

buffer_suffix <- "_[0-9]+(?:\\.[0-9]+)?"

# `forest_500` is the variable `forest` at the radius 500. Other names have no radius.
split_buffers <- function(names) {
  variable <- sub(paste0(buffer_suffix, "$"), "", names)
  data.frame(variable, radius = as.numeric(substring(names, nchar(variable) + 2)))
}

# The regressions across variables, and then those within each. They are in the order that they are
# run, each a `column` and those that it is `on`.
residual_steps <- function(names, keep, call = caller_env()) {
  parts <- split_buffers(names)
  unknown <- setdiff(keep, parts$variable)
  if (length(unknown) > 0) {
    stop_duiker(c(
      "{.arg keep} names {.val {unknown}}, which {.arg sites} does not have.",
      i = "Without their radii, its variables are {.val {unique(parts$variable)}}."
    ), "argument", call = call)
  }
  is_kept <- parts$variable %in% keep
  step <- \(i, on) list(column = names[[i]], on = names[on])
  across <- lapply(which(!is_kept), \(i) {
    step(i, which(is_kept & parts$radius %in% c(parts$radius[[i]], NA)))
  })
  # Largest first, so that each is regressed on smaller buffers that this pass has not yet changed.
  rising <- order(parts$variable, parts$radius)
  within <- lapply(rev(rising), function(i) {
    is_smaller <- parts$variable == parts$variable[[i]] & parts$radius < parts$radius[[i]]
    step(i, rising[which(is_smaller[rising])])
  })
  Filter(\(step) length(step$on) > 0, c(across, within))
}
