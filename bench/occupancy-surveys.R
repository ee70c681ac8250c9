# Nkhotakota Wildlife Reserve, for the occupancy jobs: its `survey`, `grid` and `habitat` formula.
nkhotakota <- function() {
  table <- \(file) utils::read.csv(shared_path("data", "nkhotakota", file))
  list(
    survey = suppressMessages(camera_survey(
      table("deployments.csv"), table("records.csv.gz"), table("covariates.csv"),
      session = "period", crs = 32736
    )),
    grid = table("grid.csv"),
    habitat = ~ fence + elevation + slope + tree_volume + to_river + to_dambo + to_boundary
  )
}
