community_survey <- function() {
  simulated <- simulate_tomcat(sites = 20, species = c("Fox", "Hare", "Human"), seed = 1)
  records <- with(
    simulated$observations,
    data.frame(deployment, species, time = format(time, "%F %T"))
  )
  undated <- data.frame(
    deployment = records$deployment[[1]],
    species = "{Lynx}",
    time = format(simulated$observations$time[[1]], "%F")
  )
  suppressMessages(camera_survey(
    simulated$deployments, rbind(records, undated), simulated$covariates
  ))
}

quick_community <- function(...) {
  fit_community(
    community_survey(), ..., density = ~x1, spatial = FALSE, chains = 2, seed = 1
  )
}

test_that("a species that fails is reported, and the others are kept", {
  expect_warning(
    fits <- quick_community(), "{Lynx}", fixed = TRUE, class = "duiker_warning_failed_species"
  )
  expect_setequal(names(fits), c("Fox", "Hare"))
  expect_equal(attr(fits, "problems")$species, "{Lynx}")
  expect_output(print(fits), "Not fitted, {Lynx}", fixed = TRUE)
  expect_equal(estimate_effects(fits)$species, names(fits))
})

test_that("a species' draws do not depend on the others, and are its own", {
  both <- quick_community(exclude = "{lynx}")
  expect_identical(quick_community("hare")$Hare$draws(), both$Hare$draws())
  expect_false(both$Fox$settings$seed == both$Hare$settings$seed)
})

test_that("a mistake that every species shares is an error", {
  expect_error(quick_community("Fox", detection = ~absent), "absent", class = "duiker_error")
  expect_error(quick_community(exclude = "Wolf"), "Wolf", class = "duiker_error")
})

test_that("part of a community is a community, and is not taken for one fit", {
  fits <- fit_community(simulate_tomcat(species = c("a", "b", "c"), seed = 1), density = ~x1)
  part <- fits[c("c", "a")]
  expect_equal(estimate_effects(part)$species, c("c", "a"))
  expect_equal(autoplot(part)$data$signed, c(1, 1))
  expect_error(fits["d"], "fitted species", class = "duiker_error_species")
  expect_refusal(estimate_density(part), "argument", "fit_ctds")
  expect_refusal(estimate_overlap(list(a = part, b = part)), "argument", "one species")
})
