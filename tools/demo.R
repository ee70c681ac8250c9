# Runs the README's example, and draws its picture (man/figures/overview.png) from the results.
source(file.path("conda", "example.R"))

panels <- list(
  autoplot(fit) + ggplot2::ggtitle("Detection by distance"),
  plot_map(predict(fits$fox, grid)) + ggplot2::ggtitle("Habitat use"),
  plot_overlap(fits) + ggplot2::ggtitle("Overlap in time")
)
path <- file.path("target", "overview.png")
png(path, width = 13, height = 3.8, units = "in", res = 110)
for (i in seq_along(panels)) {
  print(panels[[i]], vp = grid::viewport(x = (i - 0.5) / 3, width = 1 / 3))
}
invisible(dev.off())
cat("\nThe plots are in ", path, "\n", sep = "")
