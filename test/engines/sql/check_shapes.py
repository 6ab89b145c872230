"""Everyday queries against their own text, in New York as a month ends and the clocks change."""

import datetime

from exports import MINUTE, SECOND, Export, expect, expect_rows
from shapes import DAY, ENTRIES, HOUR, Tables, entry_of, micros, text_of, write_workload

ZONE = "America/New_York"
# How many of the fifty must read stored state, each planned alone.
STORED = {"duckdb": 46, "clickhouse": 46, "spark": 40}
# Spark takes seconds for each statement, so it runs only these.
FOR_SPARK = ["graph_trunc_hour", "last_12_months", "all_time", "date_column_now", "stddev",
             "daily_view_filter_outside"]
# The rows at a range's edges can give the whole of these answers.
SAME_FROM_EDGES = {"dropdown_distinct", "distinct_lowcard_exact", "latest_per_key", "last_seen",
                   "same_date"}

SUMS = "SELECT device, count(*) n, sum(amount) s FROM events WHERE {} GROUP BY 1"
BY = "SELECT {} k, count(*) n FROM events WHERE ts >= now() - INTERVAL '30 days' GROUP BY 1"
ORDERS = "SELECT region, sum(amount) s FROM orders WHERE {} GROUP BY 1"
OTHERS = {name: entry_of(name, sql) for name, sql in {
    "same_date": SUMS.format("ts::date = current_date"),
    "last_month": SUMS.format("ts >= date_trunc('month', now()) - INTERVAL '1 month' "
                              "AND ts < date_trunc('month', now())"),
    "year_to_date": SUMS.format("date_trunc('year', now()) <= ts AND ts <= now()"),
    "later_weeks": SUMS.format("date_trunc('week', ts) > now() - INTERVAL '2 months'"),
    "earlier_hours": SUMS.format("date_trunc('hour', ts) <= now() - INTERVAL '1 day'"),
    "before": SUMS.format("ts < now() - INTERVAL '24 hours'"),
    "mixed": SUMS.format("ts > now() - INTERVAL '48 hours' AND ts < current_date"),
    "office_hours": SUMS.format("extract(hour from ts) BETWEEN 9 AND 17"),
    "shifted_days": BY.format("date_trunc('day', ts + INTERVAL '9 hours')"),
    "day_of_month": BY.format("extract(day from ts)"),
    "earlier_dates": ORDERS.format("order_date > now() - INTERVAL '3 months' "
                                   "AND order_date <= current_date - 1"),
    # With now() in place of current_date, DuckDB 1.4's optimizer wrongly finds no row outside UTC.
    "this_month": ORDERS.format("date_trunc('month', order_date) = "
                                "date_trunc('month', current_date)"),
    "all_dates": "SELECT date_trunc('month', order_date) m, sum(amount) s FROM orders GROUP BY 1",
}.items()}


def check(asap, target, engine, is_slow):
    def export_of(entries):
        return Export(asap, target, engine, write_workload(engine.folder, entries.values()),
                      promises=True)

    alone = {name: export_of({name: entry}) for name, entry in ENTRIES.items()}
    missed = [name for name, export in alone.items() if not export.reads_panes(name)]
    print(f"{target}: {len(alone) - len(missed)} of {len(alone)} read stored state, all but",
          ", ".join(missed) or "none", flush=True)
    expect(len(alone) - len(missed) >= STORED[target], "too few read stored state")

    entries = {name: ENTRIES[name] for name in FOR_SPARK} if is_slow else ENTRIES | OTHERS
    together = dict.fromkeys(entries, export_of(entries))
    expect(all(together[name].reads_panes(name) for name in entries if name not in missed),
           "not rewritten:", [name for name in entries if not together[name].reads_panes(name)])
    # The type of the time column, the session's zone, and each query's export.
    settings = {
        "duckdb": [("TIMESTAMP", ZONE, alone), ("TIMESTAMPTZ", ZONE, together),
                   ("TIMESTAMP", ZONE, together)],
        "clickhouse": [(f"DateTime64(6, '{ZONE}')", ZONE, alone),
                       (f"DateTime64(6, '{ZONE}')", "UTC", together)],
        "spark": [("TIMESTAMP", ZONE, together)]}[target]
    for time_type, zone, exports in settings:
        engine.run(engine.SET_ZONE.format(zone))
        History(Tables(target, engine, time_type, users=900, tenants=3),
                {name: export for name, export in exports.items() if export.reads_panes(name)},
                is_slow).check()
    engine.run(engine.SET_ZONE.format("UTC"))


class History:
    """Goes through the next change of the clocks, since ClickHouse's TTL goes by the real time."""

    def __init__(self, tables, exports, is_slow):
        self.tables, self.engine = tables, tables.engine
        self.exports, self.is_slow = exports, is_slow
        self.year = datetime.date.today().year + 1
        self.sunday = 7 - datetime.date(self.year, 11, 1).weekday()

    def add(self, start, end, count):
        # Spark writes a folder for each pane that has a row.
        count = count // 500 + 10 if self.is_slow else count
        self.tables.insert("events", start, end, count)
        self.tables.insert("orders", start, end, count // 10)

    def each_export(self):
        return dict.fromkeys(self.exports.values())

    def refresh(self, now):
        for export in self.each_export():
            if export.is_refreshed:
                self.tables.fill(export, now)

    def answers(self, name, now):
        text = text_of((ENTRIES | OTHERS)[name], self.tables.target)
        both = [self.tables.rows(select, now)
                for select in (self.exports[name].text("queries/" + name), text)]
        # Which of several equally common ones are shown is the engine's choice.
        return [[row[1:] for row in rows] for rows in both] if name == "top_urls" else both

    def compare(self, stage, now):
        for name, export in self.exports.items():
            expect_rows(f"{name}, {stage}, at {now}", *self.answers(name, now),
                        export.errors[name], estimates=3)

    def check(self):
        tables = self.tables
        now = micros(ZONE, self.year, 10, 31, 23, 51, 17)
        for table in ("events", "orders", "products"):
            tables.create(table)
        tables.insert("products", 0, 1, 900)
        self.add(micros(ZONE, 2025, 12, 20), now - 40 * DAY, 3001)
        self.add(now - 40 * DAY, now - 2 * DAY, 5003)
        self.add(now - 2 * DAY, now, 20011)
        for export in self.each_export():
            export.run("setup")
            tables.fill(export, now)
        if not self.is_slow:
            self.compare("once filled", now)
            self.add(now, now + 2 * HOUR, 1009)
            now += 21 * MINUTE
            self.compare("in the next month, with new and future rows", now)

        twice = micros(ZONE, self.year, 11, self.sunday, 1, 30, 7)
        self.add(now - 50 * DAY, now, 503)
        self.add(now, twice + 2 * DAY, 9001)
        self.engine.run("TRUNCATE TABLE products")
        tables.insert("products", 0, 1, 1000)
        # The hour that comes twice is at the newest end of a range, and then at the oldest.
        for now in [twice, twice + HOUR, twice + DAY][-1 if self.is_slow else 0:]:
            self.refresh(now - 40 * SECOND)
            self.compare("with late rows and other products, as the clocks go back", now)
        now = twice + DAY + 9 * HOUR
        if self.tables.target == "duckdb":
            self.check_spring()
            now = self.check_other_zone()

        for export in self.each_export():
            export.empty_panes()
        unchanged = []
        for name in sorted(self.exports.keys() - SAME_FROM_EDGES):
            got, wanted = self.answers(name, now)
            unchanged += [name] * (sorted(got, key=str) == sorted(wanted, key=str))
        expect(not unchanged, "read no pane:", unchanged)
        for export in self.each_export():
            export.run("teardown")
        for table in ("events", "orders", "products"):
            self.engine.run(f"DROP TABLE {table}")

    def check_spring(self):
        """Rows that were written in UTC have times that New York skips."""
        sunday = 14 - datetime.date(self.year + 1, 3, 1).weekday()
        after = micros(ZONE, self.year + 1, 3, sunday, 3, 10)
        self.engine.run(self.engine.SET_ZONE.format("UTC"))
        self.add(after - 40 * DAY, after - 9 * DAY, 1009)
        self.add(after - 9 * DAY, after + 2 * DAY, 30011)
        self.engine.run(self.engine.SET_ZONE.format(ZONE))
        for now in (after, after + DAY):
            self.refresh(now)
            self.compare("as the clocks go forward", now)
        self.last = now

    def check_other_zone(self):
        self.engine.run(self.engine.SET_ZONE.format("Asia/Kathmandu"))
        self.compare("from another zone", self.last)
        self.refresh(self.last)
        self.compare("after a refresh in another zone", self.last)
        return self.last
