"""An exported query gives what its own text gives on that engine, or else it is that text."""

from engines import EngineError
from exports import (MINUTE, SECOND, Export, expect, expect_rows, next_start, translating,
                     workload_of)

COLUMNS = [("ts", "timestamp", False), ("k", "text", False), ("n", "bigint", False),
           ("m", "bigint", True), ("x", "double", False), ("f", "real", False),
           ("d", "decimal(9, 2)", False)]
ROWS = [("http_a", 7, 1, 2.7, 0.1, 1.25), ("http_b", 3, None, float("nan"), 0.3, 0.01),
        ("httpxc", 10, 2, -1.5, 0.1, 3.5), ("other", 20, None, 8.5, 2.0, 7.77)]
HOUR = "FROM events WHERE ts >= now() - INTERVAL 1 HOUR"
SUMS = f"(SELECT k, sum(n) AS s, max(m) AS m {HOUR} GROUP BY k)"
CLICKHOUSE, SPARK, BOTH = {"clickhouse"}, {"spark"}, {"clickhouse", "spark"}

# Each has its text, and the engines that read it differently from DuckDB.
QUERIES = {
    "plain": (f"SELECT k, sum(m) AS m, avg(n) AS a, min(d) AS b {HOUR} GROUP BY k ORDER BY k", ()),
    "no_rows": (f"SELECT sum(n), min(n), max(k), avg(n), avg(x), sum(m), max(m), count(*) {HOUR} "
                "AND k = 'none'", ()),
    "no_case": (f"SELECT sum(CASE WHEN k = 'none' THEN n END), "
                f"min(CASE WHEN k = 'none' THEN n END), "
                f"sum(CASE WHEN k = 'none' THEN 1 ELSE 0 END) {HOUR}", ()),
    "one_case": (f"SELECT sum(CASE WHEN k = 'none' THEN n END) {HOUR}", ()),
    "cases": (f"SELECT k, avg(CASE WHEN n > 7 THEN x END), max(nullif(n, 7)), "
              f"sum(CASE WHEN n > 7 THEN 1 END) {HOUR} GROUP BY k", ()),
    "apostrophe": (f"SELECT count(*), 'it''s' {HOUR} AND k <> 'it''s'", ()),
    "counted": (f"SELECT 100e0 * count(*) FILTER (WHERE m NOT IN (1, 5)) / count(*) {HOUR} "
                "AND k LIKE 'http%'", ()),
    "escape": (rf"SELECT count(*) {HOUR} AND k LIKE 'http\_%'", BOTH),
    "rollup": (f"SELECT k, sum(n) {HOUR} GROUP BY ROLLUP(k)", BOTH),
    "quotient": (f"SELECT sum(d) / 3 {HOUR}", BOTH),
    "mean": (f"SELECT avg(d) {HOUR}", SPARK),
    "cast": (f"SELECT CAST(max(x) AS bigint) {HOUR} AND k = 'http_a'", BOTH),
    "logarithm": (f"SELECT log(sum(n)) {HOUR}", BOTH),
    "single": (f"SELECT count(*) {HOUR} AND f = 0.1", BOTH),
    "fraction": (f"SELECT sum(n) * 0.1 = 0.3 {HOUR} AND n = 3", CLICKHOUSE),
    "hidden": (f"SELECT n % 2 AS n, count(*) {HOUR} AND n > 0 GROUP BY 1", CLICKHOUSE),
    "filtered": (f"SELECT k, sum(n) FILTER (WHERE n > 7) {HOUR} GROUP BY k", CLICKHOUSE),
    "null_in_list": (f"SELECT count(*) {HOUR} AND m NOT IN (1, NULL)", CLICKHOUSE),
    "not_in": (f"SELECT k FROM {SUMS} AS a WHERE s NOT IN (SELECT m FROM {SUMS} AS b)", CLICKHOUSE),
    "nan": (f"SELECT count(*) {HOUR} AND NOT (x < 5)", ()),
    "outer": (f"SELECT a.k, b.s FROM {SUMS} AS a LEFT JOIN {SUMS} AS b ON a.s = b.m", CLICKHOUSE),
    "union": (f"SELECT s FROM {SUMS} AS a UNION ALL SELECT s FROM {SUMS} AS b ORDER BY s LIMIT 1",
              CLICKHOUSE),
    "nulls_first": (f"SELECT m, count(*) {HOUR} GROUP BY m ORDER BY m LIMIT 1", SPARK),
    "nulls_stated": (f"SELECT m, count(*) {HOUR} GROUP BY m ORDER BY m NULLS LAST LIMIT 1", ()),
    "quoted": (f"""SELECT count(*) {HOUR} AND "k" = 'other'""", SPARK),
}


def check(asap, target, engine, is_slow):
    clock = next_start()
    workload = workload_of(engine, "events", COLUMNS,
                           {name: text for name, (text, _) in QUERIES.items()})
    engine.create("events", COLUMNS)
    engine.insert("events", COLUMNS, [(clock - 30 * MINUTE + i * SECOND, *row)
                                      for i, row in enumerate(ROWS)])
    export = Export(asap, target, engine, workload)
    export.run("setup")
    if not is_slow:
        export.fill(clock)
    for name, (text, differs) in QUERIES.items():
        if target in differs:
            expect(export.text("queries/" + name) == text + "\n", name, "is not left as written")
        elif not (is_slow and differs):
            expect(export.reads_panes(name), f"{name} is not rewritten")
            expect_rows(name, export.run("queries/" + name, clock), engine.rows(text, clock))
    if not is_slow:
        export.run("verify", clock)
    export.run("teardown")
    if target == "clickhouse":
        check_differences_show(Export(asap, translating(target, engine), engine, workload), clock)
    engine.run("DROP TABLE events")


def check_differences_show(export, clock):
    """Rewritten all the same, each of those queries fails its part of verify.sql."""
    export.run("setup")
    export.fill(clock)
    statements = export.engine.statements(export.text("verify"))
    # The profile cannot spell that one either.
    names = [name for name in QUERIES if name != "not_in"]
    expect(len(statements) == len(names), "a query is not rewritten")
    failed = set()
    for name, statement in zip(names, statements):
        try:
            export.engine.run(statement, clock)
        except EngineError as error:
            expect(f"The rewritten '{name}' does not" in error.reason, error)
            failed.add(name)
    wanted = {name for name in names if "clickhouse" in QUERIES[name][1]}
    expect(failed == wanted, "verify.sql judges these wrongly", failed ^ wanted)
    export.run("teardown")
