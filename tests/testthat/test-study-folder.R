centred <- function(n) structure(rnorm(n), truth = 0)
spread <- function(x) data.frame(estimate = mean(x), lower = min(x), upper = max(x))
small_study <- function(folder, replicates = 3, simulate = centred) {
  run_study(data.frame(n = 5), simulate, spread, replicates, seed = 1, folder = folder)
}

test_that("a folder is refused after a default or a reassigned object has changed", {
  folder <- withr::local_tempdir()
  usual <- c(low = 1, high = 2)
  scale <- 1
  tally <- new.env()
  tally$calls <- 0
  simulate <- function(n, centres = usual) {
    tally$calls <- tally$calls + 1
    scale <- 2 * scale
    structure(rnorm(n, centres[["low"]], scale), truth = centres[["low"]])
  }
  first <- small_study(folder, simulate = simulate)
  expect_identical(small_study(folder, simulate = simulate), first)
  expect_equal(tally$calls, 3)
  usual <- c(high = 1, low = 2)
  scale <- 3
  expect_error(
    small_study(folder, simulate = simulate), "usual.*scale|scale.*usual",
    class = "duiker_error_study"
  )
})

test_that("damaged replicates are named and run again", {
  folder <- withr::local_tempdir()
  whole <- small_study(folder, 4)
  paths <- list.files(folder, "replicate", full.names = TRUE)
  file.create(paths[[1]])
  writeBin(readBin(paths[[2]], "raw", 60), paths[[2]])
  saveRDS(1:3, paths[[4]])
  expect_warning(
    again <- small_study(folder, 4), "3 saved.*replicate-4",
    class = "duiker_warning_damaged_replicate"
  )
  expect_identical(again, whole)
  expect_no_warning(small_study(folder, 4))
})

test_that("a damaged or later study.rds is refused, and the replicates are left alone", {
  folder <- withr::local_tempdir()
  small_study(folder)
  file.create(file.path(folder, "study.rds"))
  expect_error(small_study(folder), "damaged", class = "duiker_error_study")
  saveRDS(list(format = study_format + 1L), file.path(folder, "study.rds"))
  expect_error(small_study(folder), "Update", class = "duiker_error_format")
  expect_length(list.files(folder, "replicate"), 3)
})

test_that("a write that is silently cut short stops the study, which then resumes", {
  folder <- withr::local_tempdir()
  small_study(folder, 2)
  save <- saveRDS
  with_mocked_bindings(
    expect_error(small_study(folder), "full disk", class = "duiker_error_study"),
    saveRDS = \(x, file) if (grepl("replicate", file)) file.create(file) else save(x, file),
    .package = "base"
  )
  expect_length(list.files(folder), 3)
  expect_identical(expect_no_warning(small_study(folder)), small_study(NULL))
})

test_that("a folder that cannot be made is refused", {
  file <- withr::local_tempfile(lines = "")
  expect_error(small_study(file.path(file, "study")), "Cannot write", class = "duiker_error_study")
})

test_that("a read-only folder can be read, but not added to", {
  folder <- withr::local_tempdir()
  first <- small_study(folder)
  Sys.chmod(folder, "555")
  withr::defer(Sys.chmod(folder, "755"))
  skip_if(file.access(folder, 2) == 0, "this user can write anywhere")
  expect_identical(small_study(folder), first)
  expect_error(small_study(folder, 4), "Cannot write", class = "duiker_error_study")
})

test_that("a folder of format 1 resumes, extends, and still refuses another study", {
  skip_if_not_installed("rlang", "1.3.0")
  folder <- withr::local_tempdir()
  file.copy(list.files(test_path("fixtures", "format-1", "study"), full.names = TRUE), folder)
  study_mean <- 3
  simulate <- function(n) structure(stats::rnorm(n, study_mean), truth = study_mean)
  fit <- function(x) data.frame(estimate = mean(x), lower = mean(x) - 1, upper = mean(x) + 1)
  study <- \(...) run_study(data.frame(n = c(4, 9)), simulate, fit, ...)
  study_mean <- 4
  expect_error(study(2, folder = folder), "study_mean", class = "duiker_error_study")
  study_mean <- 3
  saved <- list.files(folder, "replicate", full.names = TRUE)
  written <- file.mtime(saved)
  expect_identical(expect_no_warning(study(2, folder = folder)), study(2, seed = 1))
  expect_identical(study(4, folder = folder), study(4, seed = 1))
  expect_identical(study(5, folder = folder), study(5, seed = 1))
  expect_equal(file.mtime(saved), written, tolerance = 0)
  expect_equal(readRDS(file.path(folder, "study.rds"))$format, study_format)
})

test_that("what a folder of format 1 did not record is named", {
  saved <- c(fit = fingerprint_format_1(spread))
  expect_warning(changed_since_format_1(list(fit = spread, usual = 1), saved), "usual")
})
