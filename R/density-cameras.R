# Deployments that overlap at a site are two cameras, whose effort adds up, or one camera whose
# dates overlap, whose effort counts once.

# As `working_periods()`, but each of a site's cameras has its own.
camera_periods <- function(survey) {
  unit <- unit_index(survey)$unit
  camera <- camera_numbers(survey, unit)
  # Groups are numbered from 1, with none missing.
  group <- unit + length(unit) * (camera - 1L)
  working_periods(survey, group = match(group, sort(unique(group))))
}

# Which of its site's cameras each deployment is.
camera_numbers <- function(survey, unit) {
  camera <- rep(1L, length(unit))
  pairs <- overlapping_pairs(survey$deployments, replace(unit, !has_effort(survey), NA))
  if (nrow(pairs) == 0) {
    return(camera)
  }
  is_two <- are_two_cameras(survey, pairs)
  inform_of_overlaps(survey$deployments$site[pairs$later], is_two, pairs$is_swap)
  two <- pairs[is_two, ]
  for (beside in split(two, factor(two$later, unique(two$later)))) {
    taken <- camera[beside$earlier]
    camera[beside$later[[1]]] <- setdiff(seq_len(length(taken) + 1), taken)[[1]]
  }
  camera
}

# Deployments of one unit that overlap, in order of the `later` one's start.
overlapping_pairs <- function(deployments, unit) {
  start <- as.numeric(deployments$start)
  end <- as.numeric(deployments$end)
  ranked <- order(unit, start, end, deployments$deployment, na.last = NA, method = "radix")
  # Units are laid end to end, so that one search finds all that start before each one ends.
  along <- \(time) (unit * (max(end) - min(start) + 1) + time - min(start))[ranked]
  following <- findInterval(along(end), along(start), left.open = TRUE) - seq_along(ranked)
  first <- rep(seq_along(ranked), following)
  second <- first + sequence(following)
  earlier <- ranked[first[order(second)]]
  later <- ranked[sort(second)]
  overlap <- pmin(end[earlier], end[later]) - start[later]
  shorter <- pmin((end - start)[earlier], (end - start)[later])
  data.frame(
    earlier, later, is_most = overlap > shorter / 2,
    is_same = start[earlier] == start[later] & end[earlier] == end[later],
    # The day on which the clocks go back has 25 hours.
    is_swap = overlap <= 25 * 3600 & start[earlier] < start[later] & end[earlier] < end[later]
  )
}

# Records that interleave show two cameras. A second camera that saw nothing must count too, so
# other pairs go by their cameras' names, or else are like the rest of the survey.
are_two_cameras <- function(survey, pairs) {
  spans <- record_spans(survey)
  of <- \(end, which) spans[[end]][pairs[[which]]]
  both_recorded <- !is.na(of("first", "earlier") + of("first", "later"))
  interleave <- of("first", "later") <= of("last", "earlier") &
    of("first", "earlier") <= of("last", "later")
  shown <- both_recorded & (interleave | pairs$is_same)
  side_by_side <- pairs$is_most & !pairs$is_swap
  named_apart <- cameras_differ(survey$deployments, pairs)
  shown | side_by_side & ifelse(is.na(named_apart), any(shown & side_by_side), named_apart)
}

# The times of each deployment's `first` and `last` record, of any species.
record_spans <- function(survey) {
  time <- record_instants(survey)
  ranked <- order(time, na.last = NA, method = "radix")
  deployment <- survey$observations$deployment[ranked]
  time_of <- \(ranked, ids) time[ranked][data.table::chmatch(survey$deployments$deployment, ids)]
  list(first = time_of(ranked, deployment), last = time_of(rev(ranked), rev(deployment)))
}

# NA where the deployments do not name both cameras.
cameras_differ <- function(deployments, pairs) {
  columns <- name_key(names(deployments)) %in% c("camera", "cameraid", "cameraname", "substation")
  differ <- lapply(as.list(deployments)[columns], function(name) {
    name <- replace(as.character(name), name %in% "", NA)
    name[pairs$earlier] != name[pairs$later]
  })
  Reduce(\(a, b) pmax(a, b, na.rm = TRUE), differ, rep(NA, nrow(pairs))) > 0
}

inform_of_overlaps <- function(site, is_two, is_swap) {
  if (any(is_two)) {
    inform_duiker(
      "Two cameras ran side by side at {.val {some(site[is_two])}}. For density, both count."
    )
  }
  if (any(!is_two & !is_swap)) {
    inform_duiker(c(
      "Counted overlapping deployments once, as one camera, at
       {.val {some(site[!is_two & !is_swap])}}.",
      i = "If two cameras ran side by side, name them in a {.field camera} column."
    ))
  }
}

# For each unit, the working seconds of all its cameras, each times its deployment's `weight`.
unit_seconds <- function(survey, weight) {
  if (has_days(survey)) {
    return(sum_by_unit(survey, weight * 86400 * survey$deployments$days))
  }
  periods <- camera_periods(survey)
  as.vector(rowsum(weight[periods$deployment] * (periods$end - periods$start), periods$unit))
}

sum_by_unit <- function(survey, by_deployment) {
  index <- unit_index(survey)
  as.vector(rowsum(by_deployment[index$worked], index$unit[index$worked]))
}
