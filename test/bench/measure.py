"""What the sections share: running `asap`, reading its costs, and printing tables."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "test/Inputs/workloads"
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
RULES = SHARED / "corpus/promql/rules"
SLO = [RULES / "sloth-getting-started.yml", WORKLOADS / "slo-facts.yaml"]

# Every replay ends here, at 2025-01-01, where a pane of each width closes and is paid for.
END = 1_735_689_600


def has_corpus(what):
    found = (SHARED / "corpus").is_dir()
    if not found:
        print(f"Skipped {what}: there is no {SHARED / 'corpus'}. SHARED names its parent.\n")
    return found


def output_of(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(done.args)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def plan(asap, *arguments):
    return json.loads(output_of(asap, "plan", "--strict", "--format=json", *arguments))


@dataclass
class Usage:
    """A core is one CPU second each second."""

    query_cores: float
    ingest_cores: float
    peak_bytes: int
    state_bytes: int
    disk_bytes: int = 0

    @property
    def cores(self):
        return self.query_cores + self.ingest_cores


@dataclass
class Replay:
    planned: Usage
    unplanned: Usage
    summary: dict
    results: list


def replay(asap, span, every, *arguments, may_fail=False):
    """Runs the last `span` seconds both ways. `every` is the shortest cadence.

    `asap run` fails if the plan breaks a guarantee, and then so does this. `may_fail` allows
    evaluations that fail both ways, as a join does whose sides synthetic labels cannot pair.
    """
    times = [f"--start={END - span}.001", f"--end={END}"]
    output = output_of(asap, "run", "--strict", "--compare", "--format=json", *times, *arguments)
    *results, last = map(json.loads, output.splitlines())
    summary = last["summary"]
    if summary["values"] == 0 or (summary["planned"]["failed_evaluations"] > 0 and not may_fail):
        sys.exit(f"{arguments[0]}: evaluations failed, or gave nothing to compare")

    def usage(side):
        # What arrives before the first run counts as backfill.
        return Usage(side["query_cpu_s"] / span, side["ingestion_cpu_s"] / (span - every),
                     side["peak_bytes"], side["peak_state_bytes"], side["peak_disk_bytes"])

    return Replay(usage(summary["planned"]), usage(summary["unplanned"]), summary, results)


def least(usages):
    """Other load on the machine only ever adds time."""
    return min(usages, key=lambda usage: usage.cores)


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def milliseconds(seconds):
    return f"{figure(seconds * 1e3)} ms"


def a_minute(cores):
    return milliseconds(cores * 60)


def megabytes(count):
    return f"{figure(count / 1e6)} MB"


def at_least(found, target):
    return f"at least {target:g}: {'met' if found >= target else 'MISSED'}"


def at_most(found, target, unit=""):
    return f"at most {target:g}{unit}: {'met' if found <= target else 'MISSED'}"


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def savings_header():
    header("Workload", "Against", "Its CPU a minute", "Planned", "Of that, ingestion",
           "Times less", "Target", "Its memory", "Planned memory")


def savings_row(workload, rival, its_cores, its_bytes, planned, target):
    ratio = its_cores / planned.cores
    row(workload, rival, a_minute(its_cores), a_minute(planned.cores),
        a_minute(planned.ingest_cores), figure(ratio), at_least(ratio, target) if target else "",
        megabytes(its_bytes), megabytes(planned.peak_bytes))
