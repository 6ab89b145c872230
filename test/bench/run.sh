#!/usr/bin/env bash
# Runs benchmarks against a finished build: the sections that the arguments or
# SECTIONS name, or else all. What they compare with is fetched into .cache.
set -euo pipefail
cd "$(dirname "$0")/../.."

all=(serve serve_memory serve_rules upstream_costs savings counters rules tables prometheus
     planning query_log predictions families prometheus-export sql-export)
read -ra sections <<<"${*:-${SECTIONS:-${all[*]}}}"
cache=$PWD/.cache

give_up() {
  printf '%s\n' "$@" >&2
  exit 1
}

find_datasketches() {
  [ -z "${PYTHON:-}" ] || return 0
  python=$cache/bench/bin/python
  "$python" -c 'import datasketches, numpy' 2>/dev/null && return
  command -v micromamba >/dev/null ||
    give_up "The benchmark needs Apache DataSketches for Python. Either install micromamba," \
      "or install the Python packages datasketches and numpy and run:" \
      "  make bench PYTHON=python3"
  echo "Installing Apache DataSketches into $cache/bench" >&2
  micromamba create --yes --quiet --prefix "$cache/bench" \
    --override-channels --channel conda-forge 'datasketches>=5' numpy >&2
}

for section in "${sections[@]}"; do
  [[ " ${all[*]} " == *" $section "* ]] || give_up "No section '$section'. There are: ${all[*]}"
done

for section in "${sections[@]}"; do
  python=${PYTHON:-python3} path=
  # shellcheck source=/dev/null
  case $section in
    prometheus | planning) source test/engines/prometheus/fetch.sh ;;
    upstream_costs)
      source test/engines/prometheus/fetch.sh
      source test/engines/prometheus/current.sh
      path=${CURRENT_ENGINES:+$CURRENT_ENGINES:}$PATH
      ;;
    families) find_datasketches ;;
  esac
  printf '\n## %s\n\n' "$section"
  case $section in
    serve) test/engines/serve/bench.sh ;;
    serve_rules) test/engines/serve/bench.sh bench_rules.py ;;
    *-export) "test/engines/${section%-export}/bench.sh" ;;
    *) PATH=${path:-$PATH} "$python" "test/bench/$section.py" build/bin/asap ;;
  esac
done
