"""What holds on every engine: schemas, changed rows, failing expressions, and verify.sql."""

from exports import (MINUTE, Export, expect, expect_failure, expect_rows, next_start, translating,
                     workload_of)

COLUMNS = [("ts", "timestamp", False), ("amount", "bigint", False)]
HOUR = "WHERE ts >= now() - INTERVAL 1 HOUR"


def check(asap, target, engine, is_slow):
    for each in (check_schemas, check_changed_rows, check_failing_expressions, check_no_time,
                 check_failed_panes):
        each(asap, target, engine, next_start())


def check_schemas(asap, target, engine, now):
    sums = {"prod": 1000, "Staging": 7}
    for schema, amount in sums.items():
        engine.run(f"CREATE {engine.SCHEMA} {schema}; CREATE TABLE {schema}.events "
                   f"(ts {engine.TYPES['timestamp']}, amount BIGINT) "
                   f"{engine.TABLE_OPTIONS.format('ts')}; INSERT INTO {schema}.events "
                   f"SELECT {engine.INSTANT.format(now - 30 * MINUTE)}, {amount}")
    export = Export(asap, target, engine, workload_of(engine, "events", COLUMNS, {
        schema: f"SELECT sum(amount) FROM {schema}.events {HOUR}" for schema in sums}))
    export.run("setup")
    export.fill(now)
    for schema, amount in sums.items():
        expect(export.reads_panes(schema), f"{schema} is not rewritten")
        expect_rows(schema, export.run("queries/" + schema, now), [(amount,)])
    export.run("teardown")


def check_changed_rows(asap, target, engine, now):
    """With no promise the answer follows a changed row. With a broken one verify.sql fails."""
    def hold(amount):
        engine.run("TRUNCATE TABLE paid")
        engine.insert("paid", COLUMNS, [(now - 30 * MINUTE, amount)])

    engine.create("paid", COLUMNS)
    workload = workload_of(engine, "paid", COLUMNS, {"q": f"SELECT sum(amount) FROM paid {HOUR}"},
                           append_only=False)
    unpromised = Export(asap, target, engine, workload)
    expect(not (unpromised.folder / "setup.sql").exists(), "panes are stored with no promise")
    expect("--append-only would cost" in unpromised.page(), unpromised.page())

    export = Export(asap, target, engine, workload, promises=True)
    hold(5)
    export.run("setup")
    export.fill(now)
    expect_rows("verify.sql", export.run("verify", now), [("q", 1, "every value", 1)])
    if export.is_refreshed:
        hold(6)
    else:
        # ClickHouse's queries notice that, and a mutation. They cannot notice this.
        engine.run("CREATE TABLE spare AS paid")
        engine.insert("spare", COLUMNS, [(now - 30 * MINUTE, 6)])
        engine.run("ALTER TABLE paid REPLACE PARTITION tuple() FROM spare")
    expect_rows("with no promise", unpromised.run("queries/q", now), [(6,)])
    expect_failure("does not give its original's answer", export.run, "verify", now)
    export.run("teardown")


def check_no_time(asap, target, engine, now):
    """All-time totals hold rows with no time or one before 1970, and tables with no time."""
    columns = [("ts", "timestamp", True), ("amount", "bigint", False)]
    engine.create("loose", columns)
    engine.insert("loose", columns, [(None, 1), (-MINUTE, 20), (MINUTE, 300), (now // 2, 4000)])
    engine.create("prices", COLUMNS[1:])
    engine.insert("prices", COLUMNS[1:], [(4000,), (321,)])
    for table, declared in (("loose", columns), ("prices", COLUMNS[1:])):
        export = Export(asap, target, engine, workload_of(
            engine, table, declared, {"q": f"SELECT sum(amount) FROM {table}"}))
        export.run("setup")
        export.fill(now)
        expect_rows(table, export.run("queries/q", now), [(4321,)])
        engine.insert(table, declared, [(now, 5)[-len(declared):]])
        expect_rows(table + ", with a new row", export.run("queries/q", now), [(4326,)])
        export.fill(now)
        export.empty_panes()
        expect(export.run("queries/q", now) != [(4326,)], table, "read no pane")
        export.run("teardown")


def check_failed_panes(asap, target, engine, now):
    """A row that makes a stored expression fail spoils only the queries that read it."""
    if target != "duckdb":
        return
    columns = [("ts", "timestamp", False), ("val", "text", True)]
    text = f"SELECT sum(CAST(val AS bigint)), max(CAST(val AS bigint) + 1) FROM parsed {HOUR}"
    engine.create("parsed", columns)
    engine.insert("parsed", columns, [(now - 50 * MINUTE, "n/a"), (now - 20 * MINUTE, "5"),
                                      (now - 10 * MINUTE, None)])
    export = Export(asap, target, engine, workload_of(engine, "parsed", columns, {"q": text}))
    export.run("setup")
    export.fill(now)
    expect_failure("Could not convert", export.run, "queries/q", now)
    expect_rows("past the bad row", export.run("queries/q", now + 11 * MINUTE), [(5, 6)])
    export.empty_panes()
    expect_rows("with no panes", export.run("queries/q", now + 11 * MINUTE), [(None, None)])
    export.run("teardown")


def check_failing_expressions(asap, target, engine, now):
    """No script and no insert evaluates one on a row that no query reads."""
    columns = [("ts", "timestamp", False), ("kind", "text", False), ("val", "text", False),
               ("x", "double", False)]
    where = "FROM notes WHERE ts >= now() - INTERVAL 2 HOUR AND"
    queries = {kind: f"SELECT count(*) {where} kind = '{kind}' AND CAST(val AS bigint) > 1"
               for kind in "abc"}
    queries["nan"] = f"SELECT count(*) {where} CAST(x AS bigint) > 5"
    queries["all"] = f"SELECT count(*) {where} kind <> 'z'"
    engine.create("notes", columns)
    engine.insert("notes", columns, [(now - 90 * MINUTE, "a", "9", 1.0),
                                     (now - 80 * MINUTE, "note", "n/a", 1.0)])
    # Even if the profile lets such a cast be rewritten.
    export = Export(asap, translating(target, engine), engine,
                    workload_of(engine, "notes", columns, queries))
    expect(export.reads_panes("all"), "nothing is stored")
    export.run("setup")
    engine.insert("notes", columns, [(now - 30 * MINUTE, "b", "20", 9.0),
                                     (now - 20 * MINUTE, "note", "n/a", 1.0),
                                     (now - 43200 * MINUTE, "note", "n/a", float("nan"))])
    export.fill(now)
    for name, count in {"a": 1, "b": 1, "c": 0, "nan": 1, "all": 4}.items():
        # ClickHouse's own plan for this text casts the old NaN too, if it shares a granule.
        if (name, target) != ("nan", "clickhouse"):
            expect_rows(name, export.run("queries/" + name, now), [(count,)])
    export.run("teardown")
