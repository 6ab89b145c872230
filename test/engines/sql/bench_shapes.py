"""Usage: bench_shapes.py ASAP ENGINE. What plans save on the fifty queries of shapes.yaml.

ROWS sets the rows in each query's range, and ONLY keeps the tables and queries that it names.
"""

import contextlib
import datetime
import os
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from engines import ENGINES
from exports import MINUTE, SECOND, Export, expect_rows
from rollups import ROLLUPS, ByHand
from shapes import (DAY, ENTRIES, HEADER, SPELLINGS, TABLES, Tables, entry_of, micros, text_of,
                    write_workload)

ROWS = int(os.environ.get("ROWS") or 20_000_000)
ONLY = set(os.environ.get("ONLY", "").split())
INSERTS_A_MINUTE, REFRESHES = 6, 4
# Late on a month's last day, so that "today" and "this month" are nearly whole, and off the panes'
# grid. The refreshes of a whole workload cross an hour. ClickHouse's TTL would empty a past year.
START = micros("UTC", datetime.date.today().year + 1, 1, 31, 22, 57, 17)
MIDNIGHT = START - START % DAY
TENANTS = {f"tenant_{id}": entry_of(
    f"tenant_{id}", f"SELECT country, count(*) n, sum(amount) s FROM events WHERE tenant_id = {id} "
    "AND ts >= now() - INTERVAL '24 hours' GROUP BY 1") for id in range(50)}

# Each range has a table of its own: its name, the rows' span, and what a query of it says.
RANGES = [
    ("orders", MIDNIGHT - 29 * DAY, START, "FROM orders"),
    ("yesterday", MIDNIGHT - DAY, MIDNIGHT, "ts < current_date"),
    ("quarter", micros("UTC", 2026, 1, 1), micros("UTC", 2026, 4, 1), "2026-04-01"),
    ("90d", START - 89 * DAY, START, "90 days"),
    ("30d", START - 29 * DAY, START, "30 days|1 month|'month', now"),
    ("14d", START - 14 * DAY + 60 * MINUTE, START, "14 days"),
    ("7d", START - 7 * DAY + 60 * MINUTE, START, "7 days"),
    ("1d", MIDNIGHT, START, "24 hours|current_date"),
    ("1y", START - 364 * DAY, START, ""),
]


def timed(action, *arguments):
    """The CPU time of all the engine's threads."""
    start = time.process_time()
    result = action(*arguments)
    return time.process_time() - start, result


def median_of(count, action, *arguments):
    return statistics.median(timed(action, *arguments)[0] for _ in range(count))


class Bench:
    """One table, which gains rows each minute for the length of a `with`."""

    def __init__(self, asap, tables, entries, start, end, order=None):
        self.asap, self.tables, self.entries = asap, tables, entries
        self.target, self.engine, self.now = tables.target, tables.engine, START
        texts = " ".join(entries.values())
        self.table = "orders" if "FROM orders" in texts else "events"
        self.columns = [name for index, name in enumerate(TABLES[self.table])
                        if index == 0 or re.search(rf"\b{name}\b", texts)]
        self.rate = ROWS * SECOND / (end - start)
        facts = f"    rows: {ROWS}\n    rows_per_second: {self.rate:.3f}\n"
        self.header = re.sub(r"    rows: \d+\n    rows_per_second: \d+\n", facts, HEADER)
        if order:
            self.header = self.header.replace("time: ts", f"time: ts\n    sort_key: [{order}]")

        options = ""
        if self.target == "clickhouse":
            options = (f"ENGINE = MergeTree ORDER BY ({order or self.columns[0]}) PARTITION BY "
                       f"toUInt8({self.columns[0]} >= toDateTime({START // SECOND}))")
        tables.create(self.table, self.columns, options)
        is_sorted = order and self.target == "duckdb"
        tables.insert(self.table, start, end, ROWS, self.columns,
                      order="ORDER BY 2, 1" if is_sorted else "")
        if self.target == "clickhouse":
            self.engine.run(f"CREATE TABLE twin AS {self.table}; OPTIMIZE TABLE {self.table} FINAL")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.run(f"DROP TABLE {self.table}; DROP TABLE IF EXISTS twin")

    def feed(self, table, batches):
        step = MINUTE // batches
        for at in range(self.now, self.now + MINUTE, step):
            self.tables.insert(self.table, at, at + step, max(1, round(self.rate * step / SECOND)),
                               self.columns, into=table)

    def next_minute(self, refresh):
        """Returns the upkeep: the refresh, or else what views add to the inserts."""
        if self.target == "duckdb":
            self.feed(self.table, 1)
            self.now += MINUTE
            return timed(self.engine.run, self.tables.at(refresh, self.now))[0] if refresh else 0
        upkeep = (timed(self.feed, self.table, INSERTS_A_MINUTE)[0]
                  - timed(self.feed, "twin", INSERTS_A_MINUTE)[0])
        self.now += MINUTE
        self.engine.run(f"OPTIMIZE TABLE {self.table} PARTITION 1; TRUNCATE TABLE twin")
        return max(0, upkeep)

    def read(self, select, count=3):
        """Only the engine's time, and not that of bringing its rows into Python."""
        statement = self.engine.statements(self.tables.at(select, self.now))[0]
        return median_of(count, self.engine.discard, statement)

    @contextlib.contextmanager
    def applied(self, names):
        workload = write_workload(self.engine.folder, map(self.entries.get, names), self.header)
        export = Export(self.asap, self.target, self.engine, workload, promises=True)
        stores = any(map(export.reads_panes, names))
        if stores:
            export.run("setup")
            self.tables.fill(export, self.now)
        yield export, export.text("refresh") if export.is_refreshed else ""
        if stores:
            export.run("teardown")

    def original(self, name):
        text = text_of(self.entries[name], self.target)
        first = self.read(text, 1)
        return min(first, self.read(text, 1)) if first < 0.5 else first

    def expect_answer(self, name, select, error=0):
        """The tests hold answers to their guarantee. This guards against timing nonsense."""
        if name != "top_urls":
            expect_rows(name, self.tables.rows(select, self.now),
                        self.tables.rows(text_of(self.entries[name], self.target), self.now),
                        2 * error, estimates=3)

    def together(self):
        """The queries that read panes, and the CPU time of all their reads and of the upkeep."""
        with self.applied(self.entries) as (export, refresh):
            names = list(filter(export.reads_panes, self.entries))
            minutes = [(self.next_minute(refresh),
                        sum(self.read(export.text("queries/" + name), 1) for name in names))
                       for _ in range(1 + REFRESHES if names else 0)][1:] or [(0, 0)]
        upkeep, reads = map(statistics.mean, zip(*minutes))
        return names, reads, upkeep

    def alone(self, name):
        """The CPU time of its read and of a minute's upkeep, or nothing if it stays as written."""
        with self.applied([name]) as (export, refresh):
            select = export.text("queries/" + name)
            if "asap_" not in select and not export.errors[name]:
                return None
            upkeep = self.next_minute(refresh) if export.reads_panes(name) else 0
            self.expect_answer(name, select, export.errors[name])
            return self.read(select), upkeep

    def by_hand(self, name):
        rollup = ByHand(name, self.target)
        select = rollup.query
        for theirs, ours in SPELLINGS[self.target].items():
            select = select.replace(theirs, ours)
        self.engine.run(self.tables.at(rollup.setup, self.now))
        upkeep = self.next_minute(rollup.refresh)
        self.expect_answer(name, select)
        cost = self.read(select), upkeep
        self.engine.run(rollup.teardown)
        return cost


def ms(seconds):
    return f"{seconds * 1000:,.1f}"


def measure(asap, tables):
    by_range = defaultdict(dict)
    for name, entry in ENTRIES.items():
        span = next(span for span in RANGES if re.search(span[3], text_of(entry, "duckdb")))
        if not ONLY or ONLY & {name, span[0]}:
            by_range[span][name] = entry
    tables.create("products")
    tables.insert("products", 0, 1, 1000)

    print("| CPU ms a minute | As written | Read | Upkeep | Read's ratio | With upkeep |\n"
          "| --- | ---: | ---: | ---: | ---: | ---: |")
    ratios, worst, hand, stored, totals = [], {}, {}, [], [0, 0, 0]

    def show(name, original, read, upkeep):
        worst[name] = (read + upkeep) / original
        print(f"| {name} | {ms(original)} | {ms(read)} | {ms(upkeep)} | {original / read:.1f} "
              f"| {1 / worst[name]:.1f} |", flush=True)

    for (label, start, end, _), entries in by_range.items():
        with Bench(asap, tables, entries, start, end) as bench:
            originals = {name: bench.original(name) for name in entries}
            names, reads, upkeep = bench.together()
            if names:
                costs = sum(map(originals.get, names)), reads, upkeep
                show(f"the {len(names)} of {label} together", *costs)
                stored += names
                totals = [total + cost for total, cost in zip(totals, costs)]
            for name, original in originals.items():
                costs = bench.alone(name) or (original, 0)
                show(name, original, *costs)
                ratios.append(original / costs[0])
                if name in ROLLUPS:
                    hand[name] = costs, bench.by_hand(name)
    if not ONLY or "tenants" in ONLY:
        with Bench(asap, tables, TENANTS, MIDNIGHT, START, order="tenant_id, ts") as bench:
            originals = {name: bench.original(name) for name in TENANTS}
            names, reads, upkeep = bench.together()
            reads += sum(originals[name] for name in TENANTS if name not in names)
            show(f"50 tenants, {len(names)} rewritten", sum(originals.values()), reads, upkeep)
            show("one tenant", originals["tenant_0"],
                 *(bench.alone("tenant_0") or (originals["tenant_0"], 0)))

    if stored:
        print(f"\nReads take {statistics.geometric_mean(ratios):.1f} times less CPU, as a "
              f"geometric mean of {len(ratios)} (target 50).\nThe {len(stored)} that store state "
              f"together take {ms(totals[0])} ms as written, and {ms(totals[1])} + {ms(totals[2])} "
              f"of upkeep: {totals[0] / sum(totals[1:]):.1f} times less (target 20).")
    dearest = max(worst, key=worst.get)
    print(f"The dearest is {dearest}, at {worst[dearest]:.2f} times its original (target 1.1).")
    if hand:
        print("\n| CPU ms a minute | Plan's read | Upkeep | By hand | Upkeep | Ratio (aim 2) |\n"
              "| --- | ---: | ---: | ---: | ---: | ---: |")
        hand["all"] = [[sum(cells) for cells in zip(*side)] for side in zip(*hand.values())]
        for name, (ours, theirs) in hand.items():
            print("|", name, "|", " | ".join(map(ms, [*ours, *theirs])),
                  f"| {sum(ours) / sum(theirs):.1f} |")
    print(flush=True)


def main(asap, target):
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(ENGINES[target](Path(folder), asap)) as engine:
            print(f"{type(engine).__name__}, {ROWS:,} rows in each query's range\n")
            # With a TIMESTAMP, DuckDB's originals would convert every row to compare it with now().
            measure(asap, Tables(target, engine, "TIMESTAMPTZ" if target == "duckdb" else None))


if __name__ == "__main__":
    main(*sys.argv[1:])
