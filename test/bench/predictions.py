"""Predicted against measured CPU, and each plan's measured cost against its baseline's.

Seeds after the path of `asap` replace the usual ones.
"""

import json
import sys
import tempfile
from collections import namedtuple
from pathlib import Path
from statistics import median

import measure
import workloads

SEEDS = range(24)
ROUNDS = 5

# An error is predicted over measured CPU, and a share the plan's cost over the baseline's.
Figures = namedtuple("Figures", "cores error baseline_cores baseline_error bytes baseline_bytes "
                                "predicted_share share")


def predicted_cores(usage):
    return usage["query_cores"] + usage["ingest_cores"]


def price(usage, prices, on_tables):
    # A table's rows are kept whatever the plan, and the planner does not charge for them.
    held = usage.state_bytes if on_tables else usage.peak_bytes
    return (usage.query_cores * prices["cpu_second"]
            + usage.ingest_cores * prices["ingest_cpu_second"]
            + held / 1e9 * prices["memory_gb_second"])


def trial(asap, seed, folder):
    """Plans a workload with the folder's calibration, and replays it both ways."""
    _, workload = workloads.make(seed)
    workload["deployment"]["calibration"] = "costs.yaml"
    path = Path(folder, "workload.json")
    path.write_text(json.dumps(workload))
    cost, prices = measure.plan(asap, path)["cost"], workload["deployment"]["cost"]
    first = workload["queries"][0]
    on_tables = "sql" in first
    flags = ["--rows=10000000"] if on_tables else []
    run = measure.replay(asap, 3600, workloads.SECONDS[first["every"]], path, "--synthetic", *flags)
    return Figures(
        run.planned.cores, predicted_cores(cost["usage"]) / run.planned.cores,
        run.unplanned.cores, predicted_cores(cost["baseline_usage"]) / run.unplanned.cores,
        run.planned.peak_bytes, run.unplanned.peak_bytes, cost["plan"] / cost["baseline"],
        price(run.planned, prices, on_tables) / price(run.unplanned, prices, on_tables))


def main(asap, *seeds):
    trials = {int(seed): [] for seed in seeds or SEEDS}
    with tempfile.TemporaryDirectory() as folder:
        # A shared machine's speed drifts, so each round has a calibration of its own.
        for _ in range(ROUNDS):
            measure.output_of(asap, "calibrate", "-o", Path(folder, "costs.yaml"))
            for seed, rounds in trials.items():
                rounds.append(trial(asap, seed, folder))
    medians = {seed: Figures(*map(median, zip(*rounds))) for seed, rounds in trials.items()}

    measure.header("Seed", "Kind", "Planned CPU a minute", "Predicted / measured",
                   "Unplanned CPU a minute", "Predicted / measured", "Planned memory",
                   "Unplanned memory", "Cost / baseline, predicted", "Measured")
    for seed, found in medians.items():
        measure.row(seed, workloads.make(seed)[0], measure.a_minute(found.cores),
                    f"{found.error:.2f}", measure.a_minute(found.baseline_cores),
                    f"{found.baseline_error:.2f}", measure.megabytes(found.bytes),
                    measure.megabytes(found.baseline_bytes), f"{found.predicted_share:.2f}",
                    f"{found.share:.2f}")

    errors = [found.error for found in medians.values()]
    shares = [found.share for found in medians.values()]
    near = 100 * sum(0.5 <= error <= 2 for error in errors) / len(errors)
    print()
    measure.header("Figure", "Measured", "Target")
    measure.row("Plans whose CPU is predicted within a factor of 2, in 100", f"{near:.0f}",
                measure.at_least(near, 90))
    measure.row("The dearest plan's measured cost / its baseline's", f"{max(shares):.2f}",
                measure.at_most(max(shares), 1.1))


if __name__ == "__main__":
    main(*sys.argv[1:])
