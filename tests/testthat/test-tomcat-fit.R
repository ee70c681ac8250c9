test_that("with the likelihood off, the sampler returns the prior", {
  fit <- quick_tomcat(
    rate_survey(habitat_covariates(12)), NULL, ~ forest + soil, ~rain,
    activity_model = "steps", inclusion = 0.1, priors = list(intercept = c(-1, 0.5), site_sd = 0.4)
  )
  no_cells <- lapply(fit_cells(fit), `[`, 0)
  input <- tomcat_input(no_cells, fit$units, fit$designs, fit$model, fit$priors)
  input$settings <- chain_settings(1, 200, 20000, 1, 1, FALSE)
  draws <- named_draws(call_core(rs_fit_tomcat(input)))[, 1, ]

  expect_mean_near(draws[, "intercept"], -1)
  expect_mean_near((draws[, "intercept"] + 1)^2, 0.25)
  expect_mean_near(draws[, "site_sd"], 0.4)
  expect_mean_near(draws[, "shift"], 0.5)
  expect_mean_near(draws[, "activity[5]"]^2, 48 / 25)
  for (name in c("density[forest]", "density[soilsand]", "detection[rain]")) {
    expect_mean_near(draws[, name] != 0, 0.1)
    expect_mean_near(draws[, name]^2, if (name == "density[soilsand]") 0.4 else 0.1)
  }
  expect_equal(draws[, "density[soilloam]"] != 0, draws[, "density[soilsand]"] != 0)
})

test_that("inclusion matches the enumeration of all 256 models", {
  withr::local_seed(1)
  x <- matrix(rnorm(30 * 8), 30, dimnames = list(NULL, letters[1:8]))
  x[, 2] <- x[, 1] + 0.4 * x[, 2]
  x[, 3] <- exp(1.5 * x[, 3])
  x <- scale(x)
  survey <- rate_survey(as.data.frame(x), exp(0.4 * x[, 1] - 0.5 * x[, 3] + 0.3 * x[, 7]), days = 2)
  # Long intervals make many hits hold several pictures; the tight prior keeps activity flat.
  fit <- quick_tomcat(
    survey, NULL, ~ a + b + c + d + e + f, ~ g + h,
    inclusion = 0.3, site_effects = FALSE, observation_intervals = 4, activity_intervals = 2,
    priors = list(activity_sd = 1e-3), iter_sampling = 10000
  )
  slots <- unique(with(survey$observations, data.frame(deployment, as.numeric(time) %/% 21600)))
  hits <- tabulate(match(slots$deployment, survey$deployments$deployment), 30)

  log_posterior <- function(theta, included) {
    beta <- matrix(0, 8, ncol(theta))
    beta[included, ] <- theta[-1, ]
    eta <- x[, 1:6] %*% beta[1:6, ] + rep(theta[1, ], each = 30)
    mean <- exp(eta) * plogis(x[, 7:8] %*% beta[7:8, ]) / 4
    slab <- -colSums(beta^2) / 2 + sum(included) * log(0.3 / 0.7 / sqrt(2 * pi))
    colSums(hits * log(pmax(-expm1(-mean), 1e-300)) - (8 - hits) * mean) + slab
  }
  # Importance sampling from a t distribution at each model's mode.
  log_evidence <- function(included) {
    size <- sum(included) + 1
    cost <- \(theta) -log_posterior(cbind(theta), included)
    mode <- optim(numeric(size), cost, method = "BFGS", hessian = TRUE)
    root <- chol(mode$hessian)
    z <- matrix(rnorm(size * 1500), size) * rep(sqrt(7 / rchisq(1500, 7)), each = size)
    proposal <- lgamma((7 + size) / 2) - lgamma(3.5) - size / 2 * log(7 * pi) +
      sum(log(diag(root))) - (7 + size) / 2 * log1p(colSums(z^2) / 7)
    log(mean(exp(log_posterior(mode$par + backsolve(root, z), included) - proposal)))
  }
  models <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 8)))
  inclusion <- colSums(models * proportions(exp(apply(models, 1, log_evidence))))
  draws <- effect_draws(fit)
  for (i in 1:8) expect_mean_near(draws[, i] != 0, inclusion[[i]], other_error = 0.002)
})

test_that("effects are recovered, and differences between cameras are not read as habitat", {
  effects <- c(x1 = 0.8, x2 = -0.5, stats::setNames(numeric(30), paste0("noise", 1:30)))
  survey <- simulate_tomcat(sites = 200, density = effects, site_sd = 0.8, burst = 5, seed = 1)
  fit <- quick_tomcat(survey, NULL, ~., ~y1)
  found <- estimate_effects(fit)
  expect_lt(max(abs(found$estimate[1:2] - effects[1:2]) / found$sd[1:2]), 4)
  expect_lt(max(found$inclusion[3:32]), 0.95)
  site_sd <- fit$summary("site_sd")
  expect_lt(abs(site_sd$mean - 0.8), 4 * site_sd$sd)
})

test_that("a duplicated covariate shares its inclusion evenly", {
  covariates <- transform(habitat_covariates(), copy = forest)
  survey <- rate_survey(covariates, exp((covariates$forest - 50) / 20))
  fit <- quick_tomcat(survey, NULL, ~ forest + copy, inclusion = 0.1, iter_sampling = 2000)
  included <- effect_draws(fit) != 0
  expect_mean_near(included[, 1] - included[, 2], 0)
  expect_true(all(rowSums(included) > 0))
})

test_that("cameras that run by day give the rate of cameras that run all day", {
  survey <- simulate_tomcat(
    days = 60, per_day = 1, density = NULL, detection = NULL, activity = 1, site_sd = 0,
    daily_hours = c(6.25, 17.75), seed = 1
  )
  fit <- quick_tomcat(survey, priors = list(activity_sd = 1e-3))
  intercept <- fit$summary("intercept")
  expect_lt(abs(intercept$mean - log(2)), 4 * intercept$sd)
  expect_lt(intercept$sd, 0.04)
})

test_that("a seed gives the same draws on any number of cores, and after saving", {
  survey <- rate_survey(habitat_covariates())
  fit <- \(cores) {
    fit_tomcat(survey, NULL, ~ poly(forest, 2), seed = 3, cores = cores)
  }
  one <- fit(1)
  expect_identical(one$draws(), fit(2)$draws())
  expect_identical(predict(unserialize(serialize(one, NULL))), predict(one))
  expect_output(print(one), "at 60 of 60 sites, in 600 camera days")
})

test_that("bad arguments are refused by name", {
  survey <- rate_survey(habitat_covariates(6))
  refused <- \(code, text) expect_error(code, text, class = "duiker_error_argument")
  refused(fit_tomcat(survey, inclusion = 0), "inclusion")
  refused(fit_tomcat(survey, observation_intervals = 36), "multiple")
  refused(fit_tomcat(survey, priors = list(intercept = 1)), "intercept")
  refused(fit_tomcat(survey, priors = list(shift = 1)), "shift")
  refused(fit_tomcat(survey, densty = ~forest), "densty")
  refused(fit_tomcat(survey, density = hits ~ forest), "density")
  expect_error(fit_tomcat(survey, NULL, ~ log(rain), ~rain), "rain.*both", class = "duiker_error")
})
