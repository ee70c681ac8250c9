# Unpacking zip and gzip files, within limits of size and place.

survey_limits <- list(rows = 1e8, bytes = 8e9, years = 100, scheduled_days = 2e7)

check_unpacked_size <- function(bytes) {
  if (bytes > survey_limits$bytes) {
    stop_duiker("The data unpack to more than {survey_limits$bytes / 1e9} GB, the limit.", "limit")
  }
}

# Copies an entry of a zip file to `target`. It counts the bytes, since archives can misstate them.
unpack <- function(source, target) {
  sink <- file(target, "wb")
  bytes <- 0
  finished <- FALSE
  on.exit({
    close(source)
    close(sink)
    if (!finished) unlink(target)
  })
  strictly(what = "the compressed file", {
    open(source, "rb")
    while (length(chunk <- readBin(source, "raw", 2^20)) > 0) {
      check_unpacked_size(bytes <- bytes + length(chunk))
      writeBin(chunk, sink)
    }
  })
  finished <- TRUE
  target
}

unpack_gzip <- function(path, target) {
  paths <- lapply(list(source = path, target = target), \(x) enc2utf8(path.expand(x)))
  tryCatch(
    call_core(rs_unpack_gzip(c(paths, limit = survey_limits$bytes, cores = 1))),
    duiker_error_input = \(error) {
      stop_duiker("Cannot unpack the compressed file {.val {path}}.", "file", parent = error)
    }
  )
}

# The names in a zip file, if it is safe to unpack.
list_zip <- function(path) {
  entries <- strictly(utils::unzip(path, list = TRUE, unzip = "internal"), "the zip file")
  check_inside(entries$Name, "zip file")
  may_be_read <- is_table_file(entries$Name) | endsWith(entries$Name, ".xml")
  check_unpacked_size(sum(entries$Length[may_be_read]))
  entries$Name
}

check_inside <- function(paths, holder) {
  rooted <- grepl("^([/\\\\~]|[A-Za-z][A-Za-z0-9+.-]*:)", paths, useBytes = TRUE)
  outside <- rooted | grepl("(^|[/\\\\])\\.\\.([/\\\\]|$)", paths, useBytes = TRUE)
  if (any(outside)) stop_outside(paths[outside], holder)
}

stop_outside <- function(paths, holder) {
  stop_duiker(c(
    "The {holder} points outside its own folder: {.val {some(paths)}}.",
    i = "Only files within the folder are read, and no URL is opened."
  ), "path")
}

is_table_file <- function(path) {
  grepl("\\.(csv|tsv|txt|json|gz|xlsx)$", path, ignore.case = TRUE, useBytes = TRUE)
}
