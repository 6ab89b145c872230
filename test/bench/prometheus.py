"""The plan for a set of SLO rules against a real Prometheus, on the same samples.

Prometheus evaluates each rule's expression through its HTTP API. It is given the series
that ASAP recorded, so that the rules which read those can be evaluated and checked too.
"""

import contextlib
import itertools
import json
import math
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from pathlib import Path

import measure

CODES = [200, 201, 204, 301, 304, 400, 404, 429, 500, 503]
HISTORY, BLOCK, SPAN, EVERY = 3 * 86400, 7200, 3600, 60
# Prometheus keeps nothing between evaluations, so a few of them show its cost.
TIMES = [measure.END - minutes * 60 for minutes in [53, 31, 14, 0]]


def write_samples(source, folder):
    """One file for each block, since promtool reads a whole file for every block in it.

    No sample lies on a whole second, where Prometheus 2 and 3 close a window differently.
    """
    facts, rng = source["attributes"], random.Random(1)
    step = facts["interval"] // 1000
    totals = [rng.randrange(10**6) for _ in range(facts["series"])]
    for start in range(measure.END - HISTORY - BLOCK, measure.END, BLOCK):
        stamps = [[f" {t + offset}.5\n" for t in range(start, start + BLOCK, step)]
                  for offset in range(step)]
        paces = [rng.choices(range(2 * mean + 1), k=BLOCK // step) for mean in range(1, 100)]
        with open(folder / f"{start}.om", "w") as file:
            for index, total in enumerate(totals):
                code = CODES[index % len(CODES)]
                name = f'{source["name"]}{{code="{code}",job="myservice",pod="{index}"}} '
                rises = rng.choice(paces[:3] if code >= 429 else paces)
                reset = rng.randrange(len(rises) * 20)
                values = [*itertools.accumulate(rises[:reset], initial=total)][1:]
                values += itertools.accumulate(rises[reset:])
                totals[index] = values[-1]
                file.write("".join([f"{name}{value}{stamp}" for value, stamp
                                    in zip(values, stamps[index % step])]))
            file.write("# EOF\n")


def write_recorded(results, path):
    series = defaultdict(list)
    for result in results:
        for element in result["result"]:
            labels = dict(element["metric"])
            name = labels.pop("__name__")
            text = ",".join(f"{key}={json.dumps(value)}" for key, value in labels.items())
            series[f"{name}{{{text}}}"].append(element["value"])
    path.write_text("".join(f"{name} {value} {when}\n" for name, samples in series.items()
                            for when, value in samples) + "# EOF\n")


class Server:
    def __init__(self, pid, address):
        self.pid, self.address = pid, address
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, path, **parameters):
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        with self.opener.open(url, timeout=120) as response:
            return json.load(response)["data"]

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_bytes(self):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


@contextlib.contextmanager
def serve(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = folder / "log"
    with open(log, "w") as errors:
        # Compaction is off, since its CPU would be taken for the queries'.
        process = subprocess.Popen(
            ["prometheus", "--config.file=/dev/null", f"--web.listen-address={address}",
             f"--storage.tsdb.path={folder / 'tsdb'}", "--storage.tsdb.max-block-duration=2h"],
            stderr=errors)
    try:
        deadline = time.monotonic() + 60
        while "ready to receive web requests" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Prometheus did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Server(process.pid, address)
    finally:
        process.terminate()
        process.wait()


def check(query, when, ours, theirs):
    """Returns how many values agree. Exits if any does not."""
    def by_labels(elements, added):
        return {frozenset((element["metric"] | added).items()): float(element["value"][1])
                for element in elements}

    rule = query["attributes"]
    added = rule.get("labels", {}) | {"__name__": rule["records"]} if "records" in rule else {}
    ours, theirs = by_labels(ours, {}), by_labels(theirs, added)
    if ours.keys() != theirs.keys() or not all(
            math.isclose(ours[key], theirs[key], rel_tol=1e-9) for key in ours):
        sys.exit(f"{query['name']} at {when}: ASAP gives {ours}, and Prometheus {theirs}")
    return len(ours)


def main(asap):
    if not measure.has_corpus("Sloth's rules"):
        return
    plan = measure.plan(asap, *measure.SLO)
    queries = plan["queries"]
    with tempfile.TemporaryDirectory() as name:
        folder, data = Path(name), Path(name, "data")
        data.mkdir()
        write_samples(next(s for s in plan["sources"] if "series" in s["attributes"]), data)
        run = measure.replay(asap, SPAN, EVERY, *measure.SLO, f"--data={data}")
        ours = {(result["query"], result["time"]): result for result in run.results}
        recording = {query["name"] for query in queries if "records" in query["attributes"]}
        write_recorded([r for r in run.results if r["query"] in recording], data / "recorded.om")
        for path in sorted(data.iterdir()):
            measure.output_of("promtool", "tsdb", "create-blocks-from", "openmetrics", path,
                              folder / "tsdb")
            path.unlink()

        costs, agreed = [], 0
        with serve(folder) as server:
            for when in TIMES:
                before = server.cpu_seconds()
                for query in queries:
                    theirs = server.get("query", query=query["text"], time=when)["result"]
                    agreed += check(query, when, ours[query["name"], when]["result"], theirs)
                costs.append(server.cpu_seconds() - before)
            version, held = server.get("status/buildinfo")["version"], server.peak_bytes()
    measure.savings_header()
    measure.savings_row("Sloth's rules", f"Prometheus {version}", min(costs) / EVERY, held,
                        run.planned, target=100)
    print(f"\nAll {agreed} values of {len(queries)} rules at {len(TIMES)} times agree to 1e-9.")


if __name__ == "__main__":
    main(sys.argv[1])
