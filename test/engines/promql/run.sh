#!/usr/bin/env bash
# Compares random queries' results with those of Prometheus 2.42 and of Prometheus 3. Arguments go
# to compare.py. VERSIONS=3 picks one.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../serve/common.sh"

for version in ${VERSIONS:-2 3}; do
  if [ "$version" = 3 ] && [ -z "$CURRENT_ENGINES" ]; then
    echo "UNSUPPORTED: PromQL against Prometheus 3"
    continue
  fi
  PROMETHEUS=$version PYTHONPATH=test/engines/serve:$PYTHONPATH \
    python3 test/engines/promql/compare.py "$@"
done
