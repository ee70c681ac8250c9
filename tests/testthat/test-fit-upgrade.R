saved <- \(name) readRDS(test_path("fixtures", "format-1", paste0(name, ".rds")))
answers <- saved("answers")
quietly <- \(code) suppressMessages(suppressWarnings(code))

test_that("fits saved in format 1 give the answers that they gave", {
  skip_if_not_installed("loo")
  ask <- list(
    summary = \(fit) as.data.frame(fit$summary())[c("variable", "mean")],
    loo = \(fit) fit$loo()$estimates[[1]],
    predict = \(fit) predict(fit)$estimate,
    effects = \(fit) as.data.frame(as.list(estimate_effects(fit)))[names(answers[[name]]$effects)],
    density = \(fit) estimate_density(fit)$estimate,
    radius = \(fit) estimate_effective_radius(fit)$estimate,
    activity = \(fit) estimate_activity(fit)$estimate
  )
  for (name in setdiff(names(answers), "overlap")) {
    for (question in names(answers[[name]])) {
      expected <- answers[[name]][[question]]
      if (NROW(expected) == 0) next
      expect_equal(quietly(ask[[question]](saved(name))), expected, info = paste(name, question))
    }
  }
  # The rule that corrects overlap has changed, by less than the estimates' own error.
  overlap <- quietly(estimate_overlap(saved("community"), types = c("time", "space", "space_time")))
  expect_lt(max(abs(overlap$estimate - answers$overlap) / overlap$sd), 1)
})

test_that("fits saved in format 1 answer every other method", {
  skip_if_not_installed("htmltools")
  for (name in setdiff(names(answers), "overlap")) {
    fit <- saved(name)
    expect_output(print(fit))
    expect_output(print(summary(fit)))
    expect_equal(posterior::ndraws(fit$draws()), 120)
    expect_equal(fit$metadata()$num_chains, 2)
    expect_length(quietly(fit$diagnostic_summary())$num_divergent, 2)
    expect_s3_class(quietly(ggplot2::ggplot_build(autoplot(fit))), "ggplot_built")
    if (!is.null(fit[["activity"]])) expect_gt(quietly(estimate_activity_level(fit))$estimate, 0)
    if (name != "groups") expect_true(all(check_fit(fit)$p_value >= 0))
    if (!is.null(fit$designs)) expect_output(print(report_parts(fit)$methods), "duiker 0.1.0")
  }
  community <- saved("community")
  expect_output(print(community), "deer")
  expect_equal(unique(estimate_effects(community)$species), names(community))
  expect_output(print(report_parts(community)$findings), "deer")
})
