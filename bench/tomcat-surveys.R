# The surveys that the Tomcat jobs share.

tomcat_case <- function(...) source_baseline("tomcat_data.R")$tomcat_case(...)

# A simulated case as a survey, with a formula of its detection covariates.
case_survey <- function(case) {
  covariates <- data.frame(deployment = case$deployments$deployment, case$x, case$y)
  survey <- camera_survey(case$deployments[1:3], case$observations, covariates)
  list(survey = survey, density = ~., detection = stats::reformulate(colnames(case$y)))
}

kananaskis_survey <- function() {
  path <- \(file) shared_path("data", "kananaskis", file)
  long <- utils::read.csv(
    path("kananaskis_covariates.csv.gz"), check.names = FALSE, encoding = "UTF-8"
  )
  radii <- c(250, 500, 750, 1000, 1500, 2000, 3000, 4000, 5000, 6500, 8500)
  covariates <- widen_covariates(long[long$radius %in% radii, ], missing = "drop_sites")
  survey <- camera_survey(
    path("kananaskis_camop.csv"), path("kananaskis_30min_independent_detections.csv"), covariates
  )
  subset(survey, site = covariates$site)
}

sambar_survey <- function() {
  path <- \(file) shared_path("data", "sambar_victoria", file)
  camera_survey(
    path("camera_deployments.csv"), path("camtrap_records_sambar.csv"), path("site_data.csv"),
    tz = "Australia/Melbourne"
  )
}

minnesota_survey <- function() {
  path <- \(file) shared_path("data", "minnesota", file)
  camera_survey(
    path("CameraTrapProject_CT_data_for_analysis_MASTER.csv"), path("species_records.csv.gz"),
    session = "Session"
  )
}

nkhotakota_survey <- function(...) {
  path <- \(file) shared_path("data", "nkhotakota", file)
  camera_survey(
    path("deployments.csv"), path("records.csv.gz"), path("covariates.csv"), crs = 32736, ...
  )
}

commonest_species <- function(survey) {
  utils::head(duiker:::wild_species(survey), 10)
}
