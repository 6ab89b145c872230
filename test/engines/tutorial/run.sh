#!/usr/bin/env bash
# Follows docs/guide/tutorial.md to its end, with the commands that need promtool.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=/dev/null
source test/engines/prometheus/fetch.sh
page=$PWD/docs/guide/tutorial.md
PATH=$PWD/build/bin:$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp docs/examples/checkout-* "$scratch"
cd "$scratch"
sed -n '/^\$ asap export .* -o out /{N;s/^\$ //;s/ | head .*//;p}' "$page" >steps.sh
grep '^ *promtool ' "$page" >>steps.sh
bash -ex steps.sh
