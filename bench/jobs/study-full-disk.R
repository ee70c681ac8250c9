#' A study on a full disk
#'
#' A study of 4 replicates is extended to 8 by a process that may write no byte to any file
#' (`ulimit -f 0`), and then by an ordinary one. The first must stop and leave only whole files,
#' and the second must give the study that was never interrupted.

if (.Platform$OS.type != "unix") skip_job("it needs ulimit")

folder <- tempfile("study")
script <- tempfile(fileext = ".R")
writeLines(con = script, deparse(bquote({
  simulate <- function(n) structure(stats::rnorm(n), truth = 0)
  fit <- function(x) data.frame(estimate = mean(x), lower = min(x), upper = max(x))
  study <- function(replicates, folder = .(folder)) {
    duiker::run_study(data.frame(n = 5), simulate, fit, replicates, seed = 1, folder = folder)
  }
  if (length(commandArgs(TRUE)) > 0) {
    outcome <- tryCatch(study(as.numeric(commandArgs(TRUE))), error = identity)
    writeLines(class(outcome)[[1]])
  }
})))

extend <- function(replicates, limit) {
  # With the signal ignored, a write fails as it does on a full disk, and R lives on.
  rscript <- shQuote(c(file.path(R.home("bin"), "Rscript"), script, replicates))
  command <- paste("trap '' XFSZ; ulimit -f", limit, ";", paste(rscript, collapse = " "))
  outcome <- system(command, intern = TRUE)
  files <- list.files(folder, full.names = TRUE)
  data.frame(
    replicates, file_limit = limit, outcome, saved = sum(grepl("replicate", basename(files))),
    empty_files = sum(file.size(files) == 0)
  )
}

steps <- rbind(extend(4, "unlimited"), extend(8, "0"), extend(8, "unlimited"))
stopifnot(
  steps$outcome == c("duiker_study", "duiker_error_study", "duiker_study"),
  steps$saved == c(4, 4, 8), steps$empty_files == 0
)
resumed <- new.env()
eval(parse(script)[[1]][1:4], resumed)
stopifnot(identical(resumed$study(8), resumed$study(8, NULL)))
report(steps)
