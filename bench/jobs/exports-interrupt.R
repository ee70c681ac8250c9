#' How soon Ctrl-C is answered
#'
#' Every function on the large survey of `exports-scale`, in seconds. A first run is sent Ctrl-C
#' twenty times a second, and carries on after each, for up to 45 `seconds`: `longest_wait` is the
#' longest that it went without noticing one. A call that takes over a second is then really
#' stopped, at up to four moments: `to_stop` is the longest time from Ctrl-C to the prompt.
#' A report's longest wait is for Pandoc. The signals here go to R alone, but a terminal's Ctrl-C
#' reaches Pandoc too, and stops it at once.
source(file.path("bench", "exports.R"), local = TRUE)
set.seed(1)
now <- \() as.numeric(Sys.time())

# Runs `code` while a shell `script` sends Ctrl-C to this process, whose id it has as $0.
with_signals <- function(script, code) {
  sender <- callr::process$new("sh", c("-c", script, Sys.getpid()))
  on.exit(tryCatch(interrupt = identity, {
    suspendInterrupts(sender$kill())
    # The last signal must not outlive this run.
    Sys.sleep(0.01)
  }))
  suppressMessages(code)
}

noticing_times <- function(call, inputs) {
  times <- now()
  note <- function(interrupt) {
    times <<- c(times, now())
    if (now() - times[[1]] < 45) invokeRestart("resume")
  }
  with_signals("while sleep 0.05; do kill -INT $0; done", {
    tryCatch(withCallingHandlers(eval(call, inputs), interrupt = note), interrupt = identity)
    c(times, now())
  })
}

seconds_to_stop <- function(delay, call, inputs) {
  sent <- now() + delay
  with_signals(sprintf("sleep %f; kill -INT $0", delay), {
    tryCatch(eval(call, inputs), interrupt = identity)
    max(0, now() - sent)
  })
}

report_calls(function(call) {
  inputs <- call_inputs(call, "large")
  times <- noticing_times(call, inputs)
  seconds <- diff(range(times))
  delays <- if (seconds > 1) unique(pmin(c(0.3, 0.8, 1.5, 4), seconds / 2))
  stops <- vapply(delays, seconds_to_stop, 0, call, inputs)
  to_stop <- if (seconds > 1) max(stops) else NA
  round(c(seconds = seconds, longest_wait = max(diff(times)), to_stop = to_stop), 2)
})
