#' Reports of real surveys
#'
#' Writes the reports of the sambar by region with a map, the fallow deer, the duikers and the
#' Kananaskis community to `bench/cache`. So it does for two simulated years, and for simulated
#' species whose names hold HTML, Markdown and R code. Each is opened in headless Chromium, whose
#' own log gives the requests that the page made and the messages on its console.
source(file.path("bench", "ctds-surveys.R"), local = TRUE)
source(file.path("bench", "tomcat-surveys.R"), local = TRUE)
chromium <- Sys.which(c("chromium", "chromium-browser", "google-chrome"))
if (!any(nzchar(chromium))) skip_job("Chromium is not installed")

# A page's own requests name the page, or its opaque origin, as their initiator.
open_page <- function(page) {
  profile <- tempfile()
  log <- tempfile(fileext = ".json")
  flags <- c(
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1000,14000", "--hide-scrollbars",
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox",
    paste0("--user-data-dir=", profile), paste0("--log-net-log=", log),
    paste0("--screenshot=", sub("html$", "png", page)), paste0("file://", page)
  )
  output <- system2(chromium[nzchar(chromium)][[1]], shQuote(flags), stdout = TRUE, stderr = TRUE)
  events <- readLines(log, warn = FALSE)
  requests <- grep('"initiator":"(null|file:)', events, value = TRUE)
  c(requests = length(requests), console_messages = sum(grepl(":CONSOLE", output)))
}

write_and_open <- function(name, fit, ...) {
  force(fit)
  page <- file.path(normalizePath(file.path("bench", "cache")), paste0("report-", name, ".html"))
  elapsed <- system.time(survey_report(fit, page, ...))[["elapsed"]]
  data.frame(report = name, seconds = elapsed, mb = file.size(page) / 1e6, t(open_page(page)))
}

community <- function(survey, ...) {
  suppressWarnings(suppressMessages(fit_community(survey, ..., seed = 1, progress = FALSE)))
}
names <- c("<script>alert(1)</script>", "**Fox** ![x](x.png)", "`r stop(1)` $x$")

dir.create(file.path("bench", "cache"), showWarnings = FALSE)

# The data name no regions, so these are bands of longitude, with the areas of the authors' grid.
sambar_by_region <- function() {
  region <- \(longitude) cut(longitude, c(140, 144.5, 147, 151), c("West", "Centre", "East"))
  grid <- utils::read.csv(shared_path("data", "sambar_victoria", "prediction_grid.csv.gz"))
  grid$region <- region(sf::sf_project("EPSG:3111", "EPSG:4326", grid[c("x", "y")])[, 1])
  survey <- read_sambar(crs = 3111)
  survey$deployments$region <- region(survey$deployments$longitude)
  areas <- c(tapply(grid$off.set, grid$region, sum))
  write_and_open("sambar", fit_sambar(survey, density = ~region), area = areas, newdata = grid)
}

two_years <- simulate_ctds(60, sessions = 2, change = 0.7, region_effect = 1, seed = 1)
two_years$covariates$area <- ifelse(two_years$covariates$region == "north", 900, 100)

report(rbind(
  sambar_by_region(),
  write_and_open("two-years", fit_ctds(two_years, breaks = 0:12, density = ~session, seed = 1)),
  write_and_open("fallow-deer", fit_fallow_deer(fallow_deer_tables(), seed = 1)),
  write_and_open("duikers", fit_duikers(read_duikers()), area = 40.37),
  write_and_open(
    "kananaskis",
    cached("report-community", community(kananaskis_survey(), density = ~.))
  ),
  write_and_open("odd-names", community(simulate_tomcat(species = names, seed = 1), density = ~.))
))
