"""Five rollups written by hand, to compare plans with. Each gives its query's own answer."""

from dataclasses import dataclass


@dataclass
class Rollup:
    table: str
    # The start of a row's bucket, of the time column; the keys and sums; and the query over them.
    time: str
    unit: str
    keys: str
    sums: dict
    since: str
    query: str


SUM = {"s": "amount"}
DAY_AGO = "now() - INTERVAL '24 hours'"
ROLLUPS = {
    "month_to_date": Rollup("events", "ts", "hour", "country", SUM, "date_trunc('month', now())",
                            "SELECT country, sum(s) FROM ({}) AS e GROUP BY 1"),
    "all_time": Rollup("events", "ts", "day", "country", {"n": "1"} | SUM, "",
                       "SELECT country, sum(n), sum(s) FROM ({}) AS e GROUP BY 1"),
    "date_column": Rollup("orders", "order_date", "day", "region", SUM, "current_date - 30",
                          "SELECT CAST(t AS date), region, sum(s) FROM ({}) AS e GROUP BY 1, 2"),
    "star_join": Rollup("events", "ts", "hour", "product_id", SUM, DAY_AGO,
                        "SELECT category, sum(s) FROM (SELECT product_id, sum(s) AS s "
                        "FROM ({}) AS r GROUP BY 1) AS e "
                        "JOIN products USING (product_id) GROUP BY 1"),
    "error_rate": Rollup("events", "ts", "minute", "", {
        "errors": "CASE WHEN status >= 500 THEN 1 ELSE 0 END", "n": "1"}, DAY_AGO,
        "SELECT time_bucket(INTERVAL '5 minutes', ts), sum(errors) / sum(n) "
        "FROM (SELECT t AS ts, errors, n FROM ({}) AS r) AS e GROUP BY 1"),
}


class ByHand:
    """DuckDB adds each bucket once it has closed, and ClickHouse has a view. Nothing is checked."""

    def __init__(self, name, target):
        rollup = ROLLUPS[name]
        table, time, unit = rollup.table, rollup.time, rollup.unit
        keys = ", " + rollup.keys if rollup.keys else ""

        def floor(value):
            return f"date_trunc('{unit}', {value})"

        def summed(where):
            sums = ", ".join(f"sum({value}) AS {name}" for name, value in rollup.sums.items())
            bucket = time if table == "orders" else floor(time)
            return f"SELECT {bucket} AS t{keys}, {sums} FROM {table} WHERE {where} GROUP BY ALL"

        first = rollup.since
        parts, conditions = [], ["true"]
        if first == DAY_AGO:
            first = f"{floor(first)} + INTERVAL 1 {unit}"
            parts.append(summed(f"{time} >= {rollup.since} AND {time} < {first}"))
        if first:
            conditions.append(f"t >= {first}")
        self.teardown = "DROP TABLE by_hand"
        if target == "duckdb":
            closed = "current_date" if table == "orders" else floor("now()")
            self.setup = f"CREATE TABLE by_hand AS {summed(f'{time} < {closed}')} ORDER BY t"
            done = "max(t) + " + ("1" if table == "orders" else f"INTERVAL 1 {unit}")
            self.refresh = (f"SET VARIABLE done = (SELECT {done} FROM by_hand); "
                            "INSERT INTO by_hand "
                            + summed(f"{time} >= getvariable('done') AND {time} < {closed}"))
            parts.append(summed(f"{time} >= {closed}"))
        else:
            self.setup = (f"CREATE TABLE by_hand ENGINE = SummingMergeTree ORDER BY (t{keys}) "
                          f"SETTINGS allow_nullable_key = 1 AS {summed('true')}; "
                          f"CREATE MATERIALIZED VIEW by_hand_view TO by_hand AS {summed('true')}")
            self.refresh = ""
            self.teardown = "DROP VIEW by_hand_view; " + self.teardown
        parts.append("SELECT * FROM by_hand WHERE " + " AND ".join(conditions))
        self.query = rollup.query.format(" UNION ALL ".join(parts))
