sites_kept <- function(survey) survey_effort(survey)$site
three_cameras <- function() two_cameras(site = c("A", "B", "C"))

test_that("a deployment that is not yet classified is set aside, in every format", {
  at <- c("A", "B", "B")
  surveys <- list(
    quiet_survey(three_cameras(), sightings(site = at, species = c("Fox", "Untagged", "untagged"))),
    quiet_survey(three_cameras(), sightings(site = at, species = c("Fox", NA, NA))),
    read_quietly(export_of(deployments = camtrap_cameras(), observations = camtrap_rows(
      at, scientificName = c("Meles meles", NA, NA),
      observationType = c("animal", "unclassified", "unclassified")
    ))),
    read_quietly(export_of(deployments = insights_cameras(), images = insights_images(
      at, genus = c("Meles", rep("No CV Result", 2)), species = c("meles", rep("No CV Result", 2))
    )))
  )
  for (survey in surveys) {
    expect_equal(survey_effort(survey), tibble::tibble(site = c("A", "C"), days = 20))
    expect_equal(problems_of(survey, "deployments"), c(`2` = "not yet classified"))
    expect_equal(problem_rows(survey), 2:3)
  }
})

test_that("a deployment with photos and no observations of them is set aside", {
  media <- data.frame(
    mediaID = 1:3, deploymentID = c("A", "B", "C"), timestamp = camtrap_time(1:3),
    captureMethod = c("activityDetection", "activityDetection", "timeLapse")
  )
  export <- export_of(
    deployments = camtrap_cameras(), observations = camtrap_rows("A"), media = media
  )
  expect_equal(sites_kept(read_quietly(export)), c("A", "C"))
  export <- export_of(
    deployments = insights_cameras(), sequences = insights_images("A", sequence_id = 1),
    images = insights_images(c("A", "B"), sequence_id = 1:2)
  )
  expect_equal(sites_kept(read_quietly(export)), c("A", "C"))
})

test_that("a few unclassified photos are reported, and many set their deployment aside", {
  labelled <- function(waiting, ...) {
    species <- rep(c("Fox", "Fox", "unclassified"), c(1, 20, waiting))
    site <- rep(c("A", "B"), c(1, 20 + waiting))
    records <- sightings(site = site, species = species, photo = seq_along(site))
    quiet_survey(two_cameras(), records, ...)
  }
  expect_equal(sites_kept(labelled(4)), c("A", "B"))
  expect_equal(problems_of(labelled(4)), stats::setNames(rep("not yet classified", 4), 22:25))
  expect_equal(sites_kept(labelled(10)), "A")
  expect_equal(sites_kept(labelled(10, rename_species = c(blank = "unclassified"))), c("A", "B"))
  expect_refusal(
    camera_survey(two_cameras(site = "A"), sightings(species = "unclassified")), "empty", "rename"
  )
})

test_that("rows only at the other level set a deployment aside, and no rows make it a zero", {
  rows <- camtrap_rows(c("A", "B"), observationLevel = c("event", "media"))
  export <- export_of(deployments = camtrap_cameras(), observations = rows)
  expect_equal(sites_kept(read_quietly(export, "event")), c("A", "C"))
  expect_equal(sites_kept(read_quietly(export, "media")), c("B", "C"))
  survey <- quiet_survey(camtrap_cameras(), rows)
  expect_equal(problems_of(survey, "deployments"), c(`2` = "no event-level rows"))
})

test_that("a camera is set aside if all its animals were", {
  with_b <- function(time, ...) {
    times <- c(rep("2024-03-05 10:00", 3), time, time)
    quiet_survey(three_cameras(), sightings(times, rep(c("A", "B"), 3:2), species = "Fox", ...))
  }
  for (time in c("2017-01-01 00:10", "31:99", NA)) {
    expect_equal(sites_kept(with_b(time)), c("A", "C"))
  }
  timed <- with_b("2024-03-06 12:00", captureMethod = rep(c("activityDetection", "timeLapse"), 3:2))
  expect_equal(sites_kept(timed), c("A", "C"))
})

test_that("cameras that truly saw nothing stay zeros", {
  seen <- sightings(species = rep("Fox", 3))
  kept <- \(..., cameras = three_cameras()) sites_kept(quiet_survey(cameras, rbind(seen, ...)))
  all <- c("A", "B", "C")
  expect_equal(kept(sightings("2024-02-29 16:00", "B", species = "Fox")), all)
  expect_equal(kept(sightings("2017-01-01 00:00", "B", species = "Staff")), all)
  expect_equal(kept(sightings(NA, c("B", "C"), species = NA)), all)
  expect_equal(kept(sightings(site = c("B", "B"), species = "blank")), all)
  expect_equal(kept(sightings(site = c("A", "B", "B", "C", "C"), species = NA)), all)
  expect_equal(kept(sightings("2023-03-05 10:00", c("A", "B"), species = "Fox")), all)
  failed <- cbind(three_cameras(), Problem1_from = c(NA, "2024-03-04", NA), Problem1_to = NA)
  expect_equal(kept(sightings(site = "B", species = "Fox"), cameras = failed), all)
  joined <- sightings(c(rep("2024-03-05 10:00", 2), NA), c("A", "A", "B"))
  expect_equal(sites_kept(quiet_survey(three_cameras(), joined)), all)
  lapses <- sightings(site = c("A", "B"), species = c("Fox", "blank"), triggerMode = c("M", "T"))
  expect_equal(sites_kept(quiet_survey(three_cameras(), lapses)), all)
  setup <- camtrap_rows(
    c("A", "B"), scientificName = c("Meles meles", NA), cameraSetupType = c(NA, "setup"),
    observationType = c("animal", "unclassified")
  )
  expect_equal(sites_kept(quiet_survey(camtrap_cameras(), setup)), all)
})
