"""requests.yaml against the same engine's exact answers, as rows arrive on time and late."""

import random
import time

from exports import (MINUTE, REQUEST_COLUMNS, REQUESTS, SECOND, Export, exact_requests, expect,
                     expect_failure, expect_rows, expect_top, next_start, requests_at)


def make_rows(chance, start, end, count):
    """A few large groups, and a sprinkling of groups with about 20 rows in a window."""
    rows = []
    for _ in range(count):
        is_rare = chance.random() < 0.012
        at = chance.randrange(start, end)
        if chance.random() < 0.05:
            at = max(start, at - at % MINUTE + chance.choice([-1, 0, 1]))
        rows.append((at, chance.choice(["us", "eu"]),
                     f"rare-{chance.randrange(12)}" if is_rare else f"job-{chance.randrange(3)}",
                     f"/{int(100000 ** chance.random())}",
                     None if chance.random() < 0.1 else chance.randrange(2000000),
                     min(60000, max(0.1, chance.lognormvariate(4, 2)))))
    return rows


def check(asap, target, engine, is_slow):
    chance = random.Random(8)
    clock = next_start()
    # Spark's statements cost so much that the cheap queries gain from panes only on a larger table.
    workload = requests_at(50000, engine.folder) if is_slow else REQUESTS
    export = Export(asap, target, engine, workload)
    exact = exact_requests(target)
    for name in exact:
        expect(export.reads_panes(name), f"{name} is not rewritten")

    def add(rows):
        engine.insert("requests", REQUEST_COLUMNS, rows)

    def compare(stage, now, names=exact):
        for name in names:
            what, error = f"{name}, {stage}, at {now}", export.errors[name]
            got = export.run("queries/" + name, now)
            if name == "top_paths":
                totals = engine.rows(exact[name].replace("LIMIT 10", ""), now)
                expect_top(what, got, totals, 10, error)
                expect(got == sorted(got, key=lambda row: -row[1]), what, "not in order")
            else:
                expect_rows(what, got, engine.rows(exact[name], now), error)

    def requests_counted(now):
        return sum(row[1] for row in export.run("queries/traffic_by_job", now))

    # Spark takes seconds for each query, so there most stages run only the exact one.
    some = ["traffic_by_job"] if is_slow else exact
    engine.create("requests", REQUEST_COLUMNS)
    first = clock - 3 * MINUTE - 13 * SECOND
    add(make_rows(chance, clock - 80 * MINUTE, first, 40000))
    # One minute has more paths than a summary keeps.
    add(make_rows(chance, clock - 30 * MINUTE, clock - 29 * MINUTE, 6000))
    export.run("setup")
    if not is_slow:
        export.run("setup")
        compare("before any pane is built", first)
    export.fill(first)
    compare("once filled", first)
    if not is_slow:
        export.run("verify", first)
    sizes = engine.rows("SELECT count(*) FROM requests WHERE ts >= now() - INTERVAL 1 HOUR "
                        "GROUP BY region, job", first)
    expect(min(sizes)[0] <= 20 and max(sizes)[0] > 5000, "groups are not small and large", sizes)

    later = clock + 4 * MINUTE + 7 * SECOND
    add(make_rows(chance, first, later, 5000))
    compare("with new rows and no refresh", later, some)
    add([(at, *rest[:2], "/late", *rest[3:])
         for at, *rest in make_rows(chance, clock - 50 * MINUTE, first, 2000)])
    if export.is_refreshed:
        export.fill(later)
    compare("with late rows", later)

    if not export.is_refreshed:
        statements = engine.statements(export.text("backfill"))
        fill = next(i for i, text in enumerate(statements) if "GROUP BY" in text)
        engine.run(";".join(statements[:fill]))
        add(make_rows(chance, clock - 20 * MINUTE, clock - 10 * MINUTE, 500))
        expect_failure("Older rows arrived", engine.run, ";".join(statements[fill:]))
        compare("after a failed backfill", later, ["traffic_by_job"])
    export.fill(later)
    if not export.is_refreshed:
        for table in export.tables(engine.PANES):
            engine.run(f"OPTIMIZE TABLE {table} FINAL")
    grid = later - later % (15 * MINUTE)
    compare("after a repeat", grid, some)
    compare("in the past", clock - 20 * MINUTE, ["traffic_by_job"])
    if not is_slow:
        for now in (grid - SECOND, grid + SECOND, grid + 31 * MINUTE + 40 * SECOND):
            compare("after a repeat", now, ["traffic_by_job", "p99_by_region_and_job"])
        compare("with no rows", clock + 500 * MINUTE)

    # The files as they are, on the real clock, which ClickHouse reads in whole seconds.
    before = int(time.time()) * SECOND
    counted = requests_counted(None)
    bounds = [sum(row[1] for row in engine.rows(exact["traffic_by_job"], now))
              for now in (int(time.time() + 1) * SECOND, before)]
    expect(bounds[0] <= counted <= bounds[1], "on the real clock", counted, bounds)

    export.empty_panes()
    expect(requests_counted(later) < counted / 2, "the answer did not come from panes")
    export.run("teardown")
    engine.run("TRUNCATE TABLE requests")
    expect(not export.tables(), "the teardown left", export.tables())
    if is_slow:
        export = Export(asap, target, engine, REQUESTS)
        add(make_rows(chance, clock - 70 * MINUTE, first, 10000))
        export.run("setup")
        export.fill(first)
        add(make_rows(chance, first, later, 1000))
        compare("at the workload's own rate", later)
        export.run("teardown")
    else:
        check_usual_types(Export(asap, target, engine, REQUESTS, "--lateness", "10m"), target)
    if target == "clickhouse":
        check_cluster_syntax(Export(asap, target, engine, REQUESTS, "--cluster", "a'b"), engine)


def check_usual_types(export, target):
    """A table with the types that the engine's users pick, and a limit on lateness."""
    engine, now, exact = export.engine, next_start(), exact_requests(target)
    engine.run("DROP TABLE requests; CREATE TABLE requests " + {
        "duckdb": "(ts TIMESTAMPTZ, region ENUM('us', 'eu'), job VARCHAR, path VARCHAR, "
                  "user_id UINTEGER, latency FLOAT)",
        "clickhouse": "(ts DateTime, region Enum('us', 'eu'), job LowCardinality(String), "
                      "path String, user_id Nullable(UInt32), latency Float32) "
                      "ENGINE = MergeTree ORDER BY ts"}[target])
    chance = random.Random(9)
    export.run("setup")
    for minutes in (70, 9):
        engine.insert("requests", REQUEST_COLUMNS,
                      make_rows(chance, now - minutes * MINUTE, now, 1500))
        export.fill(now)
    for name in exact.keys() - {"top_paths"}:
        expect_rows(name, export.run("queries/" + name, now), engine.rows(exact[name], now),
                    export.errors[name])
    export.empty_panes()
    expect(export.run("queries/users", now)[0][0] < 1000, "the answer did not come from panes")
    export.run("teardown")


def check_cluster_syntax(export, engine):
    for name in ("hide", "setup", "backfill", "teardown"):
        expect("ON CLUSTER 'a\\'b'" in export.text(name), name, "is not for the cluster")
        for statement in engine.statements(export.text(name)):
            engine.run(f"SELECT formatQuery(unhex('{statement.encode().hex()}'))")
    expect("FROM `requests_local`" in export.text("setup"), "views must read the local table")
