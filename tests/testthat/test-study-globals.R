names_used <- function(x) sort(names(objects_used(x)))

test_that("objects are found in defaults, reassignments, branches, formulas and lists", {
  default <- doubled <- usual <- degree <- deep <- listed <- unread <- local <- either <- 1
  shape <- ~ poly(cover, deep)
  helpers <- list(first = \() listed)
  fun <- function(n, size = default) {
    doubled <- 2 * doubled
    if (n > 5) usual <- 2
    if (n > 5) either <- 1 else either <- 2
    local <- list(unread = 1)
    list(size, doubled, usual, either, local$unread, ~ poly(cover, degree), shape, helpers)
  }
  expect_equal(
    names_used(fun),
    c("deep", "default", "degree", "doubled", "helpers", "listed", "shape", "usual")
  )
})

test_that("namesakes, dots, recursion and absent arguments are all followed to an end", {
  constant <- \(value, absent) \() if (value > 0) value else absent
  both <- objects_used(list(constant(1), constant(2)))
  expect_equal(lapply(both, `[[`, "value"), list(value = 1, value = 2))
  passing <- \(...) \() sum(...)
  expect_equal(unlist(objects_used(passing(3, 4))[["..."]]$value), c(3, 4))
  store <- new.env()
  store$itself <- store
  down <- \(n) if (n > 0) down(n - 1) else store$itself[, 1]
  expect_equal(names_used(down), c("down", "store"))
  expect_length(objects_used(simulate_ctds), 0)
})

test_that("a fingerprint sees names, attributes, contents and the last digit", {
  different <- list(
    c(a = 1, b = 2), c(b = 1, a = 2), 1:2, c("1", "2"), matrix(1:2, 1), matrix(1:2, 2),
    factor(1:2), factor(1:2, labels = c("x", "y")), structure(1:2, truth = 3), c(1, 2 + 4e-16),
    NA_character_, "NA", NULL, list(), list(a = NULL), list(b = NULL), \(x) 0.3,
    \(x) 0.30000000000000004, \(x = 1) 0.3, ~a, ~b, list2env(list(a = 1)), list2env(list(a = 2)),
    .POSIXct(0, "UTC"), .POSIXct(0, "Etc/GMT-1"), as.POSIXlt(.POSIXct(0, "UTC"))
  )
  expect_equal(anyDuplicated(vapply(different, fingerprint, "")), 0)
})

test_that("a fingerprint does not depend on the process or on how an object was made", {
  marks <- function(grown) {
    numbers <- if (grown) numeric() else 1:50
    if (grown) for (i in 1:50) numbers[i] <- i
    fun <- eval(parse(text = "function(x) { \\(y)   y + 1 }", keep.source = grown))
    records <- data.frame(site = 1:3, distance = 1:90 / 10, count = 1)
    pilot <- ctds_model()$sample(ctds_data(records, 0:10), seed = 1, parallel_chains = 1 + grown)
    objects <- list(
      numbers, if (grown) compiler::cmpfun(fun) else fun, ~ a + b, pilot,
      if (grown) iconv("\u00e9", "UTF-8", "latin1") else "\u00e9", simulate_ctds(5, seed = 1)
    )
    vapply(objects, asNamespace("duiker")$fingerprint, "")
  }
  expect_equal(in_new_r(marks, TRUE), marks(FALSE))
})
