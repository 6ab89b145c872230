"""Usage: bench.py ASAP ENGINE. The CPU time of one refresh of requests.yaml, planned and exact."""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from engines import ENGINES
from exports import (MINUTE, REQUEST_COLUMNS, SECOND, Export, exact_requests, expect_rows,
                     next_start, requests_at)

# Rows in the hour that the queries read.
ROWS = 100_800_000
# Five refreshes close a coarser pane once. The exact queries take so long that one run will do.
WARM_UPS, REFRESHES, INSERTS_A_MINUTE = 1, 5, 6
# Queries run off the panes' grid, so they pay for raw edges.
PHASE = 17 * SECOND

# The numbers from {0} to {1} as `i`, a random number below 1, and an integer's text.
DIALECTS = {
    "duckdb": ("range({0}, {1}) AS numbers(i)", "random()", "CAST({} AS VARCHAR)"),
    "clickhouse": ("(SELECT number AS i FROM numbers({0}, {1} - {0}))", "randCanonical({0})",
                   "toString({})"),
    "spark": ("range({0}, {1}, 1, 1 + ({1} - {0}) DIV 500000) AS numbers(i)", "rand()",
              "CAST({} AS STRING)"),
}
SPARK = {"spark.master": "local[2]", "spark.driver.memory": "14g",
         "spark.driver.extraJavaOptions": "-XX:+UseParallelGC"}


def insert(target, engine, table, start, end, rate):
    """The facts of the workload, with a few common paths and a long tail of latencies."""
    numbers, random, text = DIALECTS[target]

    def pick(expression, seed):
        return f"CAST(floor({expression.format(random.format(seed))}) AS BIGINT)"

    at = engine.INSTANT.format(f"{start} + CAST(floor(i * {SECOND / rate}e0) AS BIGINT)")
    engine.run(f"""INSERT INTO {table} SELECT {at},
        CASE i % 4 WHEN 0 THEN 'us' WHEN 1 THEN 'eu' WHEN 2 THEN 'asia' ELSE 'latam' END,
        concat('job-', {text.format(pick("25 * {}", 1))}),
        concat('/page/', {text.format(pick("pow(100000, {})", 2))}), {pick("2000000 * {}", 3)},
        exp(3 * ({random.format(4)} + {random.format(5)} + {random.format(6)}))
        FROM {numbers.format(0, (end - start) * rate // SECOND)}""")


def cpu_seconds(target, engine):
    """Of all the engine's threads, those in the background too."""
    if target != "spark":
        return time.process_time()
    jvm = engine.session.sparkContext._jvm
    return jvm.ProcessHandle.current().info().totalCpuDuration().get().toMillis() / 1000


def measure(asap, target, engine, rate):
    def timed(action, *arguments):
        start = cpu_seconds(target, engine)
        result = action(*arguments)
        return cpu_seconds(target, engine) - start, result

    def feed(table, start):
        batches = 1 if export.is_refreshed else INSERTS_A_MINUTE
        for at in range(start, start + MINUTE, MINUTE // batches):
            insert(target, engine, table, at, at + MINUTE // batches, rate)

    export = Export(asap, target, engine, requests_at(rate, engine.folder))
    now = next_start() // MINUTE * MINUTE + PHASE
    for table in ("requests", "twin"):
        engine.create(table, REQUEST_COLUMNS)
    insert(target, engine, "requests", now - 60 * MINUTE, now, rate)
    if target == "clickhouse":
        engine.run("SYSTEM STOP MERGES requests; SYSTEM STOP MERGES twin")
    export.run("setup")
    export.fill(now)

    costs, answers = {}, {}
    for run in range(WARM_UPS + REFRESHES):
        fed = timed(feed, "requests", now)[0]
        # Views work within inserts, so their cost is what a table without them saves.
        cost = {"upkeep": timed(export.fill, now + MINUTE)[0] if export.is_refreshed
                else fed - timed(feed, "twin", now)[0]}
        now += MINUTE
        for name in exact_requests(target):
            cost[name], answers[name] = timed(export.run, "queries/" + name, now)
        for name in cost if run >= WARM_UPS else []:
            costs.setdefault(name, []).append(cost[name])

    means = {name: [0, statistics.mean(runs)] for name, runs in costs.items()}
    for name, text in exact_requests(target).items():
        means[name][0], wanted = timed(engine.rows, text, now)
        # The tests hold estimates to their guarantee. This only guards against timing nonsense.
        rows = slice(3 if name == "top_paths" else None)
        expect_rows(name, answers[name][rows], wanted[rows], 2 * export.errors[name])
    return means, export.plan["cost"]["baseline"] / export.plan["cost"]["plan"]


def main(asap, target):
    rate = int(os.environ.get("ROWS") or ROWS) // 3600
    with tempfile.TemporaryDirectory() as folder:
        settings = [SPARK] if target == "spark" else []
        with contextlib.closing(ENGINES[target](Path(folder), asap, *settings)) as engine:
            means, predicted = measure(asap, target, engine, rate)
    means["all"] = [sum(side) for side in zip(*means.values())]
    print(f"{type(engine).__name__}, {rate * 3600:,} rows an hour; "
          f"predicted saving {predicted:.1f} times\n")
    print("| CPU seconds a refresh | Exact | Planned | Ratio |\n| --- | ---: | ---: | ---: |")
    for name, (exact, planned) in means.items():
        ratio = f"{exact / planned:.1f}" if exact else ""
        print(f"| {name} | {exact:.3f} | {planned:.3f} | {ratio} |")
    print(flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
