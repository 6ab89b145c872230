"""ClickHouse's views: the tables that they refuse, the rows that they miss, and who uses them."""

import time

from exports import MINUTE, SECOND, Export, expect, expect_failure, expect_rows, workload_of

COLUMNS = [("ts", "timestamp", False), ("id", "bigint", False), ("job", "text", False),
           ("amount", "bigint", False)]
DECLARED = "ts DateTime, id Int64, job String, amount Int64"
PLAIN = "MergeTree ORDER BY ts"
HOUR = "WHERE ts >= now() - INTERVAL 1 HOUR"
BY_JOB = f"SELECT job, sum(amount) FROM sales {HOUR} GROUP BY job"


class Sales:
    """A table with an export of some queries on it, for the length of a `with`."""

    def __init__(self, asap, engine, *queries, columns=DECLARED, kind=PLAIN, table="sales"):
        self.engine, self.table, self.queries = engine, table, queries or [BY_JOB]
        self.now = int(time.time()) * SECOND
        self.export = Export(asap, "clickhouse", engine, workload_of(
            engine, table, COLUMNS, {f"q{i}": text for i, text in enumerate(self.queries)}))
        engine.run(f"CREATE TABLE {table} ({columns}) ENGINE = {kind}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.export.folder / "teardown.sql").exists():
            self.export.run("teardown")
        self.engine.run(f"DROP TABLE {self.table}")
        expect(not self.export.tables(), "the teardown left", self.export.tables())

    def add(self, job, amount, table=None, minutes=30):
        self.engine.run(f"INSERT INTO {table or self.table} (ts, job, amount) SELECT "
                        f"{self.engine.INSTANT.format(self.now - minutes * MINUTE)}, "
                        f"'{job}', {amount}")

    def apply(self):
        self.add("a", 100)
        self.export.run("setup")
        self.export.fill(self.now)

    def expect_right(self, what):
        for i, text in enumerate(self.queries):
            expect_rows(f"{what}: {text}", self.export.run(f"queries/q{i}", self.now),
                        self.engine.rows(text, self.now))

    def expect_from_panes(self, what):
        """With the panes emptied, the first query must lose rows."""
        self.expect_right(what)
        self.export.empty_panes()
        expect(self.export.run("queries/q0", self.now)
               != self.engine.rows(self.queries[0], self.now), what, "no pane was read")

    def expect_refusal(self, reason):
        expect_failure(reason, self.export.run, "setup")
        expect(not self.export.tables(), "a refused set-up left", self.export.tables())


def check(asap, target, engine, is_slow):
    if target == "clickhouse":
        for each in (check_tables, check_zones, check_columns, check_enums, check_missed_rows,
                     check_users):
            each(asap, engine)


def check_tables(asap, engine):
    with Sales(asap, engine, f"SELECT sum(amount) FROM sales FINAL {HOUR}",
               kind="ReplacingMergeTree ORDER BY id") as sales:
        sales.add("a", 100)
        sales.add("a", 120)
        expect_rows("FINAL", sales.export.run("queries/q0"), [(120,)])
    for kind in ("ReplacingMergeTree ORDER BY id", "SummingMergeTree ORDER BY id",
                 "Merge(currentDatabase(), '^parts')"):
        with Sales(asap, engine, kind=kind) as sales:
            sales.expect_refusal("must be a plain MergeTree")
    with Sales(asap, engine, kind=PLAIN + " TTL ts + INTERVAL 30 MINUTE") as sales:
        sales.expect_refusal("a TTL changes rows")
    with Sales(asap, engine, columns=DECLARED + " TTL ts + INTERVAL 9 DAY") as sales:
        sales.expect_refusal("a TTL changes rows")
    with Sales(asap, engine, kind=PLAIN + " TTL ts + INTERVAL 1 MINUTE TO VOLUME 'default', "
               "ts + INTERVAL 3 MONTH") as sales:
        sales.apply()
        sales.expect_from_panes("with a long TTL")
    with Sales(asap, engine) as sales:
        sales.add("a", 1)
        engine.run("DELETE FROM sales WHERE amount = 1")
        sales.expect_refusal("has an UPDATE or DELETE")
    with Sales(asap, engine, columns=DECLARED.replace("amount Int64", "amount Float64")) as sales:
        sales.expect_refusal("declares sales.amount as i64")


def check_zones(asap, engine):
    week = "FROM sales WHERE ts >= now() - INTERVAL 7 DAY"
    daily = f"SELECT CAST(ts AS date) AS d, sum(amount) {week} GROUP BY d"
    hourly = f"SELECT date_trunc('hour', ts) AS h, sum(amount) FROM sales {HOUR} GROUP BY h"

    def zoned(zone, query):
        return Sales(asap, engine, query, columns=DECLARED.replace("Time", f"Time('{zone}')"))

    typed = "SELECT sum(amount) FROM sales WHERE ts >= TIMESTAMP '2020-01-01 00:00:00'"
    with zoned("America/New_York", typed) as sales:
        sales.expect_refusal("The time zone of sales.ts is not the session's")
    for zone, query in (("America/New_York", daily), ("America/New_York", BY_JOB),
                        ("Asia/Kolkata", hourly), ("Asia/Tokyo", f"SELECT sum(amount) {week}")):
        with zoned(zone, query) as sales:
            sales.apply()
            sales.add("a", 5, minutes=40)
            expect(sales.export.run("verify", sales.now)[0][2:] == ("every value", 1), zone, query)
            sales.expect_from_panes(zone)
    with Sales(asap, engine, daily) as sales:
        sales.apply()
        sales.expect_right("in UTC")
        engine.run("SET session_timezone = 'Asia/Tokyo'")
        sales.add("a", 5, minutes=12 * 60)
        sales.add("a", 7, minutes=24 * 60)
        sales.expect_right("from another zone")
        engine.run("SET session_timezone = DEFAULT")
        sales.expect_from_panes("after an insert from another zone")


def check_columns(asap, engine):
    for change in ("DROP COLUMN id", "RENAME COLUMN id TO number"):
        with Sales(asap, engine) as sales:
            sales.apply()
            engine.run("ALTER TABLE sales " + change)
            sales.add("b", 5)
            sales.expect_from_panes(change)
    check_lost_columns(asap, engine)
    with Sales(asap, engine, BY_JOB, f"SELECT amount, count(*) FROM sales {HOUR} GROUP BY 1",
               f"SELECT min(amount), max(amount) FROM sales {HOUR}",
               columns=DECLARED.replace("amount Int64", "amount Int16")) as sales:
        sales.apply()
        engine.run("ALTER TABLE sales MODIFY COLUMN amount Nullable(Int64)")
        sales.add("b", 2**40)
        sales.add("c", "NULL")
        sales.expect_right("with a wider column")

    # There `greatest` does not skip NULL.
    engine.run("SET compatibility = '24.11'")
    with Sales(asap, engine, columns=DECLARED.replace("DateTime", "Nullable(DateTime)"),
               kind="MergeTree ORDER BY id") as sales:
        sales.apply()
        engine.run("INSERT INTO sales VALUES (NULL, 1, 'a', 1)")
        sales.expect_from_panes("with a Nullable time")
    engine.run("SET compatibility = DEFAULT")


def check_lost_columns(asap, engine):
    """Inserts go on whatever becomes of a column that a view reads, and no old pane is read."""
    queries = [BY_JOB, f"SELECT lower(job), min(amount), avg(amount) FROM sales {HOUR} GROUP BY 1"]
    changes = ["RENAME COLUMN amount TO total", "RENAME COLUMN job TO task",
               "RENAME COLUMN ts TO at", "MODIFY COLUMN amount String",
               "RENAME COLUMN job TO task; ALTER TABLE sales ADD COLUMN job Array(UInt8)"]
    for change in changes:
        with Sales(asap, engine, *queries, kind="MergeTree ORDER BY id") as sales:
            sales.apply()
            engine.run(f"ALTER TABLE sales {change}; INSERT INTO sales (id) VALUES (1)")
            expect_rows(change, engine.rows("SELECT count() FROM sales"), [(2,)])
    with Sales(asap, engine, *queries) as sales:
        sales.apply()
        expect_failure("referenced by materialized view", engine.run,
                       "ALTER TABLE sales DROP COLUMN amount")
        engine.run("ALTER TABLE sales RENAME COLUMN amount TO total; "
                   "ALTER TABLE sales RENAME COLUMN id TO amount")
        sales.add("b", 5)
        sales.expect_right("with another column under the old name")


def check_enums(asap, engine):
    queries = [f"{BY_JOB} ORDER BY job LIMIT 1"] + [
        f"SELECT sum(amount) FROM sales {HOUR} AND job {test}"
        for test in ("LIKE 'a%'", "IN ('a', 'none')", "NOT IN ('none')", "= 'none'")]
    with Sales(asap, engine, *queries,
               columns=DECLARED.replace("String", "Enum('b' = 1, 'a' = 2)")) as sales:
        expect(all(sales.export.reads_panes(f"q{i}") for i in range(len(queries))), "not rewritten")
        sales.apply()
        sales.add("b", 5)
        sales.expect_right("with an Enum")
        engine.run("ALTER TABLE sales MODIFY COLUMN job Enum('b' = 1, 'a' = 2, 'ab' = 3)")
        sales.add("ab", 7)
        sales.expect_right("with a new value")


def check_missed_rows(asap, engine):
    for minutes in (30, 1):
        with Sales(asap, engine) as sales:
            sales.apply()
            engine.run("CREATE TABLE staged AS sales")
            sales.add("a", 100, "staged", minutes)
            engine.run("ALTER TABLE sales ATTACH PARTITION tuple() FROM staged; DROP TABLE staged")
            expect_rows("attached", sales.export.run("queries/q0", sales.now), [("a", 200)])
    for change in ("ALTER TABLE sales UPDATE amount = 200 WHERE true SETTINGS mutations_sync = 1",
                   "DELETE FROM sales WHERE job = 'a'", "TRUNCATE TABLE sales"):
        with Sales(asap, engine) as sales:
            sales.apply()
            engine.run(change)
            sales.expect_right(change)


def check_users(asap, engine):
    """chDB has one session, so a view's DEFINER stands in for another user."""
    with Sales(asap, engine) as sales:
        sales.apply()
        engine.run("CREATE TABLE feed AS sales ENGINE = Null; CREATE MATERIALIZED VIEW feeder TO "
                   "sales DEFINER = writer SQL SECURITY DEFINER AS SELECT * FROM feed")
        sales.add("b", 5, "feed")
        engine.run("DROP VIEW feeder; DROP TABLE feed")
        sales.expect_from_panes("inserted by a user who may only insert")

    with Sales(asap, engine, BY_JOB.replace("sales", "guarded"), table="guarded") as sales:
        sales.expect_refusal("has a row policy")
    with Sales(asap, engine, BY_JOB.replace("sales", "later"), table="later") as sales:
        sales.apply()
        sales.add("b", 5)
        query = sales.export.text("queries/q0")
        hidden = sales.export.panes()
        shown = [table.split(".")[1] for table in hidden]
        expect_rows("with no policy", as_reader(engine, query), [("a", 100), ("b", 5)])
        expect(any(as_reader(engine, f"SELECT pane FROM {view}") for view in shown), "all hidden")
        for table in hidden + [table + "_view" for table in hidden]:
            expect_failure("Not enough privileges", as_reader, engine, f"SELECT pane FROM {table}")

        engine.set_users(engine.WITH_USERS.replace("guarded", "later"))
        expect_rows("under a policy", as_reader(engine, query), [("a", 100)])
        for view in shown:
            expect_rows(view, as_reader(engine, f"SELECT pane FROM {view}"), [])
            expect_rows(view, as_reader(engine, f"SELECT older + newer FROM {view}_seen"), [(0,)])
        sales.expect_right("for a user whom the policy spares")
        engine.set_users(engine.WITH_USERS)
        sales.expect_from_panes("once the policy has gone")

    engine.set_users(None)
    with Sales(asap, engine) as sales:
        sales.apply()
        sales.add("b", 5)
        sales.expect_from_panes("where nobody may list policies")
    engine.set_users(engine.WITH_USERS)


def as_reader(engine, select):
    engine.run("CREATE OR REPLACE VIEW as_reader DEFINER = reader SQL SECURITY DEFINER AS "
               + select)
    return engine.rows("SELECT * FROM as_reader")
