"""The time and memory that planning takes, and how near its plan is proven to be to the best."""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict, namedtuple
from pathlib import Path
from statistics import mean

import measure

RULES = measure.SHARED / "corpus/promql/rules"

Cost = namedtuple("Cost", "seconds bytes")
MOST_SECONDS = 60

# A child's peak memory starts from its parent's, so a small process launches it.
LAUNCHER = f"""
import os, resource, signal, sys
resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS}, {2 * MOST_SECONDS}))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
code = os.waitstatus_to_exitcode(status)
if code == 0:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
elif code == -signal.SIGXCPU:
    print("nan nan")
else:
    sys.exit(f"its status was {{code}}")
"""


def cost_of_one_run(*command):
    """NaNs for a run that was stopped."""
    output = measure.output_of(sys.executable, "-S", "-c", LAUNCHER, *command)
    return Cost(*map(float, output.split()))


def cost_of(*command):
    """The least of up to five runs."""
    costs = []
    while len(costs) < 5 and sum(cost.seconds for cost in costs) < 3:
        costs.append(cost_of_one_run(*command))
    return min(costs)


def mean_cost_of_ten(*command):
    """For comparison with one run ten times as long, which cannot pick a quiet moment."""
    return Cost(*map(mean, zip(*(cost_of_one_run(*command) for _ in range(10)))))


def report(what, queries, cost, gap=""):
    if math.isnan(cost.seconds):
        measure.row(what, f"{queries:,}", f"stopped after {MOST_SECONDS} s", "", "")
    else:
        measure.row(what, f"{queries:,}", measure.milliseconds(cost.seconds),
                    measure.megabytes(cost.bytes), gap)


def promtool_accepts(path):
    return subprocess.run(["promtool", "check", "rules", path], capture_output=True).returncode == 0


def copies_of(plan, count):
    """A rule file with `count` copies of the plan's rules, each on metrics of its own."""
    metrics = {source["name"] for source in plan["sources"]}
    metrics |= {query["attributes"].get("records") for query in plan["queries"]}
    groups = defaultdict(list)
    for copy in range(count):
        def rename(text):
            return re.sub(r"[\w:]+", lambda m: f"c{copy}_{m[0]}" if m[0] in metrics else m[0], text)

        for query in plan["queries"]:
            rule = query["attributes"]
            kind = {"record": rename(rule["records"])} if "records" in rule else {
                "alert": query["name"].partition("#")[0]}
            groups[f"{rule['group']} {copy}", rule["every"]].append(
                kind | {"expr": rename(query["text"]), "labels": rule.get("labels", {})})
    return {"groups": [{"name": name, "interval": f"{every}ms", "rules": rules}
                       for (name, every), rules in groups.items()]}


def one_metric(count):
    """Unrelated windows, matchers and groupings, all competing for the same states."""
    rng = random.Random(1)
    labels = {"job": 10, "code": 8, "method": 4, "region": 5, "route": 20}

    def matcher(label):
        values = [f"{label}{n}" for n in rng.sample(range(labels[label]), 2)]
        return label + rng.choice([f'="{values[0]}"'] * 2 + [f'!="{values[0]}"',
                                                             f'=~"{"|".join(values)}"'])

    def query():
        matchers = ",".join(map(matcher, rng.sample(list(labels), rng.randint(0, 2))))
        keys = ", ".join(rng.sample(list(labels), rng.randint(0, 2)))
        minutes = round(5 * 864 ** rng.random())  # from 5m to 3d
        window = f"{rng.choice(['rate', 'increase'])}(requests_total{{{matchers}}}[{minutes}m])"
        return {"promql": f"sum by ({keys}) ({window})", "every": "1m"}

    facts = {"series": 32000, "interval": "15s", "type": "counter", "distinct": labels}
    return {"sources": {"requests_total": facts}, "queries": [query() for _ in range(count)]}


def main(asap):
    if not measure.has_corpus("planning"):
        return
    files = sorted(path for path in RULES.iterdir() if path.is_file())
    plain = [path for path in files if promtool_accepts(path)]
    measure.header("Run", "Queries", "CPU", "Peak memory", "Proven gap")
    count = len(measure.plan(asap, *plain)["queries"])
    promtool = cost_of("promtool", "check", "rules", *plain)
    report(f"`promtool check rules` on {len(plain)} plain files", count, promtool)
    same = cost_of(asap, "plan", "--strict", *plain)
    report("`asap plan` on the same", count, same)

    with tempfile.TemporaryDirectory() as folder:
        def save(document):
            path = Path(folder, "workload.json")
            path.write_text(json.dumps(document))
            return path

        def run(what, count, *inputs, timed=cost_of):
            """The cost includes writing the JSON plan, which has the gap."""
            path, gap = Path(folder, "plan.json"), math.nan
            cost = timed(asap, "plan", "--strict", "--format=json", "-o", path, *inputs)
            if not math.isnan(cost.seconds):
                found = json.loads(path.read_text())["cost"]
                gap = 100 * max(0, 1 - found["lower_bound"] / found["plan"])
            report(what, count, cost, f"{gap:.3f}%")
            return cost, gap

        plan = measure.plan(asap, *files)
        count = len(plan["queries"])
        whole, whole_gap = run("All rule files", count, *files)
        once, _ = run("One renamed copy of them", count, save(copies_of(plan, 1)),
                      timed=mean_cost_of_ten)
        tenfold, _ = run("Ten renamed copies", 10 * count, save(copies_of(plan, 10)))
        dense, dense_gap = run("Random queries over one metric", 1000, save(one_metric(1000)))

    print()
    measure.header("Figure", "Measured", "Target")
    for what, found, target, unit in [
        ("Plain files: times promtool's CPU", same.seconds / promtool.seconds, 10, ""),
        ("All rules: gap", whole_gap, 0.1, "%"),
        ("All rules: peak memory", whole.bytes / 1e6, 500, " MB"),
        ("Ten copies: times the CPU of one", tenfold.seconds / once.seconds, 15, ""),
        ("Ten copies: times the memory of one", tenfold.bytes / once.bytes, 15, ""),
        ("One metric: times promtool's CPU", dense.seconds / promtool.seconds, 60, ""),
        ("One metric: gap", dense_gap, 2, "%"),
    ]:
        shown = "stopped" if math.isnan(found) else measure.figure(round(found, 3)) + unit
        measure.row(what, shown, measure.at_most(found, target, unit))


if __name__ == "__main__":
    main(sys.argv[1])
