# Occupancy never changes, but the cameras move from the best sites to the worst. A third stay.
moved_survey <- function() {
  survey <- simulate_occupancy(sites = 150, sessions = 2, occupancy = c(x1 = 2), seed = 1)
  deployments <- survey$deployments
  x1 <- unit_covariates(survey, "x1")$x1[unit_index(survey)$unit]
  is_first <- deployments$session == deployments$session[[1]]
  kept <- deployments$deployment[ifelse(is_first, x1 > -0.4, x1 < 0.4)]
  survey$deployments <- deployments[deployments$deployment %in% kept, ]
  for (name in c("periods", "observations")) {
    survey[[name]] <- survey[[name]][survey[[name]]$deployment %in% kept, ]
  }
  survey
}

moved_fit <- function(fitter, ...) {
  suppressWarnings(suppressMessages(fitter(
    moved_survey(), ..., chains = 2, iter_warmup = 200, iter_sampling = 200, seed = 1, cores = 1,
    progress = FALSE
  )))
}

test_that("moving the cameras is not a change of occupancy", {
  fit <- moved_fit(fit_occupancy, occupancy = ~ x1 + session, spatial = FALSE)
  expect_message(sessions <- estimate_occupancy(fit, "session"), "all 150 are compared")
  change <- estimate_change(sessions, level = 0.99)
  expect_true(change$lower < 1 && change$upper > 1)

  data <- fit$designs$occupancy$data
  grid <- expand.grid(x1 = unique(data$x1), session = levels(data$session))
  expect_equal(sessions$mean, estimate_occupancy(fit, "session", grid)$mean, tolerance = 1e-6)
  own_sites <- estimate_occupancy(fit, "session", data)
  expect_lt(estimate_change(own_sites, level = 0.99)$upper, 1)
  expect_equal(estimate_occupancy(fit)$mean, estimate_occupancy(fit, newdata = data)$mean)
  expect_refusal(predict(fit, grid["x1"]), "newdata", levels(data$session)[[2]])
})

test_that("the spatial field stays with its site in the sessions that it missed", {
  fit <- moved_fit(fit_occupancy, occupancy = ~ x1 + session, spatial = TRUE)
  # Without an effect of the session, the same places must give the same mean.
  fit$stored[, , grep("^occupancy\\[session", dimnames(fit$stored)[[3]])] <- 0
  sessions <- suppressMessages(estimate_occupancy(fit, "session"))
  expect_equal(sessions$mean[[1]], sessions$mean[[2]])
})

test_that("moving the cameras is not a change of rate", {
  fit <- moved_fit(fit_tomcat, density = ~ x1 + session, spatial = FALSE)
  expect_message(sessions <- estimate_rate(fit, "session"), "all 150 are compared")
  change <- estimate_change(sessions, level = 0.99)
  expect_true(change$lower < 1 && change$upper > 1)
  expect_no_message(estimate_rate(fit))
})

test_that("leaving the best sites is not a change of density, with strata or without", {
  survey <- simulate_ctds(90, sessions = 2, region_effect = log(5), seed = 1)
  sites <- survey$covariates
  # Two thirds of the rich south's cameras are dropped in the second year.
  south <- sites$site[sites$region == "south"]
  deployments <- survey$deployments
  is_late <- deployments$session == deployments$session[[nrow(deployments)]]
  kept <- deployments$deployment[!(is_late & deployments$site %in% south[-(1:15)])]
  survey$deployments <- deployments[deployments$deployment %in% kept, ]
  for (name in c("periods", "observations")) {
    survey[[name]] <- survey[[name]][survey[[name]]$deployment %in% kept, ]
  }
  fit <- fit_quickly(survey, breaks = 0:12, density = ~ region + session)
  change <- function(...) {
    estimate_change(suppressMessages(estimate_density(fit, "session", ...)), level = 0.99)
  }
  for (found in list(change(), change(area = c(north = 100, south = 100)))) {
    expect_true(found$lower < 1 && found$upper > 1)
  }
  # Over each year's own sites, the same fit has a fall of a third.
  expect_lt(change(newdata = fit$designs$density$data)$estimate / change()$estimate, 0.8)
})
