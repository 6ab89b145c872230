"""Where an engine mixes types or reads times in its own way, against DuckDB on the same text."""

import json

from engines import DuckDB
from exports import (MINUTE, SECOND, Export, expect, expect_failure, expect_rows, next_start,
                     translating)

COLUMNS = [("ts", "timestamp", False), ("n", "bigint", True), ("x", "double", True),
           ("f", "real", True), ("d", "decimal(9, 2)", True), ("t", "timestamp", True),
           ("dt", "date", True)]
ROWS = [(7, 2.5, 0.1, 1.25, 1709249400 * SECOND, "2024-03-01"),
        (2**40 + 1, 1e30, 0.3, 9999999.99, 1709330400 * SECOND, "2024-03-01"),
        (-7, -1e19, 2.0**24, -1.35, 1709251200 * SECOND, "2024-03-01"), (None,) * 6]
GROUPS = """(SELECT n, x, f, d, t, dt, count(*) AS c FROM mixed
    WHERE ts >= now() - INTERVAL '1 hour' GROUP BY 1, 2, 3, 4, 5, 6) AS q"""
EXPRESSIONS = [
    "n * 0.5", "d + n", "d * d", "d > 1.249", "d % 0.4", "n % 0.4", "greatest(n, x)", "ceil(x)",
    "floor(x)", "ceil(d)", "floor(n)", "f = 0.1", "f IN (0.1, 0.3)", "f * 10 = 1", "f = 16777217",
    "CAST(t AS date)", "t >= '2024-03-01'", "t >= dt", "coalesce(dt, t) = t",
    "dt - DATE '2024-01-01'", "time_bucket(INTERVAL '1 day', t) = dt",
    "time_bucket(INTERVAL '1 day', dt) = t", "rank() OVER (ORDER BY dt ROWS 1 PRECEDING)"]
QUERIES = {
    "expressions": "SELECT " + ", ".join(
        f"{text} AS v{i}" for i, text in enumerate(EXPRESSIONS)) + " FROM " + GROUPS,
    "union": f"SELECT count(*) FROM (SELECT t FROM {GROUPS} UNION SELECT dt FROM {GROUPS}) AS u",
    "days": """SELECT CAST(t AS date), count(*) FROM mixed
        WHERE ts >= now() - INTERVAL '1 hour' AND f <= 0.3 GROUP BY 1"""}


def check(asap, target, engine, is_slow):
    clock = next_start()
    workload = engine.folder / "types.json"
    workload.write_text(json.dumps({
        "sources": {"mixed": {
            "columns": ", ".join(f"{name} {kind}" for name, kind, _ in COLUMNS), "time": "ts",
            "rows_per_second": 10**6, "distinct": {name: 2 for name, _, _ in COLUMNS[1:]}}},
        "queries": [{"name": name, "sql": text, "every": "1m"} for name, text in QUERIES.items()]}))
    export = Export(asap, translating(target, engine), engine, workload, promises=True)
    oracle = DuckDB(engine.folder, asap)
    rows = [(clock - 30 * MINUTE, *row) for row in ROWS]
    for each in (engine, oracle):
        each.create("mixed", COLUMNS)
        each.insert("mixed", COLUMNS, rows)
    export.run("setup")
    if not is_slow:
        export.fill(clock)
    for name, text in QUERIES.items():
        expect(export.reads_panes(name), f"{name} is not rewritten")
        expect_rows(name, export.run("queries/" + name, clock), oracle.rows(text, clock))
    export.run("teardown")
    if target == "clickhouse":
        check_retries(export, clock)


def check_retries(export, clock):
    """On a table that drops an insert which it has seen before."""
    engine, window = export.engine, "non_replicated_deduplication_window = 1000"
    engine.run(f"TRUNCATE TABLE mixed; ALTER TABLE mixed MODIFY SETTING {window}")
    export.run("setup")
    expect_failure("DB::Exception: Give asap_", export.fill, clock)
    export.run("teardown")

    engine.run(export.text("setup").replace("allow_nullable_key = 1",
                                            "allow_nullable_key = 1, " + window))
    export.fill(clock)
    # The second is a retry. The third is not, though it gives the same pane.
    for seconds in (0, 0, 1):
        time = engine.INSTANT.format(clock - 30 * MINUTE + seconds * SECOND)
        engine.run(f"INSERT INTO mixed (ts, f) VALUES ({time}, 0)")
    for _ in range(3):
        expect_rows("after a retry", export.run("queries/days", clock), [(None, 2.0)])
        export.fill(clock)
    export.run("teardown")
