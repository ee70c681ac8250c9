# By content, so that it is the same in every process and on every machine. `rlang::hash()` is not:
# it changes between versions.
fingerprint <- function(x) {
  cli::hash_obj_md5(plain_content(x))
}

plain_content <- function(x, seen = list()) {
  if (is.function(x) || is.language(x)) {
    return(enc2utf8(deparse(x, control = c("keepInteger", "keepNA", "niceNames", "hexNumeric"))))
  }
  if (is.environment(x)) {
    return(plain_content(environment_contents(x, seen), c(seen, x)))
  }
  if (is_raster(x)) x <- terra::as.data.frame(x, xy = TRUE)
  # A pilot that is fitted again is the same pilot, however long it took and on however many cores.
  if (inherits(x, "duiker_fit")) x <- unclass(x)[setdiff(names(x), c("seconds", "settings"))]
  labels <- as.list(attributes(x))
  labels <- labels[sort(rlang::names2(labels), method = "radix")]
  values <- switch(typeof(x),
    list = lapply(unname(unclass(x)), plain_content, seen),
    character = enc2utf8(as.vector(unclass(x))),
    integer = ,
    double = as.double(unclass(x)),
    if (is.atomic(x)) as.vector(unclass(x)) else typeof(x)
  )
  # Indexing copies the values without R's notes on how they were allocated.
  list(values[seq_along(values)], lapply(labels, plain_content, seen))
}

# What folders of format 1 recorded: no names or attributes, and 15 figures.
fingerprint_format_1 <- function(x) {
  if (is.function(x) || is.language(x)) {
    rlang::hash(deparse(x))
  } else if (is.list(x)) {
    rlang::hash(vapply(unclass(x), fingerprint_format_1, ""))
  } else if (is.atomic(x)) {
    rlang::hash(paste(x, collapse = "\r"))
  } else {
    typeof(x)
  }
}
