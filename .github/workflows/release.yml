# On a tag such as v0.2.0, drafts a GitHub release with the source tarball, R binaries for macOS
# and Windows, and a conda channel for Linux.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  source:
    name: Source tarball and conda package
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag must be the package's version
        run: 'grep -Fx "Version: ${GITHUB_REF_NAME#v}" DESCRIPTION'
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.100"
          components: clippy, rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/run check
      - run: tools/run conda
      - run: tar -czf target/duiker-conda.tar.gz -C target conda/linux-64 conda/noarch
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: target/duiker*.tar.gz
          if-no-files-found: error

  binaries:
    name: Binary for ${{ matrix.os }}, R ${{ matrix.r }}
    needs: source
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
        r: [release, oldrel-1]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ runner.os == 'Windows' && 'x86_64-pc-windows-gnu' || '' }}
      - uses: r-lib/actions/setup-r@v2
        id: r
        with:
          r-version: ${{ matrix.r }}
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          dependencies: '"hard"'
      - uses: actions/download-artifact@v4
        with:
          name: source
          path: target
      - run: R CMD INSTALL --build target/duiker_*.tar.gz
      - run: Rscript conda/example.R
      # R installs a binary only under its usual name, so its R version goes in a folder.
      - run: mkdir "$FOLDER" && mv duiker_* "$FOLDER"
        env:
          FOLDER: binary-${{ runner.os }}-${{ runner.arch }}-R-${{ steps.r.outputs.installed-r-version }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}-${{ matrix.r }}
          path: binary-*/duiker_*
          if-no-files-found: error

  draft:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: for folder in binary-*; do zip -r "duiker-$folder.zip" "$folder"; done
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "duiker ${GITHUB_REF_NAME#v}" duiker*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
