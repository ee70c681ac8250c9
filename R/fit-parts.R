# What the shared code asks of a model about itself, so that it need not know which model it has.

# A fit's first formula is the one that its maps and means are of.
main_design <- function(fit) {
  fit$designs[[1]]
}

# What one of a fit's formulas models: its `label`, the `link` and the draws of its `intercept`.
# Under a logit link, `spread` may give the draws of the sd of site effects to average over.
part_scale <- function(fit, part = main_design(fit)$part) UseMethod("part_scale")

# The model's `name` and its `fitter`. A model of counts at sites adds the name of what is `counted`
# and its `meaning`, the `subject` of its main formula, and how to read its `effects`.
model_words <- function(fit) UseMethod("model_words")

#' @export
model_words.duiker_fit <- function(fit) {
  list(name = "Model")
}

log_effect_words <- "For density they are on the log scale, where 0.7 doubles it."
