#!/usr/bin/env bash
# Starts a Prometheus with `asap serve` before it, and compares the two.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/common.sh"
exec python3 test/engines/serve/demo.py
