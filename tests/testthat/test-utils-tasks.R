# Runs in a new process. Each replicate logs its first random number; `stop_at` lines into the log,
# it kills the daemon that it is on, and later the main process.
logged_study <- function(log, folder, daemons, stop_at = NULL) {
  if (daemons > 0) {
    mirai::daemons(daemons)
    on.exit(mirai::daemons(0))
    plan <- list(main = Sys.getpid(), stop_at = stop_at)
    mirai::everywhere(options(plan), plan = plan)
  }
  simulate <- function(sites) {
    Sys.sleep(0.05)
    started <- if (file.exists(log)) length(readLines(log)) else 0
    cat(paste0(stats::runif(1), "\n"), file = log, append = TRUE)
    limits <- c(getOption("stop_at"), Inf, Inf)
    if (started >= limits[[2]]) tools::pskill(getOption("main"), tools::SIGKILL)
    is_first <- started >= limits[[1]] && dir.create(paste0(log, "-killed"), FALSE)
    if (is_first || started >= limits[[2]]) tools::pskill(Sys.getpid(), tools::SIGKILL)
    simulate_ctds(sites)
  }
  fit <- \(survey) estimate_density(fit_ctds(survey, breaks = 0:12, key = "half_normal"))
  run_study(data.frame(sites = c(20, 30)), simulate, fit, 7, seed = 1, folder = folder)
}

test_that("daemons give the same study, also after a daemon and the main process are killed", {
  skip_if_not_installed("mirai")
  skip_if_not(dir.exists(system.file("Meta", package = "duiker")), "daemons need it installed")
  log <- file.path(withr::local_tempdir(), "log")
  folder <- withr::local_tempdir()
  expected <- in_new_r(logged_study, log, NULL, 0)
  everything <- readLines(log)

  unlink(log)
  expect_error(in_new_r(logged_study, log, folder, 2, stop_at = c(4, 9)))
  finished <- length(list.files(folder, "replicate"))
  expect_true(finished %in% 6:9)
  unlink(log)
  expect_identical(in_new_r(logged_study, log, folder, 2), expected)
  expect_length(readLines(log), length(everything) - finished)
})

test_that("daemons get the globals that a study names, if any, and fit a community alike", {
  skip_if_not_installed("mirai")
  skip_if_not(dir.exists(system.file("Meta", package = "duiker")), "daemons need it installed")
  results <- in_new_r(function() {
    fit <- \(x) data.frame(estimate = mean(x), lower = min(x), upper = max(x), truth = 0)
    shifted <- function(n, at = centre) {
      spread <- 2 * spread
      stats::model.frame(~ rnorm(n, at + offset, spread))[[1]]
    }
    environment(shifted) <- globalenv()
    list2env(list(centre = 50, offset = 50, spread = 1), globalenv())
    run <- function() {
      survey <- simulate_tomcat(species = 2, seed = 1)
      list(
        run_study(data.frame(n = 5), \(n) rnorm(n), fit, 3, seed = 1),
        run_study(data.frame(n = 5), shifted, fit, 3, seed = 1),
        lapply(fit_community(survey, density = ~x1, seed = 1), \(fit) fit$draws())
      )
    }
    here <- run()
    mirai::daemons(2)
    on.exit(mirai::daemons(0))
    list(here, run())
  })
  expect_identical(results[[2]], results[[1]])
  expect_gt(results[[2]][[2]]$estimate, 90)
})

test_that("with every daemon dead, a study and a community stop and keep what was finished", {
  skip_if_not_installed("mirai")
  skip_if_not(dir.exists(system.file("Meta", package = "duiker")), "daemons need it installed")
  folder <- withr::local_tempdir()
  errors <- in_new_r(folder = folder, function(folder) {
    options(duiker.daemon_wait = 0.5)
    setTimeLimit(elapsed = 60)
    on.exit(mirai::daemons(0))
    simulate <- \(n) if (n == 9) tools::pskill(Sys.getpid(), tools::SIGKILL) else rnorm(n)
    fit <- \(x) data.frame(estimate = mean(x), lower = min(x), upper = max(x), truth = 0)
    study <- function(folder, ...) {
      mirai::daemons(1, ...)
      rlang::catch_cnd(run_study(data.frame(n = c(5, 9)), simulate, fit, 3, 1, folder), "error")
    }
    community <- \() rlang::catch_cnd(fit_community(simulate_tomcat(seed = 1)), "error")
    list(study(folder), community(), study(NULL, dispatcher = FALSE), community())
  })
  for (error in errors) expect_s3_class(error, "duiker_error_daemons")
  expect_equal(errors[[1]]$finished$replicates, c(3, 0))
  expect_identical(errors[[3]]$finished, errors[[1]]$finished)
  expect_length(list.files(folder, "replicate"), 3)
})

test_that("daemons that have yet to start are waited for", {
  skip_if_not_installed("mirai")
  skip_if_not(dir.exists(system.file("Meta", package = "duiker")), "daemons need it installed")
  outcomes <- in_new_r(function() {
    options(duiker.daemon_wait = 0.1)
    setTimeLimit(elapsed = 60)
    mirai::daemons(url = mirai::local_url())
    on.exit(mirai::daemons(0))
    withCallingHandlers(
      asNamespace("duiker")$map_tasks(c(4, 9), sqrt),
      duiker_message = \(waiting) mirai::launch_local(1)
    )
  })
  expect_equal(task_values(outcomes), list(2, 3))
})

test_that("a task's error and warnings are kept, and cost no other task", {
  outcomes <- map_tasks(c(a = "1", b = "x", c = NA), \(x) {
    if (is.na(x)) stop("none") else as.numeric(x)
  })
  expect_equal(outcomes$a, list(value = 1, warnings = character()))
  expect_match(outcomes$b$warnings, "NA")
  expect_equal(outcomes$c$error, "none")
})
