# A simulated survey's `deployments` and `observations` as field tables, with times as text.
field_tables <- function(..., seed = 2) {
  survey <- simulate_ctds(..., seed = seed)
  text <- \(time) format(time, "%Y-%m-%d %H:%M:%S", tz = "UTC")
  cameras <- survey$deployments
  records <- as.data.frame(survey$observations)[c("site", "time", "count", "distance")]
  records <- records[order(records$site, records$time), ]
  records$time <- text(records$time)
  list(
    deployments = data.frame(
      site = cameras$site, start = text(cameras$start), end = text(cameras$end),
      field_of_view = cameras$field_of_view, snapshot_interval = cameras$snapshot_interval
    ),
    observations = records
  )
}

# The survey of `tables`, with columns of its deployments added or replaced.
field_survey <- function(tables, ..., observations = tables$observations) {
  quiet_survey(as.data.frame(utils::modifyList(tables$deployments, list(...))), observations)
}

# The same tables as an export: bare Camtrap DP at one `level`, or Wildlife Insights.
export_survey <- function(tables, ..., format = "camtrap_dp", level = "media",
                          observations = tables$observations) {
  folder <- withr::local_tempdir()
  write <- function(name, ...) {
    utils::write.csv(data.frame(...), file.path(folder, paste0(name, ".csv")), row.names = FALSE)
  }
  cameras <- tables$deployments
  settings <- cameras[c("field_of_view", "snapshot_interval")]
  id <- \(table) table[["deployment"]] %||% table$site
  row <- seq_len(nrow(observations))
  measures <- observations[c("count", "distance")]
  if (format == "camtrap_dp") {
    write(
      "deployments", deploymentID = id(cameras), locationID = cameras$site,
      deploymentStart = cameras$start, deploymentEnd = cameras$end, settings, ...
    )
    write(
      "observations", deploymentID = id(observations), eventID = row, observationLevel = level,
      eventStart = observations$time, scientificName = "Dama dama", measures
    )
  } else {
    write(
      "deployments", deployment_id = id(cameras), placename = cameras$site,
      start_date = cameras$start, end_date = cameras$end, settings, ...
    )
    write(
      if (level == "media") "images" else "sequences", deployment_id = id(observations),
      sequence_id = row, timestamp = observations$time, species = "dama", measures
    )
  }
  suppressMessages(read_survey(folder, level))
}

# Every camera must have a record.
flatfile_survey <- function(tables, effort = 30 * 43200, area = 25, ...) {
  records <- tables$observations
  suppressMessages(read_survey(data.frame(
    Region.Label = "reserve", Area = area, Sample.Label = records$site, Effort = effort,
    distance = records$distance, ...
  )))
}

quick_density <- function(survey, breaks = 0:12, ...) {
  estimate_density(fit_quickly(survey, breaks = breaks, ...))$estimate
}
