"""Predicted against measured CPU, and each plan's measured cost against its baseline's.

Seeds after the path of `asap` replace the usual ones.
"""

import json
import sys
import tempfile
from pathlib import Path

import measure
import workloads

SEEDS = range(24)
ROUNDS = 5


def predicted_cores(usage):
    return usage["query_cores"] + usage["ingest_cores"]


def price(usage, prices, on_tables):
    # A table's rows are kept whatever the plan, and the planner does not charge for them.
    held = usage.state_bytes if on_tables else usage.peak_bytes
    return (usage.query_cores * prices["cpu_second"]
            + usage.ingest_cores * prices["ingest_cpu_second"]
            + held / 1e9 * prices["memory_gb_second"])


class Trial:
    """One workload, its predicted costs and its replays."""

    def __init__(self, asap, seed, folder):
        self.asap, self.seed, self.path = asap, seed, Path(folder, f"workload{seed}.json")
        self.kind, workload = workloads.make(seed)
        workload["deployment"]["calibration"] = "costs.yaml"
        self.path.write_text(json.dumps(workload))
        self.cost = measure.plan(asap, self.path)["cost"]
        self.prices = workload["deployment"]["cost"]
        first = workload["queries"][0]
        self.on_tables, self.every = "sql" in first, workloads.SECONDS[first["every"]]
        self.runs = []

    def replay(self):
        span, flags = (900, ["--rows=10000000"]) if self.on_tables else (3600, [])
        run = measure.replay(self.asap, span, self.every, self.path, "--synthetic", *flags)
        self.runs.append((run.planned, run.unplanned))

    def report(self):
        """Returns predicted over measured CPU, and the plan's cost over the baseline's."""
        cost = self.cost
        planned, unplanned = map(measure.least, zip(*self.runs))
        error = predicted_cores(cost["usage"]) / planned.cores
        share = (price(planned, self.prices, self.on_tables)
                 / price(unplanned, self.prices, self.on_tables))
        measure.row(self.seed, self.kind, measure.a_minute(planned.cores), f"{error:.2f}",
                    measure.a_minute(unplanned.cores),
                    f"{predicted_cores(cost['baseline_usage']) / unplanned.cores:.2f}",
                    measure.megabytes(planned.peak_bytes), measure.megabytes(unplanned.peak_bytes),
                    f"{cost['plan'] / cost['baseline']:.2f}", f"{share:.2f}")
        return error, share


def main(asap, *seeds):
    with tempfile.TemporaryDirectory() as folder:
        measure.output_of(asap, "calibrate", "-o", Path(folder, "costs.yaml"))
        trials = [Trial(asap, int(seed), folder) for seed in seeds or SEEDS]
        # Other load lasts for seconds, so a workload's replays lie far apart.
        for trial in trials * ROUNDS:
            trial.replay()
    measure.header("Seed", "Kind", "Planned CPU a minute", "Predicted / measured",
                   "Unplanned CPU a minute", "Predicted / measured", "Planned memory",
                   "Unplanned memory", "Cost / baseline, predicted", "Measured")
    errors, shares = zip(*(trial.report() for trial in trials))

    near = 100 * sum(0.5 <= error <= 2 for error in errors) / len(errors)
    print()
    measure.header("Figure", "Measured", "Target")
    measure.row("Plans whose CPU is predicted within a factor of 2, in 100", f"{near:.0f}",
                measure.at_least(near, 90))
    measure.row("The dearest plan's measured cost / its baseline's", f"{max(shares):.2f}",
                measure.at_most(max(shares), 1.1))


if __name__ == "__main__":
    main(*sys.argv[1:])
