#!/usr/bin/env bash
# Measures what `asap serve` saves on live engines. MINUTES sets how long each workload runs.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/common.sh"
exec python3 test/engines/serve/bench.py
