"""The time and memory that planning a query log takes, as it grows longer."""

import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import measure
import planning

PANELS = 100


def write_log(path, lines):
    """As Prometheus 3 writes it. Each panel refreshes every 10s, always for another pod."""
    with open(path, "w") as log:
        for run in range(lines // PANELS):
            start, end = (f"{datetime.fromtimestamp(measure.END + 10 * run - ago, UTC):%FT%T}.000Z"
                          for ago in (3600, 0))
            entry = json.dumps({
                "time": end, "level": "INFO", "msg": "promql query logged",
                "params": {"end": end, "start": start, "step": 15,
                           "query": 'sum by (code) (rate(m%d_total{job="api",pod="p%d"}[5m]))'},
                "stats": {"timings": {"evalTotalTime": 0.02, "execTotalTime": 0.021},
                          "samples": {"totalQueryableSamples": 4800, "peakSamples": 260}},
                "httpRequest": {"clientIP": "127.0.0.1", "method": "POST",
                                "path": "/api/v1/query_range"}}) + "\n"
            log.writelines(entry % (panel, run) for panel in range(PANELS))


def main(asap):
    measure.header("Lines", "File", "Queries", "CPU", "Peak memory")
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        path, plan = Path(folder, "query.log"), Path(folder, "plan.json")
        for lines in 10_000, 1_000_000:
            write_log(path, lines)
            cost = planning.cost_of_one_run(asap, "plan", "--strict", "--format=json", "-o", plan,
                                            path)
            peaks.append(cost.bytes)
            measure.row(f"{lines:,}", measure.megabytes(path.stat().st_size),
                        len(json.loads(plan.read_text())["queries"]),
                        measure.milliseconds(cost.seconds), measure.megabytes(cost.bytes))
    ratio = peaks[1] / peaks[0]
    print(f"\nThe longer log takes {ratio:.2f} times the memory ({measure.at_most(ratio, 1.1)}).")


if __name__ == "__main__":
    main(sys.argv[1])
