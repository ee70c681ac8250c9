# What the jobs in bench/jobs share.

skip_job <- function(reason) {
  rlang::abort(reason, class = "bench_skip")
}

shared_path <- function(...) {
  path <- file.path(Sys.getenv("DUIKER_SHARED", file.path("..", "shared")), ...)
  if (!all(file.exists(path))) skip_job("the shared data are absent: set DUIKER_SHARED")
  normalizePath(path)
}

source_baseline <- function(file) {
  baseline <- new.env()
  sys.source(shared_path("baselines", file), baseline)
  baseline
}

# The median wall time of `times` runs, after one that is not counted if there are several.
seconds <- function(code, times = 5) {
  code <- substitute(code)
  env <- parent.frame()
  once <- function() {
    started <- Sys.time()
    eval(code, env)
    as.numeric(Sys.time() - started, units = "secs")
  }
  if (times > 1) once()
  stats::median(replicate(times, once()))
}

# Runs `fun(...)` in a new R that has `packages`: this one, or else a conda environment listed in
# DUIKER_PEERS (separated by colons). `fun` must be self-contained, but for `seconds()`.
in_peer <- function(packages, fun, ...) {
  files <- tempfile(c("call", "result"), fileext = ".rds")
  environment(fun) <- list2env(list(seconds = seconds), parent = globalenv())
  saveRDS(list(fun = fun, args = list(...)), files[[1]])
  script <- "a <- commandArgs(TRUE); x <- readRDS(a[1]); saveRDS(do.call(x$fun, x$args), a[2])"
  command <- c(peer_rscript(packages), "-e", script, files)
  if (system2(command[[1]], shQuote(command[-1]), stdout = FALSE) != 0) stop("the peer failed")
  readRDS(files[[2]])
}

peer_rscript <- function(packages) {
  if (all(nzchar(vapply(packages, \(package) system.file(package = package), "")))) {
    return(file.path(R.home("bin"), "Rscript"))
  }
  for (prefix in strsplit(Sys.getenv("DUIKER_PEERS"), ":")[[1]]) {
    if (all(dir.exists(file.path(prefix, "lib", "R", "library", packages)))) {
      # A clean environment, or the peer would build with this one's compiler flags.
      kept <- paste0(c("HOME", "LANG"), "=", Sys.getenv(c("HOME", "LANG")))
      micromamba <- c(Sys.which("micromamba"), "run", "--prefix", prefix)
      return(c("env", "-i", kept, "PATH=/usr/bin:/bin", micromamba, "Rscript"))
    }
  }
  skip_job(paste(toString(packages), "not installed"))
}

# Runs `fun(...)` in a new R with duiker attached, after a call with the arguments `warm_up`, if
# any. Returns its `value`, its wall `seconds`, and the process's resident memory before it and at
# its peak, in MB (Linux only).
in_new_process <- function(fun, ..., warm_up = NULL) {
  environment(fun) <- globalenv()
  callr::r(args = list(fun, list(...), warm_up), function(fun, args, warm_up) {
    library(duiker)
    peak <- function() {
      line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("\\D", "", line)) / 1024
    }
    if (!is.null(warm_up)) do.call(fun, warm_up, quote = TRUE)
    gc()
    # This resets the peak.
    cat("5", file = "/proc/self/clear_refs")
    before <- peak()
    elapsed <- system.time(value <- do.call(fun, args, quote = TRUE))[["elapsed"]]
    list(value = value, seconds = elapsed, before_mb = before, peak_mb = peak())
  })
}

# A study's size. DUIKER_REPLICATES lowers it, for a quick look.
replicates <- function(full) {
  min(full, as.numeric(Sys.getenv("DUIKER_REPLICATES", Inf)))
}

# For studies of many small fits, whose R code would leave the other cores idle.
on_daemons <- function(code) {
  mirai::daemons(parallel::detectCores())
  on.exit(mirai::daemons(0))
  code
}

# Prints a job's table and writes it where the manual reads it. A job with several tables gives
# each a `part`.
report <- function(table, part = NULL) {
  table <- as.data.frame(table)
  fractional <- vapply(table, \(x) is.double(x) && any(x != round(x), na.rm = TRUE), TRUE)
  table[fractional] <- lapply(table[fractional], signif, 3)
  print(table, row.names = FALSE)
  utils::write.csv(table, result_path(part), row.names = FALSE)
}

result_path <- function(part = NULL) {
  name <- paste(c(getOption("duiker.bench_job"), part), collapse = "--")
  file.path("bench", "results", paste0(name, ".csv"))
}

# Keeps the result of a baseline that takes minutes. Delete bench/cache to time it again.
cached <- function(name, code) {
  path <- file.path("bench", "cache", paste0(name, ".rds"))
  if (!file.exists(path)) {
    dir.create(dirname(path), showWarnings = FALSE)
    saveRDS(force(code), path)
  }
  readRDS(path)
}

# The figures that a job of the baselines' peers.R prints, as a named vector.
peer_job <- function(job, packages) {
  cached(job, {
    command <- c(peer_rscript(packages), shared_path("baselines", "peers.R"), job)
    printed <- system2(command[[1]], shQuote(command[-1]), stdout = TRUE, stderr = FALSE)
    if (!is.null(attr(printed, "status"))) stop("the peer failed")
    pairs <- strsplit(strsplit(trimws(printed[[length(printed)]]), " ")[[1]], "=")
    stats::setNames(as.numeric(vapply(pairs, `[[`, "", 2)), vapply(pairs, `[[`, "", 1))
  })
}
