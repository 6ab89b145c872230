"""Runs random queries in a Prometheus, and in ASAP under that release's semantics, both as written
and as planned. Compares every value."""

import argparse
import collections
import itertools
import json
import math
import random
import re
import sys
import tempfile
from pathlib import Path

import awkward_series
import engine
import servers
from grammar import Grammar
from remote_write import STALE, Histogram

# In seconds. The runs are on the samples' grid, and so are the edges of most windows.
EVERY, SPAN, STEP = 300, 240, 30
RUNS = range(awkward_series.START // 1000 + 1200, awkward_series.START // 1000 + 3000, EVERY)
# Queries that are planned together.
BATCH = 25
FAILS = {"fails": 1}


def push(server, series):
    """One request loses the order of a series' floats, histograms and stale markers."""
    def kind(sample):
        return isinstance(sample[1], Histogram), sample[1] == STALE

    runs = [[(labels, list(run)) for _, run in itertools.groupby(samples, kind)]
            for labels, samples in series]
    for together in itertools.zip_longest(*runs):
        server.push([run for run in together if run])


def numbers(result):
    """Each number of a result in the API's form, by what it is of."""
    for series in result:
        labels = tuple(sorted(series["metric"].items()))
        for time, value in series.get("values", [series["value"]] if "value" in series else []):
            yield (time, labels), float(value)
        for time, histogram in series.get(
                "histograms", [series["histogram"]] if "histogram" in series else []):
            for total in "count", "sum":
                yield (time, labels, total), float(histogram[total])
            for ends, lower, upper, count in histogram.get("buckets", []):
                # Counts that cancel may leave a little, or no bucket.
                if not abs(float(count)) < 1e-9:
                    yield (time, labels, ends, float(lower), float(upper)), float(count)


def ask_prometheus(server, text, is_graph, run):
    times = ({"start": (run - SPAN) * 1000, "end": run * 1000, "step": STEP * 1000} if is_graph
             else {"time": run * 1000})
    reply = server.ask(text, **times)
    assert reply.status in (200, 422), f"{text}: {reply.body}"
    return dict(numbers(reply.json["data"]["result"])) if reply.status == 200 else FAILS


def ask_asap(folder, version, queries, *flags):
    """By each query's text and run."""
    graph = {"range": {"span": f"{SPAN}s", "step": f"{STEP}s"}}
    # Dense data and cheap memory make the planner store whatever it can.
    workload = engine.write_yaml(folder / "workload.yaml", {
        "queries": [{"name": text, "promql": text, "every": f"{EVERY}s",
                     **(graph if is_graph else {})}
                    for text, is_graph in queries],
        "sources": {name: {"interval": "100ms"}
                    for name in ("hits_total", "level", "odd", "native", "custom", "migrating")},
        "deployment": {"prometheus_version": version, "cost": {"memory_gb_second": 1e-6}}})
    output = engine.run(engine.ASAP, "run", workload, "--data", folder / "data.om",
                        "--nan=odd=value", f"--start={RUNS[0]}", f"--end={RUNS[-1]}", "--strict",
                        "--format=json", *flags)
    answers = collections.defaultdict(dict)
    for line in map(json.loads, output.splitlines()):
        key = line["query"], line.get("run", line["time"])
        if "error" in line:
            answers[key] = FAILS
        elif answers[key] is not FAILS:
            answers[key].update(numbers(line["result"]))
    return answers


def differences(ours, theirs):
    for key in sorted(ours.keys() | theirs.keys(), key=repr):
        a, b = ours.get(key), theirs.get(key)
        if a is None or b is None or not (math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-8)
                                          or math.isnan(a) and math.isnan(b)):
            yield f"{key} is {a} here and {b} there"


def compare(seed, count, tally):
    rng = random.Random(seed)
    series = awkward_series.generate(rng)
    with tempfile.TemporaryDirectory() as name, servers.Prometheus(Path(name)) as server:
        version = server.request("/api/v1/status/buildinfo").json["data"]["version"]
        grammar = Grammar(rng, tuple(map(int, re.findall(r"\d+", version)[:2])))
        if grammar.version < (3, 0):
            series = [one for one in series if one[0]["__name__"] not in ("custom", "migrating")]
        push(server, series)
        (Path(name) / "data.om").write_text(awkward_series.as_text(series))
        queries = list({grammar.query(): rng.random() < 0.3 for _ in range(count)}.items())
        tally["queries"] += len(queries)
        for first in range(0, len(queries), BATCH):
            batch = queries[first:first + BATCH]
            theirs = {(text, run): ask_prometheus(server, text, is_graph, run)
                      for text, is_graph in batch for run in RUNS}
            tally["values"] += sum(map(len, theirs.values()))
            for flags in ["--unplanned"], []:
                ours = ask_asap(Path(name), version, batch, *flags)
                wrong = {key[0]: found for key, expected in theirs.items()
                         if (found := next(differences(ours[key], expected), None))}
                tally["failures"] += len(wrong)
                for text, found in wrong.items():
                    print(f"{text}\n  seed {seed}, {'as written' if flags else 'planned'}: {found}")
    return version


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--count", type=int, default=250, help="queries for each seed")
    arguments = parser.parse_args()
    tally = collections.Counter()
    for seed in arguments.seeds:
        version = compare(seed, arguments.count, tally)
    print(f"Prometheus {version}: {tally['queries']} queries, {tally['values']} values, "
          f"{tally['failures']} failures")
    return tally["failures"] > 0 or tally["values"] < tally["queries"]


if __name__ == "__main__":
    sys.exit(main())
