#!/bin/sh
# Builds the Rust static library into src/. Run from src/ by Makevars, with a target on Windows.
set -eu
target="${1:-}"
build=../target

# R CMD build installs a copy of the package to knit its vignettes, and need not compile it again.
if [ -n "${DUIKER_BUILT_LIBRARY:-}" ]; then
  cp "$DUIKER_BUILT_LIBRARY" libduiker.a
  exit
fi

needed="$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' ../Cargo.toml)"
refuse() {
  echo "duiker needs Rust $needed or later, but $1" >&2
  exit 1
}
PATH="$PATH:${HOME:-}/.cargo/bin"
if ! cargo --version 2>/dev/null || ! version="$(rustc --version 2>/dev/null)"; then
  refuse "no working cargo and rustc were found. Install them from https://rustup.rs."
fi
echo "$version"
found="$(echo "$version" | cut -d' ' -f2)"
if [ "$(echo "$found" | cut -d. -f2)" -lt "${needed#1.}" ]; then
  refuse "this is Rust $found. Run 'rustup update', or install it from https://rustup.rs."
fi

set -- --release --locked --manifest-path ../Cargo.toml ${target:+--target "$target"}

# A release has its crates with it. It then uses no network, and writes nothing outside its folder.
if [ -f rust/vendor.tar.xz ]; then
  build=../target/vendored
  trap 'rm -rf "$build"' EXIT
  mkdir -p "$build"
  tar -xf rust/vendor.tar.xz -C "$build"
  export CARGO_HOME="$build/home"
  set -- "$@" --offline --config "source.crates-io.replace-with='bundled'" \
    --config "source.bundled.directory='$build/vendor'"
fi

if [ -n "$target" ]; then
  # Rust's GNU target links libgcc_eh, which Rtools folds into libgcc: an empty one will do.
  mkdir -p "$build/libgcc" && : > "$build/libgcc/libgcc_eh.a"
  LIBRARY_PATH="$(cd "$build/libgcc" && pwd -W);${LIBRARY_PATH:-}"
  export LIBRARY_PATH
fi

cargo build "$@" --target-dir "$build" --lib -p duiker --jobs "${CARGO_BUILD_JOBS:-2}"
cp "$build/${target:-${CARGO_BUILD_TARGET:-}}/release/libduiker.a" libduiker.a
