#' Plot a fit of the group-adjusted model
#'
#' @param object A fit from the `$sample()` of [ctds_model()].
#' @param type `"detection"` draws the detection curve over the distances, which are divided by
#'   their availability so that the two should agree. `"availability"` draws where the nearest
#'   animal is expected, by group size. `"N"` draws the posterior of the number of animals.
#' @param ... Not used.
#' @return A ggplot.
#' @export
#' @examples
#' records <- data.frame(site = 1:3, distance = sqrt(runif(90, 0, 60)), count = 1:2)
#' fit <- ctds_model()$sample(ctds_data(records, breaks = 0:10), seed = 1)
#' autoplot(fit)
#' autoplot(fit, "availability")
autoplot.duiker_groups_fit <- function(object, type = c("detection", "availability", "N"), ...) {
  check_no_dots(...)
  switch(check_choice(type),
    detection = plot_groups_detection(object),
    availability = plot_availability(
      availability_rows(object$data$pi, object$data$gs, object$data$midpts)
    ),
    N = plot_posterior(draws_matrix(object, "N"), "N: animals that came within range, seen or not")
  )
}

plot_groups_detection <- function(fit) {
  data <- fit$data
  distance <- seq(0, data$max_distance, length.out = 101)
  key <- detection_chances(half_normal_curves(draws_matrix(fit, "sigma")), distance)
  seen <- colSums(data$y)
  present <- colSums(seen) / describe_draws(draws_matrix(fit, "p"), 0.9)$estimate
  half_width <- min(diff(sort(data$midpts)), data$max_distance) / 2
  plot_detection(
    data.frame(distance, describe_draws(key, 0.9)),
    data.frame(
      from = data$midpts - half_width, to = data$midpts + half_width,
      detected = rowSums(seen) / drop(present %*% data$pi)
    )
  )
}
