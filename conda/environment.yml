# What `tools/run conda` builds the recipe with.
channels:
  - conda-forge
dependencies:
  - rattler-build=0.63
