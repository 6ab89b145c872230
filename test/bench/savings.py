"""Planned against unplanned CPU on the series runtime, over an hour of synthetic samples.

No workload states a price.
"""

import sys

import measure

ROUNDS = 3
EVERY_MINUTE = "--every=1m"


def compare(asap: str, name: str, target: int, *inputs: object) -> measure.Usage:
    runs = [measure.replay(asap, 3600, 60, *inputs, "--synthetic") for _ in range(ROUNDS)]
    unplanned = measure.least(run.unplanned for run in runs)
    planned = measure.least(run.planned for run in runs)
    measure.savings_row(name, "unplanned", unplanned.cores, unplanned.peak_bytes, planned, target)
    return planned


def main(asap: str) -> None:
    has_rules = measure.has_corpus("Sloth's rules")
    measure.savings_header()
    slo = compare(asap, "Sloth's rules", 25, *measure.SLO) if has_rules else None
    compare(asap, "`dense-latency.yaml`", 10, measure.WORKLOADS / "dense-latency.yaml")
    compare(asap, "A day's p99, within 1%", 5, EVERY_MINUTE, "--error=0.01",
            "--promql=quantile_over_time(0.99, latency[1d])")
    compare(asap, "A week's mean", 5, EVERY_MINUTE, "--promql=avg_over_time(load[7d])")
    if slo:
        held = slo.peak_bytes + slo.disk_bytes
        print(f"\nThe plan for Sloth's rules holds {measure.megabytes(held)} in memory and on disk "
              f"({measure.at_most(held / 1e6, 70, ' MB')}).")


if __name__ == "__main__":
    main(sys.argv[1])
