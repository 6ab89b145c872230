#!/usr/bin/env bash
# Measures what an exported plan saves on each SQL engine, or on those named. ROWS sets the size.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/common.sh"
on_engines bench.py "$@"
for engine in duckdb clickhouse; do
  [[ $# -gt 0 && " $* " != *" $engine "* ]] || on_engines bench_shapes.py "$engine"
done
