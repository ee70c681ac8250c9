# The R and tools that tools/run installs. Rust comes from rustup, as conda-forge's is too old.
channels:
  - conda-forge
dependencies:
  # conda-forge has no roxygen2 for a later R.
  - r-base=4.5
  - pandoc=3
  - qpdf=12
  # Imports
  - r-cli=3.6
  - r-data.table=1.18
  - r-ggplot2=4.0
  - r-globals=0.19
  - r-jsonlite=2.0
  - r-posterior=1.6
  - r-rlang=1.3
  - r-tibble=3.3
  - r-utf8=1.2
  # Suggests
  - r-bayesplot=1.15
  - r-callr=3.7
  - r-dplyr=1.2
  - r-htmltools=0.5
  - r-knitr=1.52
  - r-loo=2.9
  - r-mirai=2.6
  - r-readxl=1.5
  - r-rmarkdown=2.32
  - r-sf=1.1
  - r-terra=1.9
  - r-testthat=3.3
  - r-units=1.0
  - r-withr=3.0
  - r-writexl=1.5
  - r-zip=2.3
  # A peer in the benchmarks
  - r-mgcv=1.9
  # Development. devtools 2.5 installs through pak, which needs CRAN.
  - r-devtools=2.4
  - r-lintr=3.3
  - r-pkgdown=2.2
  - r-roxygen2=8.1
