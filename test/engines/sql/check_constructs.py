"""What a profile spells, against DuckDB on the queries' own text. Every name is awkward."""

import json
import random

from engines import DuckDB
from exports import (MINUTE, SECOND, Export, expect, expect_rows, expect_top, next_start,
                     translating)

ODD = "'\"`\\;\n${x}$0 é日本"
TABLE = "Table" + ODD
COLUMNS = [("Time" + ODD, "timestamp", True), ("Key" + ODD, "text", True), ("n", "bigint", True),
           ("X" + ODD, "double", True), ("c1", "decimal(9, 2)", False), ("pane", "text", True)]
KEYS = [None, "", "a", "a\\b", "A_c", ODD]
WORDS = {"t": DuckDB.quote(TABLE), "ts": DuckDB.quote(COLUMNS[0][0]),
         "k": DuckDB.quote(COLUMNS[1][0]), "x": DuckDB.quote(COLUMNS[3][0]),
         "odd": "'" + ODD.replace("'", "''") + "'", "alias": DuckDB.quote("Out" + ODD)}
WORDS["hour"] = "FROM {t} WHERE {ts} >= now() - INTERVAL '1 hour'".format(**WORDS)
WORDS["sums"] = "(SELECT {k} AS k, sum(n) AS s {hour} GROUP BY 1)".format(**WORDS)

RELATIVE = {"error": 0.02, "metric": "relative"}
# Each has a name, its text and any accuracy. Those marked * are too many for Spark's share of time.
QUERIES = [
    ("names", "SELECT {k} AS {alias}, sum(n) AS k0 {hour} AND {k} <> {odd} GROUP BY 1"),
    ("literal", "SELECT {odd} AS a, k = {odd} AS b, s FROM {sums} AS q"),
    ("numbers", """SELECT k, s + 1 AS a, s * 0.5 AS b, s / 7 AS c, s % 7 AS d, -s AS e,
        abs(s) AS f, round(s / 7, 2) AS g, ceil(s / 7) AS h, floor(s / 7) AS i, sqrt(abs(s)) AS j,
        ln(abs(s) + 1) AS l, log2(abs(s) + 1) AS m, log10(abs(s) + 1) AS n, exp(s / 1e9) AS o,
        s ^ 2 AS p, greatest(s, 5, NULL) AS q, least(s, 5) AS r, nullif(s, 0) AS t,
        coalesce(s / 3, 0.5) AS u, CAST(s / 7 AS bigint) AS v, s % 0 AS w,
        CASE WHEN s > 0 THEN s / 2 ELSE 0.25 END AS y FROM {sums} AS q"""),
    ("texts", r"""SELECT k, k IS NULL AS a, k IN ('a', '') AS b, k NOT IN ('a', NULL) AS c,
        k LIKE 'a\%' AS d, k ILIKE 'a_%' AS e, starts_with(k, 'a') AS f, ends_with(k, 'b') AS g,
        contains(k, '日') AS h, k IS NOT DISTINCT FROM NULL AS i, k < 'a' AS j FROM {sums} AS q"""),
    ("ranked", """SELECT k, rank() OVER (ORDER BY s DESC) AS a, dense_rank() OVER (ORDER BY s) AS b,
        sum(s) OVER (ORDER BY k ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS c,
        row_number() OVER (ORDER BY k) AS d FROM {sums} AS q ORDER BY k DESC LIMIT 4 OFFSET 1"""),
    ("measures", """SELECT count(*) AS a, count(k) AS b, count(DISTINCT k) AS c, avg(s) AS d,
        min(k) AS e, max(s) AS f, sum(s) FILTER (WHERE k = 'none') AS g, median(s / 1) AS h,
        stddev_pop(s) AS i, var_pop(s) AS j, sum(DISTINCT s) AS l FROM {sums} AS q"""),
    ("joins", """SELECT a.k, b.s FROM {sums} AS a FULL JOIN (SELECT * FROM {sums} AS q WHERE s > 0)
        AS b ON a.k = b.k WHERE NOT EXISTS (SELECT 1 FROM {sums} AS c WHERE c.k = a.k AND c.s < 0)
        UNION SELECT k, (SELECT max(s) FROM {sums} AS e) FROM {sums} AS d
        WHERE k IN (SELECT k FROM {sums} AS f)"""),
    ("offset", """SELECT {k}, sum(n) AS s FROM {t} WHERE {ts} > now() - INTERVAL '50 minutes'
        AND {ts} <= now() - INTERVAL '7 minutes' GROUP BY 1"""),
    ("open*", """SELECT {k}, max({x}) AS s FROM {t} WHERE {ts} > now() - INTERVAL '2 days'
        AND {ts} < now() GROUP BY 1"""),
    ("pairs*", "SELECT {k}, nullif({k}, 'a') AS j, n, count(*) AS s {hour} GROUP BY 1, 2, 3"),
    ("totals*", "SELECT min({x}) AS a, max({k}) AS b, sum(c1) AS c, count(n) AS d {hour}"),
    ("none*", "SELECT min(n) AS a, sum({x}) AS b, count(*) AS c {hour} AND c1 < 0"),
    ("computed*", "SELECT n % 3 AS a, sum({x} * 2) AS b {hour} GROUP BY 1"),
    ("buckets*", """SELECT time_bucket(INTERVAL '10 minutes', {ts}) AS a, count(*) AS b {hour}
        GROUP BY 1"""),
    ("quantile", "SELECT {k}, quantile_cont({x}, 0.3) AS q {hour} GROUP BY 1", RELATIVE),
    ("extreme*", "SELECT {k}, quantile_cont(n, 0) AS q {hour} GROUP BY 1", RELATIVE),
    ("distinct", "SELECT {k}, count(DISTINCT pane) AS q {hour} GROUP BY 1", RELATIVE),
    ("top", "SELECT pane, count(*) AS q {hour} GROUP BY 1 ORDER BY q DESC LIMIT 3",
     {"error": 0.01, "metric": "l1"}),
]
RANK = ("rank", "SELECT {k}, quantile_cont({x}, 0.9) AS q {hour} GROUP BY 1",
        {"error": 0.01, "metric": "rank"})


def make_rows(chance, start, end, count):
    """The key 'a' has most rows and ODD about 20. Those of the empty key hold only NULLs."""
    rows = []
    for _ in range(count):
        key = chance.choices(KEYS, [50, 5, 900, 30, 10, 3])[0]
        at = chance.randrange(start, end)
        n = chance.randrange(-1000, 1000)
        x = chance.choice([None, 0, *[chance.lognormvariate(0, 5)] * 8])
        item = chance.choice([None, "", ODD, *[f"item {int(1e5 ** chance.random())}"] * 9])
        rows.append((chance.choice([None, at - at % MINUTE, *[at] * 8]), key,
                     *((None, None) if key == "" else (n, x)), chance.randrange(9999) / 100,
                     None if key == "" else item))
    return rows


def write_workload(path, queries):
    declared = ", ".join(f"{DuckDB.quote(name)} {kind}{'' if nullable else ' not null'}"
                         for name, kind, nullable in COLUMNS)
    path.write_text(json.dumps({
        "sources": {TABLE: {"columns": declared, "time": COLUMNS[0][0], "rows_per_second": 10**6,
                            "distinct": {"pane": 10**9}, "range": {COLUMNS[3][0]: [0, 1e300]}}},
        "queries": [{"name": name, "sql": text, "every": "1m", "accuracy": accuracy}
                    for name, (text, accuracy) in queries.items()]}, ensure_ascii=False))


def check(asap, target, engine, is_slow):
    chance = random.Random(8)
    clock = next_start()
    queries = {name.rstrip("*"): (text.format(**WORDS), *(accuracy or [None]))
               for name, text, *accuracy in QUERIES + [RANK] * (target == "spark")
               if not (is_slow and name.endswith("*"))}
    write_workload(engine.folder / "constructs.json", queries)
    export = Export(asap, translating(target, engine), engine, engine.folder / "constructs.json",
                    promises=True)
    used = {node.get("family") for node in export.plan["nodes"]}
    expect(used >= {"ddsketch", "spacesaving", "hll"}
           and ("kll" in used) == (target == "spark"), "a family is not tested", used)
    oracle = DuckDB(engine.folder, asap)
    rows = make_rows(chance, clock - 70 * MINUTE, clock + 2 * MINUTE, 10000)
    if not is_slow:
        rows += make_rows(chance, clock - 3000 * MINUTE, clock, 2000)
    for each in (engine, oracle):
        each.create(TABLE, COLUMNS)
        each.insert(TABLE, COLUMNS, rows)
    export.run("setup")
    export.fill(clock)

    for now in [clock + 77 * SECOND] + [clock - clock % MINUTE + MINUTE] * (not is_slow):
        for name, (text, _) in queries.items():
            what, error = f"{name} at {now}", export.errors[name]
            expect(export.reads_panes(name), f"{name} is not rewritten")
            columns, got = engine.run(export.text("queries/" + name), now)
            names, wanted = oracle.run(text, now)
            expect(columns == names and wanted, what, columns, names)
            if name == "top":
                expect_top(what, got, oracle.rows(text.replace("LIMIT 3", ""), now), 3, error)
            elif name == "rank":
                low, high = (dict(oracle.rows(text.replace("0.9", str(0.9 + change)), now))
                             for change in (-error, error))
                expect(len(got) == len(wanted), what, got, wanted)
                for key, value in got:
                    expect(value is None if low[key] is None else low[key] <= value <= high[key],
                           what, key, low[key], value, high[key])
            else:
                expect_rows(what, got, wanted, error)
    export.run("teardown")
