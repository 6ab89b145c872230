"""A NaN among a quantile's rows ranks above every number, and fails no refresh."""

import json
import math

from exports import MINUTE, Export, expect, expect_rows, next_start

COLUMNS = [("ts", "timestamp", False), ("k", "bigint", False), ("x", "double", False)]
ERROR = 0.02
# A group has the numbers from 1 to 9 and as many NaNs as its key.
MEDIANS = {0: 5.0, 2: 6.0, 4: 7.0}


def check(asap, target, engine, is_slow):
    now = next_start()
    workload = engine.folder / "nan.json"
    workload.write_text(json.dumps({
        "sources": {"readings": {"columns": "ts timestamp not null, k bigint not null, x double",
                                 "rows_per_second": 10**6, "range": {"x": [1, 9]}}},
        "queries": [{"name": "q", "every": "1m", "accuracy": {"error": ERROR, "metric": "relative"},
                     "sql": "SELECT k, quantile_cont(x, 0.5) FROM readings "
                            "WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k"}]}))
    engine.create("readings", COLUMNS)
    engine.insert("readings", COLUMNS, [(now - 30 * MINUTE, nans, value) for nans in MEDIANS
                                        for value in [math.nan] * nans + [*range(1, 10)]])
    export = Export(asap, target, engine, workload, "--force-family", "ddsketch", promises=True)
    expect(export.reads_panes("q"), "q is not rewritten")
    export.run("setup")
    export.fill(now)
    expect_rows("medians", export.run("queries/q", now), list(MEDIANS.items()), ERROR)
    export.run("teardown")
