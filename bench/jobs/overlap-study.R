#' The published study of overlap, repeated
#'
#' The simulation behind Figure 2 of "A sparse occupancy model to quantify species interactions in
#' time and space": 20 and 100 sites, 1 to 100 days, one picture of each species a site-day, and
#' true overlaps of 0.2, 0.5 and 0.8 of each type. Its table of activity levels is lost, so one
#' species is busier by day and the other by night. The tables give the replicates. The
#' default model is fitted without and with gamma camera effects of sd 0.7 in the simulation. Chains
#' are short: one of 300 draws. Intervals are 90%.
#'
#' The first table pools the scenarios with at least 500 site-days, and gives the worst of them.
#' The others give every scenario. The job takes some minutes, and resumes if it is stopped.

# One density and one detection covariate. A survey that is not `joint` has the chosen overlap both
# in time and in space, so its fits serve both.
simulate_overlap_study <- function(sites, days, overlap, joint, site_sd) {
  types <- if (joint) "space_time" else c("time", "space")
  survey <- simulate_tomcat(
    sites, days,
    per_day = 1, density = c(x1 = 0), detection = c(y1 = 0.5), site_sd = site_sd,
    overlap = stats::setNames(rep(overlap, length(types)), types), grid_size = 20
  )
  list(survey = survey, types = types)
}

fit_overlap_study <- function(data, model) {
  fits <- lapply(c(species_1 = "species_1", species_2 = "species_2"), function(species) {
    fit_tomcat(
      data$survey, species, ~x1, ~y1,
      activity_model = if (model == "published") "steps" else "smooth",
      site_effects = model != "published",
      chains = 1, iter_warmup = 60, iter_sampling = 300, cores = 1
    )
  })
  truth <- attr(data$survey, "truth")
  overlaps <- estimate_overlap(
    fits, truth$grid, extrapolate = TRUE, cores = 1, types = truth$overlap$type
  )
  table <- data.frame(
    overlaps[c("type", "estimate", "sd", "lower", "upper")], truth = truth$overlap$overlap
  )
  table[table$type %in% data$types, ]
}

design <- expand.grid(
  days = c(1, 2, 5, 10, 20, 50, 100), sites = c(20, 100), overlap = c(0.2, 0.5, 0.8),
  joint = c(FALSE, TRUE)
)
arms <- data.frame(
  arm = c("published", "default", "default-camera-effects"),
  model = c("published", "default", "default"), site_sd = c(0, 0, 0.7)
)

run_arm <- function(i) {
  study <- run_study(
    cbind(design, arms[i, c("model", "site_sd")], row.names = NULL),
    simulate_overlap_study, fit_overlap_study, replicates(100),
    seed = i, folder = file.path("bench", "cache", paste0("overlap-study-", arms$arm[[i]])),
    progress = FALSE
  )
  study <- as.data.frame(study)[!is.na(study$bias), ]
  columns <- c(
    "type", "overlap", "sites", "days", "replicates", "bias", "rmse", "coverage", "width"
  )
  cbind(arm = arms$arm[[i]], study[do.call(order, study[columns[1:4]]), columns])
}
table <- on_daemons(do.call(rbind, lapply(1:3, run_arm)))
table$arm <- factor(table$arm, arms$arm)

ample <- table[table$sites * table$days >= 500, ]
report(do.call(rbind, lapply(split(ample, ample[c("type", "arm")]), function(rows) {
  data.frame(
    rows[1, c("arm", "type")],
    scenarios = nrow(rows), replicates = min(rows$replicates), mean_bias = mean(rows$bias),
    worst_bias = rows$bias[[which.max(abs(rows$bias))]],
    mean_coverage = mean(rows$coverage), worst_coverage = min(rows$coverage)
  )
})))
for (arm in arms$arm) report(table[table$arm == arm, -1], arm)

figure <- ggplot2::ggplot(table, ggplot2::aes(sites * days, bias, colour = factor(overlap))) +
  ggplot2::annotate("rect", xmin = 500, xmax = Inf, ymin = -0.03, ymax = 0.03, fill = "grey88") +
  ggplot2::geom_linerange(
    ggplot2::aes(
      ymin = bias - sqrt(rmse^2 - bias^2), ymax = bias + sqrt(rmse^2 - bias^2),
      group = paste(overlap, sites)
    ),
    position = ggplot2::position_dodge(0.12), alpha = 0.5
  ) +
  ggplot2::geom_line(ggplot2::aes(linetype = factor(sites))) +
  ggplot2::facet_grid(arm ~ factor(type, c("time", "space", "space_time"))) +
  ggplot2::scale_x_log10() +
  ggplot2::scale_colour_manual(values = c("#0072B2", "#E69F00", "#009E73")) +
  ggplot2::labs(
    x = "Site-days (about the pictures of each species)", y = "Error in overlap: mean and one sd",
    colour = "True overlap", linetype = "Sites", caption = "Grey: within 0.03, from 500 site-days."
  ) +
  ggplot2::theme_minimal()
ggplot2::ggsave(
  file.path("bench", "results", "overlap-study.png"), figure, width = 9, height = 7, dpi = 100,
  bg = "white"
)
