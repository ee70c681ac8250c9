# The maps of a report, for a fit or a community.

map_report <- function(fit, newdata, level) {
  if (is.null(newdata)) {
    return(NULL)
  }
  fits <- if (is_community(fit)) unclass(fit) else species_fits(fit)
  newdata <- at_latest_times(newdata, fits[[1]])
  maps <- lapply(unname(fits), function(own) {
    map <- stats::predict(own, newdata, level = level)
    # A grid may be in other coordinates than the cameras, which then cannot be marked.
    plot <- tryCatch(plot_map(map, cameras = TRUE), duiker_error = \(error) plot_map(map))
    caption <- c(
      paste0(
        "The ", tolower(model_words(own)$subject), of_species(own$species),
        " that the model predicts",
        attr(newdata, "when"), "."
      ),
      without_backticks(attr(map, "notes"))
    )
    html_figure(plot, paste(caption, collapse = " "), 5.5)
  })
  list(blocks = c(list(html_heading("Map")), maps))
}

# A grid with the last session's values of the formula's columns of time, and `when` that is in
# words. A grid that has any of those columns says itself when it is for.
at_latest_times <- function(newdata, fit) {
  design <- main_design(fit)
  times <- Filter(\(name) is_time_key(name, fit), design$variables)
  if (is_raster(newdata) || length(times) == 0 || any(times %in% names(newdata))) {
    return(newdata)
  }
  last <- which.max(match(fit$units$session, session_levels(fit$survey)))
  for (name in times) newdata[[name]] <- rep(design$data[[name]][last], nrow(newdata))
  values <- vapply(design$data[times], \(x) as.character(x[last]), "")
  attr(newdata, "when") <- paste(" for", in_words(paste(times, values)))
  newdata
}
