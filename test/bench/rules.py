"""Whether the plans of public rule files, with no facts or prices, measure slower than the rules.

The files are those whose plans are predicted to change most, among those small enough to replay.
"""

import sys
from pathlib import Path

import measure

FILES = 10
ROUNDS = 3
SPAN = 1800
MOST_BYTES = 400e6
# Two replays of one plan differ by this much.
NOISE = 1.05


def cores(usage: dict) -> float:
    return usage["query_cores"] + usage["ingest_cores"]


def predicted_savings(asap: str) -> dict[Path, float]:
    savings = {}
    for path in sorted(measure.RULES.glob("*.y*ml")):
        cost = measure.plan(asap, path)["cost"]
        written = cost["baseline_usage"]
        if written["raw_bytes"] + written["disk_bytes"] <= MOST_BYTES:
            savings[path] = cores(written) / cores(cost["usage"])
    return savings


def main(asap: str, rounds: str = str(ROUNDS)) -> None:
    if not measure.has_corpus("the rule files"):
        return
    savings = predicted_savings(asap)
    measure.header("Rule file", "CPU a minute", "Planned", "Times less", "Predicted", "No slower")
    for path in sorted(savings, key=lambda path: -savings[path])[:FILES]:
        runs = [measure.replay(asap, SPAN, 60, path, "--synthetic", may_fail=True)
                for _ in range(int(rounds))]
        written = measure.least(run.unplanned for run in runs).cores
        planned = measure.least(run.planned for run in runs).cores
        measure.row(f"`{path.name}`", measure.a_minute(written), measure.a_minute(planned),
                    measure.figure(written / planned), measure.figure(savings[path]),
                    "met" if planned <= NOISE * written else "MISSED")


if __name__ == "__main__":
    main(*sys.argv[1:])
