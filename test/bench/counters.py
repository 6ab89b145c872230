"""Whether the length of a counter's window matters to its plan, at default prices."""

import json
import sys
import tempfile
from pathlib import Path

import measure

ROUNDS = 3
SPAN = 1800


def one_rate(asap: str, folder: Path, window: str) -> tuple[float, dict]:
    """The plan's CPU seconds a second, and its statistics."""
    workload = folder / f"rate-{window}.yaml"
    workload.write_text(json.dumps({
        "sources": {"hits_total": {"series": 1000, "interval": "15s", "type": "counter"}},
        "queries": [{"promql": f"sum(rate(hits_total[{window}]))", "every": "1m"}]}))
    runs = [measure.replay(asap, SPAN, 60, workload, "--synthetic") for _ in range(ROUNDS)]
    return measure.least(run.planned for run in runs).cores, runs[0].summary["planned"]


def main(asap: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, _ = one_rate(asap, Path(folder), "1h")
        long, side = one_rate(asap, Path(folder), "30d")
    per_sample = (side["peak_bytes"] + side["peak_disk_bytes"]) / side["samples_backfilled"]
    measure.header("Figure", "Measured", "Target")
    measure.row("`rate` of 1,000 counters over 1h, CPU a minute", measure.a_minute(short), "")
    measure.row("Over 30d", measure.a_minute(long), "")
    measure.row("Times as much", measure.figure(long / short), measure.at_most(long / short, 1.5))
    measure.row("Bytes a sample over 30d, in memory and on disk", measure.figure(per_sample),
                measure.at_most(per_sample, 3))


if __name__ == "__main__":
    main(sys.argv[1])
