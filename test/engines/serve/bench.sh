#!/usr/bin/env bash
# Measures what `asap serve` saves on live engines. MINUTES sets how long each workload runs.
# An argument names another script in this folder.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/common.sh"
exec python3 "test/engines/serve/${1:-bench.py}"
