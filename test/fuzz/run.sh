#!/usr/bin/env bash
# Runs fuzzers one after another, and stops at the first finding.
# Usage: run.sh [SECONDS [FUZZER...]], after `cmake --build --preset fuzz`.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
fuzzers=("${@:2}")
[ ${#fuzzers[@]} -gt 0 ] || fuzzers=(promql metricsql openmetrics dialect state)

export PATH=$PWD/build-sanitize/bin:$PATH
# docs/internals/fuzzing.md says why.
export ASAN_OPTIONS=allow_user_poisoning=0:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}

for fuzzer in "${fuzzers[@]}"; do
  folder=build-sanitize/fuzz/$fuzzer
  test/fuzz/seeds.py "$fuzzer" "$folder"
  mkdir -p "$folder/corpus"
  # A context keeps its attributes, so leaks are looked for only at exit.
  "asap-fuzz-$fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=10 -detect_leaks=0 \
    -print_final_stats=1 -dict="$folder/words" -artifact_prefix="$folder/" \
    "$folder/corpus" "$folder/seeds"
done
