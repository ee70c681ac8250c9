#' Every function, on a small survey and a very large one
#'
#' Wall time through R with default settings, and how far each call raises the memory of the process
#' at its peak. The small survey has 30 sites. The large one is ten times the largest real survey at
#' hand in each respect: 3,170 sites, 358,000 camera-days, about 550,000 records (or 63,000
#' distances), 1.2 million map cells, and 1,496 columns of covariates by buffer. Its habitat model
#' chooses among 200 covariates; its community has ten species and 10 covariates. Each call runs
#' once, in a new process, after a first call on the small survey.
source(file.path("bench", "exports.R"), local = TRUE)
set.seed(1)

measure <- function(call, size) {
  evaluate <- \(call, inputs) is.null(eval(call, inputs))
  run <- in_new_process(
    evaluate, call, call_inputs(call, size),
    warm_up = list(call, call_inputs(call, "small"))
  )
  c(seconds = run$seconds, mb = round(run$peak_mb - run$before_mb))
}

report_calls(\(call) unlist(lapply(c(small = "small", large = "large"), measure, call = call)))
