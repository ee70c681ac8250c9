# Bundles the Rust crates into this folder, so that the package installs offline, and credits their
# authors. `tools/run release` runs it on a copy of the sources, as r-universe does.

cargo <- function(...) {
  output <- system2("cargo", c(..., "--locked", "--quiet"), stdout = TRUE)
  if (!is.null(attr(output, "status"))) stop("cargo failed.")
  output
}

# Those that some platform compiles. The lock file also has crates for features that are off.
compiled_crates <- function() {
  lines <- cargo(
    "tree", "--target all", "--edges normal,build", "--prefix none", "--format {p}"
  )
  unique(sub("^(\\S+) v(\\S+).*", "\\1-\\2", lines))
}

trim_crate <- function(folder, is_compiled) {
  files <- list.files(folder, all.files = TRUE, recursive = TRUE)
  unused <- if (is_compiled) {
    grepl("^([.]|(benches|docs|examples|test_data|tests)/|Cargo[.](lock|toml[.]orig)$)", files)
  } else {
    files != "Cargo.toml"
  }
  # Emptied, since cargo wants every target of a manifest to exist.
  is_target <- grepl("^(src/lib|(benches|examples|tests)/[^/]+)[.]rs$", files)
  sums <- file.path(folder, ".cargo-checksum.json")
  package <- jsonlite::read_json(sums)$package
  unlink(file.path(folder, files[unused]))
  file.create(file.path(folder, files[unused & is_target]))
  writeLines(sprintf('{"files":{},"package":"%s"}', package), sums)
}

# Each crate's authors and licence, and then each distinct licence text once.
credits <- function(folders) {
  crates <- jsonlite::parse_json(cargo("metadata", "--format-version 1"))$packages
  names(crates) <- vapply(crates, \(crate) paste0(crate$name, "-", crate$version), "")
  credit <- function(crate) {
    authors <- trimws(sub("<.*>", "", unlist(crate$authors)))
    if (length(authors) == 0) authors <- paste("The", crate$name, "developers")
    details <- c(Authors = toString(authors), Licence = crate$license, Source = crate$repository)
    c(paste(crate$name, crate$version), paste0("  ", names(details), ": ", details), "")
  }
  files <- list.files(folders, "^(licen[cs]e|copying|copyright|notice)", full.names = TRUE,
                      ignore.case = TRUE)
  texts <- vapply(files, \(file) paste(readLines(file, warn = FALSE), collapse = "\n"), "")
  users <- split(basename(dirname(files)), factor(texts, unique(texts)))
  notice <- \(text, users) c(strrep("-", 79), strwrap(toString(unique(users)), 79), "", text, "")
  c(
    "duiker is built with these Rust crates. Their licences follow the list.", "",
    unlist(lapply(crates[basename(folders)], credit)), unlist(Map(notice, names(users), users))
  )
}

archive <- file.path(getwd(), "src", "rust", "vendor.tar.xz")
vendor <- file.path(tempdir(), "vendor")
invisible(cargo("vendor", "--versioned-dirs", shQuote(vendor)))
folders <- list.files(vendor, full.names = TRUE)
is_compiled <- basename(folders) %in% compiled_crates()
writeLines(credits(folders[is_compiled]), file.path("inst", "AUTHORS"), useBytes = TRUE)
invisible(Map(trim_crate, folders, is_compiled))
setwd(tempdir())
if (utils::tar(archive, "vendor", "xz", tar = "tar") != 0) stop("tar failed.")
