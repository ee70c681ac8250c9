# A binary of the release tarball, for users who have no compiler. `tools/run conda` builds it.
context:
  version: ${{ env.get("DUIKER_VERSION") }}
  # The builder's own Rust, as conda-forge's is too old. The package does not need it to run.
  rust: ${{ env.get("DUIKER_RUST") }}

package:
  name: r-duiker
  version: ${{ version }}

source:
  path: ../target/duiker_${{ version }}.tar.gz

build:
  script:
    - export PATH="${{ rust }}/bin:$PATH"
    - R CMD INSTALL --library="$PREFIX/lib/R/library" .
  dynamic_linking:
    rpaths:
      - lib/R/lib
      - lib

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - make
    - xz
  # Both lists are the Imports of DESCRIPTION.
  host:
    - r-base
    - r-cli >=3.4.0
    - r-data.table
    - r-ggplot2 >=3.5.0
    - r-globals >=0.19.0
    - r-jsonlite
    - r-posterior
    - r-rlang
    - r-tibble
    - r-utf8
  run:
    - r-base
    - r-cli >=3.4.0
    - r-data.table
    - r-ggplot2 >=3.5.0
    - r-globals >=0.19.0
    - r-jsonlite
    - r-posterior
    - r-rlang
    - r-tibble
    - r-utf8

tests:
  - files:
      source:
        - README.md
      recipe:
        - example.R
    script: Rscript example.R

about:
  summary: Density, habitat use, activity, occupancy and overlap from camera traps
  license: MIT
  license_file:
    - LICENSE
    - inst/AUTHORS
