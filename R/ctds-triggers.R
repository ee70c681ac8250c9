# Which animal tripped the camera for each record, where every animal in a frame was measured.

# A camera that is set to take photos this far apart is not waiting for an animal to trip it.
is_time_lapse <- function(intervals) {
  any(intervals >= 30, na.rm = TRUE)
}

has_trigger <- function(fit) {
  !is.null(fit$model$trigger_bands)
}

# The number of each record's frame if the trigger and the picture are to be two detections, and
# otherwise NULL. `form` is from `detection_form()`.
triggered_frames <- function(records, form, intervals, call = caller_env()) {
  if (!(form$trigger %||% !is_time_lapse(intervals))) {
    return(NULL)
  }
  known <- has_known_frame(records, intervals[records$deployment])
  # A few records with no frame are each taken to be alone in theirs.
  if (isTRUE(mean(known) >= 0.95)) {
    alone <- replace(seq_along(known), known, 0L)
    frame <- data.table::frankv(
      c(records[c("deployment", "species", "clock", "frame")], list(alone = alone)),
      ties.method = "dense"
    )
    if (anyDuplicated(frame) || any(records$count > 1)) {
      return(frame)
    }
  }
  if (isTRUE(form$trigger)) {
    stop_duiker(c(
      "{.code trigger = TRUE} needs frames with several animals, and the records show none.",
      i = "The animals of one frame must share a {.field photo}, or a {.field time} with seconds."
    ), "data", call = call)
  }
}

# Without a photo, a time names a frame only if the clock is fine enough to tell snapshots apart.
has_known_frame <- function(records, interval) {
  clock <- records$clock
  mostly <- \(is_so) isTRUE(mean(is_so, na.rm = TRUE) > 0.5)
  lacks_seconds <- mostly(clock %% 60 == 0) & !(interval >= 60) %in% TRUE
  lacks_fractions <- mostly(clock %% 1 == 0) & (interval < 1) %in% TRUE
  !is.na(records$frame) | !is.na(clock) & !lacks_seconds & !lacks_fractions
}

# For each record within the truncation, the cell of the nearest animal in its frame, which is 0 if
# that is nearer than the left truncation. It is NA for the nearest itself.
trigger_cells <- function(records, frame, bins) {
  distance <- data.table::fcoalesce(as.double(records$bin_start), as.double(records$distance))
  ranked <- order(frame, distance, method = "radix")
  nearest <- ranked[!duplicated(frame[ranked])][frame]
  replace(bins$cell[nearest], nearest == seq_along(frame) | is.na(bins$cell), NA)
}

# Where the nearest row of a frame counts several animals, one of them tripped the camera. The rest
# get a row of their own.
with_companions <- function(table) {
  rows <- which(is.na(table$trigger) & table$cell > 0 & table$weight > 1)
  rest <- lapply(table, `[`, rows)
  rest$weight <- rest$weight - 1
  if (length(rows) > 0) rest$trigger <- rest$cell
  table$weight[rows] <- 1
  Map(c, table, rest)
}
