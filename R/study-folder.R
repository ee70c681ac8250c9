study_format <- 2L

# What identifies a study: its `seed`, and the `marks` of its `parts`. Stops if the folder is
# another study's.
identify_study <- function(folder, parts, seed, call = caller_env()) {
  if (is.null(folder)) {
    return(list(seed = resolve_seed(seed, call)))
  }
  saved <- read_identity(folder, call)
  seed <- resolve_seed(seed %||% saved$seed, call)
  parts <- c(list(seed = seed), parts)
  marks <- stats::setNames(vapply(parts, fingerprint, ""), make.unique(names(parts)))
  changed <- if (identical(saved$format, 1L)) {
    changed_since_format_1(parts, saved$marks)
  } else if (!is.null(saved)) {
    names <- union(names(marks), names(saved$marks))
    names[!(marks[names] == saved$marks[names]) %in% TRUE]
  }
  if (length(changed) > 0) {
    stop_duiker(c(
      "{.path {folder}} holds another study.",
      x = "Changed: {.field {changed}}.",
      i = "Undo the change to resume that study, or give a new {.arg folder}."
    ), "study", call = call)
  }
  list(format = study_format, seed = seed, marks = marks)
}

changed_since_format_1 <- function(parts, saved) {
  marks <- vapply(parts, fingerprint_format_1, "")
  differs <- !paste(names(saved), saved) %in% paste(names(marks), marks)
  changed <- intersect(names(saved)[differs], names(marks))
  unrecorded <- setdiff(names(marks), names(saved))
  if (length(changed) == 0 && length(unrecorded) > 0) {
    warn_duiker(c(
      "An earlier duiker began this study, and did not record {.field {unrecorded}}.",
      i = "If {cli::qty(unrecorded)}{?it has/they have} changed since, give a new {.arg folder}."
    ), "study")
  }
  changed
}

identity_path <- function(folder) {
  file.path(folder, "study.rds")
}

# NULL for a folder that is new or empty.
read_identity <- function(folder, call) {
  path <- identity_path(folder)
  if (!file.exists(path)) {
    if (length(setdiff(list.files(folder), c("partial", "study.rds.partial"))) > 0) {
      stop_duiker("{.path {folder}} holds other files. Give an empty folder.", "study", call = call)
    }
    return(NULL)
  }
  saved <- read_whole(path)
  if (!is.list(saved) || is.null(saved[["format"]])) {
    stop_duiker(c(
      "{.path {path}} is damaged or unreadable, so the folder's study cannot be identified.",
      i = "Restore that file from a copy, or give a new {.arg folder}."
    ), "study", call = call)
  }
  check_format(saved, study_format, "study", call)
}

# Before any replicate runs, so that no work is done that could not be kept.
claim_folder <- function(folder, identity, call = caller_env()) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  save_whole(identity, identity_path(folder), call)
}

replicate_path <- function(task, folder) {
  file.path(folder, sprintf("scenario-%d-replicate-%d.rds", task$scenario, task$replicate))
}

# An outcome for each task: NULL where it is still to be run.
read_replicates <- function(tasks, folder) {
  outcomes <- rlang::rep_along(tasks, list(NULL))
  if (is.null(folder)) {
    return(outcomes)
  }
  paths <- vapply(tasks, replicate_path, "", folder)
  saved <- file.exists(paths)
  outcomes[saved] <- lapply(paths[saved], function(path) {
    outcome <- read_whole(path)
    if (is.list(outcome) && any(c("value", "error") %in% names(outcome))) outcome
  })
  damaged <- basename(paths[saved & lengths(outcomes) == 0])
  if (length(damaged) > 0) {
    warn_duiker(
      "{length(damaged)} saved replicate{?s} {?is/are} damaged, and will be run again:
       {.file {damaged}}.",
      "damaged_replicate"
    )
  }
  outcomes
}

# A replicate whose daemon died has not been tried, so the next run takes it up.
save_replicate <- function(task, outcome, folder, call) {
  if (!is.null(folder) && is.null(outcome$lost)) {
    save_whole(outcome, replicate_path(task, folder), call)
  }
}

# NULL for a file that is cut short or is not R's.
read_whole <- function(path) {
  outcome <- attempt(readRDS(path))
  if (length(outcome$warnings) == 0) outcome$value
}

# On a full disk `saveRDS()` can succeed and write nothing, so the file is read back. Renaming is
# atomic, so a killed process leaves no half-written result.
save_whole <- function(x, path, call) {
  partial <- paste0(path, ".partial")
  on.exit(unlink(partial))
  outcome <- attempt({
    saveRDS(x, partial)
    !is.null(read_whole(partial)) && file.rename(partial, path)
  })
  if (!isTRUE(outcome$value)) {
    outcome$error <- outcome$error %||% "The file was cut short, as on a full disk."
    stop_duiker(c(
      "Cannot write to the folder {.path {dirname(path)}}.",
      x = "{c(outcome$warnings, outcome$error)[[1]]}",
      i = "Make room in it or make it writable. The same call then resumes from what was saved."
    ), "study", call = call)
  }
}
