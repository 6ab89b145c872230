#!/usr/bin/env bash
# Installs whichever of the packages that ASAP needs are missing.
# Usage: setup.sh [build|test|lint|sanitize|engines|demo|package].
# Each includes build, and lint and sanitize include test.
set -euo pipefail

build=(clang-22 lld-22 llvm-22-dev libmlir-22-dev mlir-22-tools cmake ninja-build
       ccache pkg-config libz3-dev coinor-libcbc-dev libboost-graph-dev
       libpg-query-dev libprotobuf-c-dev zlib1g-dev libzstd-dev
       libexpected-dev libre2-dev libyaml-cpp-dev rapidjson-dev libabsl-dev
       libcurl4-openssl-dev libmicrohttpd-dev libsimdjson-dev libssl-dev
       graphviz)
test=(llvm-22-tools libgtest-dev libgmock-dev python3-jsonschema python3-psutil jq
      chromium zsh fish zstd openssl)
lint=(clang-format-22 clang-tidy-22 flake8 shellcheck git)

case "${1:-test}" in
  build) wanted=("${build[@]}") ;;
  test) wanted=("${build[@]}" "${test[@]}") ;;
  lint) wanted=("${build[@]}" "${test[@]}" "${lint[@]}") ;;
  sanitize) wanted=("${build[@]}" "${test[@]}" libclang-rt-22-dev) ;;
  engines) wanted=("${build[@]}" python3 openjdk-17-jre-headless chromium) ;;
  demo) wanted=("${build[@]}" python3) ;;
  package) wanted=("${build[@]}" dpkg-dev file) ;;
  *) echo "usage: $0 [build|test|lint|sanitize|engines|demo|package]" >&2; exit 2 ;;
esac

give_up() {
  {
    echo "setup.sh: $1"
    echo "Install these packages, or your system's equivalents:"
    echo "  ${*:2}"
    echo "Then run make with SETUP=no."
  } >&2
  exit 1
}

command -v apt-get >/dev/null || give_up "this system has no apt." "${wanted[@]}"

install() {
  local missing=() package
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || give_up "installing needs root, and there is no sudo." "${missing[@]}"
    apt=(sudo "${apt[@]}")
  fi

  echo "Installing ${missing[*]}" >&2
  # One unreachable repository should not stop the install, which reports what it lacks.
  "${apt[@]}" -q update >&2 || true
  "${apt[@]}" -q install -y --no-install-recommends "${missing[@]}" >&2 ||
    give_up "apt could not install everything. Debian 12 has it all; elsewhere LLVM 22 may need LLVM's own apt repository." "${missing[@]}"
}

# tools/runtime/tables/DuckDB.cmake and test/engines/sql look here.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/asap

# download WHAT PACKAGE... <CHECKSUMS: puts npm's tarballs in a scratch folder, and goes there.
download() {
  [ "$(uname -m)" = x86_64 ] || give_up "it is fetched only for x86-64." "$1"
  command -v npm >/dev/null || install npm </dev/null
  echo "Fetching $1 into $cache" >&2
  mkdir -p "$cache"
  scratch=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  npm pack --loglevel=error "${@:2}" </dev/null >/dev/null || give_up "npm could not fetch it." "$1"
  sha256sum --check --quiet >&2 || give_up "its packages have the wrong checksums." "$1"
}

# Debian has no DuckDB, but its makers publish the library and its header in two npm packages.
fetch_duckdb() (
  for header in "$cache/duckdb-1.4.4" /usr/local/include /usr/include; do
    [ ! -f "$header/duckdb.h" ] || return 0
  done
  download "DuckDB 1.4 (libduckdb.so and duckdb.h)" \
    duckdb@1.4.4 @duckdb/node-bindings-linux-x64@1.4.4-r.4 <<SUMS
5bb967dcbcd517670ba5f169f238fb9d6787e53752c60ebe24386169d76941ed  duckdb-1.4.4.tgz
732fac4dc6b8f198870b9c4bb6ddf13544466daca00ad28ba2f1d80de5d7aa4b  duckdb-node-bindings-linux-x64-1.4.4-r.4.tgz
SUMS
  tar -xzf duckdb-node-bindings-*.tgz package/libduckdb.so package/LICENSE
  tar -xzf duckdb-1.4.4.tgz -C package --strip-components=5 package/src/duckdb/src/include/duckdb.h
  # Renamed into place, so that an interrupted fetch leaves nothing half there.
  mv -T package "$cache/duckdb-1.4.4"
)

# chDB is ClickHouse as a library, from its makers.
fetch_clickhouse() (
  [ ! -d "$cache/chdb-26.7.3" ] || return 0
  download "chDB 26.7 (libchdb.so)" @chdb/lib-linux-x64-gnu@26.7.3-stable.1 <<SUMS
c0d32b129e988f2b9a9a31c9141aecf5e1e2453f9a079efc4d36ab8e3f92b2ad  chdb-lib-linux-x64-gnu-26.7.3-stable.1.tgz
SUMS
  tar -xzf chdb-*.tgz package/libchdb.so
  mv -T package "$cache/chdb-26.7.3"
)

fetch_spark() {
  local folder=$cache/spark-4.1.2
  [ ! -f "$folder/installed" ] || return 0
  command -v micromamba >/dev/null || give_up "Spark comes from conda-forge." micromamba
  echo "Installing Spark into $folder" >&2
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" \
    --override-channels --channel conda-forge pyspark=4.1.2 python=3.12 >&2
  touch "$folder/installed"
}

install "${wanted[@]}"
fetch_duckdb
if [ "${1:-}" = engines ]; then
  fetch_clickhouse
  fetch_spark
fi
