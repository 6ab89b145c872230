"""The fifty everyday queries of shapes.yaml, and their tables on each engine."""

import datetime
import re
import zoneinfo

from exports import REQUESTS, SECOND

HOUR, DAY = 3600 * SECOND, 86400 * SECOND
HEADER, *ENTRIES = re.split(r"(?m)^(?=  - name: )", REQUESTS.with_name("shapes.yaml").read_text())
ENTRIES = {entry.split()[2]: entry for entry in ENTRIES}

# A column's declaration, and its value. `{0}`, `{1}`... are random numbers, and `i` counts rows.
TABLES = {
    "events": {
        "ts": ("timestamp", False, "{time}"),
        "event_date": ("date", False, "CAST({time} AS date)"),
        "tenant_id": ("integer", False, "{0} % {tenants}"),
        "user_id": ("bigint", True, "nullif({1} % {users}, 7)"),
        "event": ("text", False,
                  "CASE {2} % 12 WHEN 0 THEN 'view' WHEN 1 THEN 'cart' WHEN 2 THEN 'buy' "
                  "ELSE concat('e', CAST({2} % 12 AS {text})) END"),
        "country": ("text", True, "nullif(concat('C', CAST({3} % 50 AS {text})), 'C7')"),
        "device": ("text", True, "nullif(concat('d', CAST({4} % 4 AS {text})), 'd3')"),
        "product_id": ("integer", False, "{5} % 1000"),
        "status": ("integer", False, "200 + {6} % 8 * 50"),
        "quantity": ("integer", False, "1 + {7} % 5"),
        "amount": ("decimal(12, 2)", True, "nullif({8} % 4000, 7) / 4"),
        "latency": ("double", True, "exp(nullif({9} % 7000, 7) / 1e3)"),
        "url": ("text", True,
                "concat('/', CAST(CAST(pow(1e5, {10} % 1000000 / 1e6) AS bigint) AS {text}))")},
    "orders": {
        "order_date": ("date", False, "CAST({time} AS date)"),
        "region": ("text", False, "concat('r', CAST({0} % 10 AS {text}))"),
        "amount": ("decimal(12, 2)", False, "{1} % 4000 / 4")},
    "products": {
        "product_id": ("integer", False, "i"),
        "category": ("text", False,
                     "CASE WHEN {0} % 20 = 0 THEN 'toys' ELSE CAST({0} % 20 AS {text}) END"),
        "brand": ("text", False, "CAST({1} % 100 AS {text})")},
}

# The numbers below {0} as `i`; a hash of `i` and a seed; and the clock, in the type of now().
DIALECTS = {
    "duckdb": ("range({}) AS numbers(i)", "CAST(hash(hash(i) // 7 + {}) >> 2 AS BIGINT)",
               "make_timestamptz({})"),
    "clickhouse": ("(SELECT toInt64(number) AS i FROM numbers({}))",
                   "toInt64(bitShiftRight(cityHash64(i, {}), 2))",
                   "toDateTime(intDiv({}, 1000000))"),
    "spark": ("range({}) AS numbers(i)", "shiftrightunsigned(xxhash64(i, {}), 2)",
              "timestamp_micros({})"),
}

# What a user of each engine writes where it lacks a function.
FIVE_MINUTES = "time_bucket(INTERVAL '5 minutes', ts)"
SPELLINGS = {
    "duckdb": {},
    "clickhouse": {
        FIVE_MINUTES: "toDateTime64(toStartOfFiveMinutes(ts), 6, 'UTC')",
        "quantile_cont(latency,0.99)": "quantileExactInclusive(0.99)(latency)",
        "percentile_disc(0.95) within group (order by latency)":
            "arraySort(groupArray(latency))[toInt64(ceil(0.95 * count(latency)))]"},
    "spark": {FIVE_MINUTES: "timestamp_seconds(unix_seconds(ts) DIV 300 * 300)",
              "quantile_cont(": "percentile("},
}


def entry_of(name, sql):
    return f'  - name: {name}\n    every: 1m\n    sql: "{sql}"\n'


def text_of(entry, target):
    text = re.search('sql: "(.*)"', entry)[1]
    for theirs, ours in SPELLINGS[target].items():
        text = text.replace(theirs, ours)
    return text


def write_workload(folder, entries, header=HEADER):
    path = folder / "shapes.yaml"
    path.write_text(header + "".join(entries))
    return path


def micros(zone, *parts, fold=0):
    time = datetime.datetime(*parts, tzinfo=zoneinfo.ZoneInfo(zone), fold=fold)
    return int(time.timestamp()) * SECOND


class Tables:
    """Creates and fills the tables, and runs statements at a time of our choice."""

    def __init__(self, target, engine, time_type=None, **counts):
        self.target, self.engine = target, engine
        self.counts = {"users": 2_000_000, "tenants": 200} | counts
        self.numbers, self.hash, self.clock = DIALECTS[target]
        self.types = engine.TYPES | ({"timestamp": time_type} if time_type else {})
        self.inserts = 0

    def create(self, table, columns=None, options=None):
        """With `columns`, only those."""
        engine, kept = self.engine, self.columns_of(table, columns)
        declared = ", ".join(
            name + " " + (engine.NULLABLE if nullable else engine.NOT_NULL).format(
                self.types.get(kind, kind)) for name, (kind, nullable, _) in kept.items())
        options = options or engine.TABLE_OPTIONS.format(next(iter(kept)))
        engine.run(f"CREATE TABLE {table} ({declared}) {options}")

    @staticmethod
    def columns_of(table, columns):
        return {name: column for name, column in TABLES[table].items()
                if not columns or name in columns}

    def insert(self, table, start, end, count, columns=None, into=None, order=""):
        """Rows at even steps from `start` to before `end`."""
        self.inserts += 1
        time = self.engine.ZONED.format(f"{start} + i * {(end - start) // count}")
        randoms = [self.hash.format(20 * self.inserts + seed) for seed in range(11)]
        values = ", ".join(
            value.format(*randoms, time=time, text=self.types["text"], **self.counts)
            + " AS new_" + name for name, (_, _, value) in self.columns_of(table, columns).items())
        self.engine.run(f"INSERT INTO {into or table} SELECT {values} "
                        f"FROM {self.numbers.format(count)} {order}")

    def at(self, script, now):
        clock = self.clock.format(now)
        return script.replace("current_date", "CAST(now() AS date)").replace("now()", clock)

    def rows(self, select, now):
        return self.engine.rows(self.engine.AS_TEXT.format(self.at(select, now).rstrip(";\n")))

    def fill(self, export, now):
        self.engine.run(self.at(export.text("refresh"), now) if export.is_refreshed
                        else export.text("backfill"))
