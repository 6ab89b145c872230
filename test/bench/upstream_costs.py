"""Fits the unit costs of passes/target/serve/UpstreamCosts.cpp on a real Prometheus.

Each probe is a query whose counts of requests, series, samples and points are known. The
costs are those that give the least relative error in the Prometheus's measured CPU time.
"""

import http.client
import random
import tempfile
import urllib.parse
from pathlib import Path

import measure
import prometheus

SERIES, INTERVAL, HISTORY = 400, 15, 6 * 3600
UNITS = ["requestNs", "selectNs", "decodeNs", "rowNs", "windowSampleNs", "writeSeriesNs",
         "writePointNs"]
# Twenty ticks of the kernel's count of CPU time.
LEAST_CPU = 0.2


def write_samples(path):
    rng = random.Random(1)
    with open(path, "w") as file:
        for index in range(SERIES):
            total = 0
            name = f'hits_total{{job="api",pod="api-{index}",shard="{index % 100}"}}'
            for when in range(measure.END - HISTORY, measure.END, INTERVAL):
                total += rng.randrange(100)
                file.write(f"{name} {total} {when}.5\n")
        file.write("# EOF\n")


def probes():
    """Yields a query, its steps of a minute, and how many of each unit it takes."""
    for selector, series in [('hits_total{shard="0"}', SERIES // 100), ("hits_total", SERIES)]:
        for window in [120, 3600]:
            samples = series * window / INTERVAL
            yield f"{selector}[{window}s]", 1, [1, series, samples, 0, 0, series, samples]
        for window, steps in [(300, 1), (18000, 1), (300, 240), (3600, 240)]:
            decoded = series * (window + (steps - 1) * 60) / INTERVAL
            rows, rate = series * steps, f"rate({selector}[{window}s])"
            read = [1, series, decoded]
            in_windows = rows * window / INTERVAL
            yield f"sum({rate})", steps, [*read, 2 * rows, in_windows, 1, steps]
            yield rate, steps, [*read, rows, in_windows, series, rows]


def nanoseconds(server, query, steps):
    parameters = {"query": query, "time": measure.END} if steps == 1 else {
        "query": query, "start": measure.END - (steps - 1) * 60, "end": measure.END, "step": 60}
    path = f"/api/v1/query{'' if steps == 1 else '_range'}?{urllib.parse.urlencode(parameters)}"
    connection = http.client.HTTPConnection(server.address, timeout=120)
    before, count = server.cpu_seconds(), 0
    while (spent := server.cpu_seconds() - before) < LEAST_CPU:
        connection.request("GET", path)
        if b'"status":"success"' not in connection.getresponse().read()[:30]:
            raise RuntimeError(f"Prometheus refused {query}")
        count += 1
    connection.close()
    return spent / count * 1e9


def fit(rows):
    """Costs, none negative, that bring each row's weighted sum nearest to 1."""
    costs = [0.0] * len(UNITS)
    for _ in range(2000):
        for unit in range(len(UNITS)):
            slope = sum(row[unit] * (1 - predict(costs, row)) for row in rows)
            costs[unit] = max(0, costs[unit] + slope / sum(row[unit] ** 2 for row in rows))
    return costs


def predict(costs, counts):
    return sum(cost * count for cost, count in zip(costs, counts))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_samples(folder / "samples.om")
        measure.output_of("promtool", "tsdb", "create-blocks-from", "openmetrics",
                          folder / "samples.om", folder / "tsdb")
        with prometheus.serve(folder) as server:
            version = server.get("status/buildinfo")["version"]
            rows = []
            for query, steps, counts in probes():
                taken = nanoseconds(server, query, steps)
                rows.append([count / taken for count in counts])
    costs = fit(rows)
    measure.header("Unit", f"Prometheus {version}")
    for unit, cost in zip(UNITS, costs):
        measure.row(f"`{unit}`", measure.figure(cost))
    ratios = [predict(costs, row) for row in rows]
    print(f"\nThey predict {min(ratios):.2f} to {max(ratios):.2f} times the CPU of "
          f"{len(rows)} queries.")


if __name__ == "__main__":
    main()
