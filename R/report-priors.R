# The priors in a report.

prior_subjects <- c(
  intercept = "The intercept", intercept_sd = "The intercept",
  detection_intercept = "The intercept of detection", slab_sd = "The size of an effect",
  site_sd = "Lasting differences between cameras",
  session_sd = "A camera's differences between sessions",
  occupancy_site_sd = "Lasting differences in occupancy", group_sd = "Random intercepts",
  field_sd = "The spatial field", sigma = "How far detection reaches",
  angle_sigma = "How wide detection is", shape = "How steeply detection falls",
  floor = "Where detection levels off", cosine_sd = "Bends in the detection function",
  picture = "How far a picture shows animals", spread = "The spread of a herd",
  herd_size = "The mean size of a herd", herd_shape = "How alike herds' sizes are",
  shift = "Where the steps of activity start", activity_sd = "The roughness of the daily curve",
  departure_sd = "How sites' daily curves differ", activity_effect_sd = "Effects on the daily curve"
)

# The names of the priors that are for some variable of the fit.
used_priors <- function(fit) {
  stems <- sub("^angle_shape$", "shape", variable_stems(variable_names(fit)))
  has_groups <- any(vapply(fit$designs, \(design) length(terms_of(design, "levels")) > 0, NA))
  intersect(names(fit$priors), c(
    stems, "intercept_sd", if (has_effects(fit)) "slab_sd", if (has_groups) "group_sd",
    if ("cosine" %in% stems) "cosine_sd", if ("night_effect" %in% stems) "activity_effect_sd"
  ))
}

priors_block <- function(fits) {
  fits <- unlist(lapply(unname(fits), species_fits), recursive = FALSE)
  names <- unique(unlist(lapply(fits, used_priors)))
  shown <- \(prior) paste(if (is.numeric(prior)) signif(prior, 3) else prior, collapse = " and ")
  values <- vapply(names, FUN.VALUE = "", function(name) {
    values <- setdiff(vapply(fits, \(fit) shown(fit$priors[[name]]), ""), "")
    if (length(values) == 1) sub("^.* and Inf$", "flat", values) else "differs by species"
  })
  table <- html_table(
    list("Prior for" = unname(prior_subjects[names]), Name = names, Setting = unname(values)),
    sprintf(
      "A pair is a centre and a spread. The help of %s gives the form of each prior.",
      model_words(fits[[1]])$fitter
    )
  )
  if (!is.null(table)) html_fold(table, "Priors", closed = TRUE)
}
