#!/usr/bin/env bash
# Compares MetricsQL's results with those of Debian's VictoriaMetrics, which is unpacked under
# build/ so that no service starts. Arguments go to compare.py.
set -euo pipefail
cd "$(dirname "$0")/../../.."

folder=$PWD/build/engines/victoria-metrics
if [ ! -x "$folder/usr/bin/victoria-metrics" ]; then
  mkdir -p "$folder"
  (cd "$folder" && apt-get download victoria-metrics && dpkg-deb -x victoria-metrics_*.deb .)
fi
export PYTHONPATH=$PWD/test/engines/prometheus
exec python3 -B test/engines/metricsql/compare.py --asap build/bin/asap \
  --server "$folder/usr/bin/victoria-metrics" "$@"
