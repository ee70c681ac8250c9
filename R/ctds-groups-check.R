# Checks the data list of `ctds_model()`, and returns its items as plain numeric arrays.
check_groups_data <- function(data, call = caller_env()) {
  data <- read_groups_data(data, call)
  items <- c(
    "delta", "n_site", "n_distance_bins", "n_gs", "gs", "midpts", "max_distance", "max_int_dist",
    "y", "pi", "n_obs"
  )
  absent <- setdiff(items, names(data))
  if (length(absent) > 0) {
    stop_duiker("{.arg data} lacks {.field {absent}}.", "data", call = call)
  }
  item <- \(name, ...) check_groups_item(data[[name]], name, ..., call = call)
  shape <- vapply(c("n_site", "n_distance_bins", "n_gs"), item, 0, min = 1, whole = TRUE)
  check_groups_size(shape, call)
  data <- c(as.list(shape), list(
    delta = item("delta"),
    gs = item("gs", shape[3], min = 1),
    midpts = item("midpts", shape[2]),
    max_distance = item("max_distance", min = 1),
    max_int_dist = item("max_int_dist", min = 1, max = 1e4, whole = TRUE),
    y = item("y", shape, whole = TRUE),
    pi = item("pi", shape[3:2], max = 1),
    n_obs = item("n_obs", shape[-2], whole = TRUE)
  ))
  check_groups_consistent(data, call)
  data
}

read_groups_data <- function(data, call) {
  if (rlang::is_string(data)) {
    path <- data
    if (!file.exists(path)) stop_duiker("There is no file {.path {path}}.", "data", call = call)
    data <- tryCatch(jsonlite::read_json(path, simplifyVector = TRUE), error = function(e) {
      stop_duiker("{.path {path}} is not a JSON file.", "data", parent = e, call = call)
    })
  }
  if (!is.list(data)) stop_argument(data, "a named list or the path of a JSON file", "data", call)
  data
}

check_groups_size <- function(shape, call = caller_env()) {
  if (prod(shape) > 1e8) {
    stop_duiker(
      "Sites x bins x group sizes is past the limit of 100 million.", "limit", call = call
    )
  }
}

check_groups_item <- function(x, name, shape = NULL, min = 0, max = .Machine$integer.max,
                              whole = FALSE, call) {
  refuse <- function(problem) {
    stop_duiker("{.field {name}} in {.arg data} {problem}.", "data", call = call)
  }
  x <- as_stan_array(x)
  if (anyNA(x)) refuse("has missing values")
  if (!is.numeric(x)) refuse("must hold numbers")
  # R drops extents of one, so they are not held against the user.
  found <- dim(x) %||% length(x)
  if (!identical(as.numeric(found[found != 1]), as.numeric(shape[shape != 1]))) {
    times <- \(sizes) paste(sizes, collapse = " x ")
    wanted <- if (is.null(shape)) "one number" else paste(times(names(shape)), "=", times(shape))
    refuse(paste0("must be ", wanted, ", but its size is ", times(found)))
  }
  if (min(x) < min) refuse(paste0("must be at least ", min, ", but holds ", min(x)))
  if (max(x) > max) refuse(paste0("must be at most ", max, ", but holds ", max(x)))
  if (whole && any(x != round(x))) {
    refuse(paste("must hold whole numbers, but holds", x[x != round(x)][[1]]))
  }
  if (length(shape) > 1) array(as.numeric(x), unname(shape)) else as.numeric(x)
}

# As cmdstanr reads them: a data frame is a matrix, and a list's items go along the first index.
as_stan_array <- function(x) {
  if (is.data.frame(x)) {
    return(as.matrix(x))
  }
  if (!is.list(x) || length(x) == 0) {
    return(x)
  }
  items <- lapply(x, as_stan_array)
  shapes <- unique(lapply(items, \(item) dim(item) %||% length(item)))
  if (length(shapes) > 1) {
    return(x)
  }
  array(do.call(rbind, lapply(items, as.vector)), c(dim(x) %||% length(x), shapes[[1]]))
}

check_groups_consistent <- function(data, call) {
  refuse_where <- function(broken, name, problem) {
    if (any(broken)) {
      where <- toString(arrayInd(which.max(broken), dim(broken) %||% length(broken)))
      name <- paste0(name, "[", where, "]")
      stop_duiker("{.field {name}} in {.arg data} {problem}.", "data", call = call)
    }
  }
  seen <- t(colSums(data$y)) > 0
  if (!any(seen)) {
    stop_duiker(
      "{.field y} in {.arg data} is all zeros: there is nothing to fit.", "data", call = call
    )
  }
  refuse_where(seen & data$pi == 0, "pi", "is an availability of zero where `y` has animals")
  refuse_where(rowSums(data$pi) == 0, "pi", "is a row of zeros: that group size can be nowhere")
  refuse_where(rowSums(data$pi) > 1.01, "pi", "is a row of probabilities that sum to more than 1")
  refuse_where(data$n_obs < sum_over_bins(data$y), "n_obs", "is fewer records than `y` has there")
}

sum_over_bins <- function(y) {
  colSums(aperm(y, c(2, 1, 3)))
}
