#!/usr/bin/env bash
# Runs `asap serve` in front of Prometheus 2.42 and of Prometheus 3, both at once. Arguments name
# tests, as in `run.sh test_faults`. VERSIONS=3 picks one.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/common.sh"
unpack libfaketime
cd test/engines/serve

pids=()
for version in ${VERSIONS:-2 3}; do
  if [ "$version" = 3 ] && [ -z "$CURRENT_ENGINES" ]; then
    echo "UNSUPPORTED: asap serve in front of Prometheus 3"
    continue
  fi
  (PROMETHEUS=$version python3 -m unittest --verbose "$@" 2>&1 | sed -u "s/^/Prometheus $version: /") &
  pids+=($!)
done
status=0
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
exit $status
