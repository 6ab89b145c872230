"""Distinct counts of every size, from one item to many times a sketch's registers."""

import json
import random

from exports import MINUTE, Export, expect, next_start

COLUMNS = [("ts", "timestamp", False), ("k", "bigint", False), ("item", "bigint", False)]
ERROR = 0.05
SIZES = [round(1.035 ** power) for power in range(200)] + [2000, 5000, 12000, 30000, 70000]
# Of these groups 2 may be expected to miss, at a failure probability of 0.01.
MOST_MISSES = 6


def check(asap, target, engine, is_slow):
    if is_slow:
        return
    chance, now = random.Random(8), next_start()
    workload = engine.folder / "distinct.json"
    workload.write_text(json.dumps({
        "sources": {"visits": {"columns": "ts timestamp not null, k bigint not null, item bigint",
                               "rows_per_second": 10**6, "distinct": {"item": 10**9}}},
        "queries": [{"name": "q", "every": "1m", "accuracy": {"error": ERROR, "metric": "relative"},
                     "sql": "SELECT k, count(DISTINCT item) FROM visits "
                            "WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k"}]}))
    engine.create("visits", COLUMNS)
    engine.insert("visits", COLUMNS, [
        (now - chance.randrange(59 * MINUTE), key, key * 10**6 + item)
        for key, size in enumerate(SIZES) for item in range(size) for _ in range(1 + item % 2)])

    for family in ["hll"] + ["theta"] * (target == "duckdb"):
        export = Export(asap, target, engine, workload, "--force-family", family, promises=True)
        expect(family in export.page(), f"{family} is not used")
        export.run("setup")
        export.fill(now)
        counts = dict(export.run("queries/q", now))
        errors = [abs(counts[key] / size - 1) for key, size in enumerate(SIZES)]
        expect(sum(error > ERROR for error in errors) <= MOST_MISSES
               and max(errors) < 2 * ERROR, family, counts)
        export.run("teardown")
