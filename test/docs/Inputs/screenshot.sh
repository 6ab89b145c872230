#!/usr/bin/env bash
# Takes docs/report.png, the demo's HTML report.
set -euo pipefail
cd "$(dirname "$0")/../../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

asap plan docs/examples/checkout.yaml --format html -o "$scratch/report.html"
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
       --disable-component-update --disable-sync --hide-scrollbars "--window-size=1280,1400")
# Chromium does not start as root with its sandbox on.
[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --user-data-dir="$scratch/profile" --screenshot=docs/report.png \
  "file://$scratch/report.html" 2>"$scratch/log" || { cat "$scratch/log" >&2; exit 1; }
