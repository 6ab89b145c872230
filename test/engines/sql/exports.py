"""Exports a workload, and applies it to an engine as its page says."""

import json
import math
import re
import subprocess
import tempfile
import time
from pathlib import Path

from engines import EngineError

SECOND, MINUTE = 10**6, 60 * 10**6
REQUESTS = Path(__file__).resolve().parents[2] / "Inputs/workloads/requests.yaml"
REQUEST_COLUMNS = [("ts", "timestamp", False), ("region", "text", False), ("job", "text", False),
                   ("path", "text", False), ("user_id", "bigint", True),
                   ("latency", "double", False)]


def requests_at(rate, folder):
    """requests.yaml, with another number of rows a second."""
    path = folder / "requests.yaml"
    path.write_text(re.sub(r"(rows_per_second:) \d+", rf"\1 {rate}", REQUESTS.read_text()))
    return path


def exact_requests(target):
    """The queries of requests.yaml as a user of each engine writes them, with no estimate."""
    quantile = {"duckdb": "quantile_cont(latency, {})", "spark": "percentile(latency, {})",
                "clickhouse": "quantileExactInclusive({})(latency)"}[target].format
    hour = "FROM requests WHERE ts >= now() - INTERVAL 1 HOUR"
    return {
        "p99_by_region_and_job": f"SELECT region, job, {quantile(0.99)} {hour} GROUP BY 1, 2",
        "p50_by_job_in_us": f"SELECT job, {quantile(0.5)} FROM requests "
                            "WHERE region = 'us' AND ts >= now() - INTERVAL 20 MINUTE GROUP BY 1",
        "users": f"SELECT count(DISTINCT user_id) {hour}",
        "top_paths": f"SELECT path, count(*) AS hits {hour} GROUP BY 1 ORDER BY hits DESC LIMIT 10",
        "traffic_by_job": "SELECT job, count(*), avg(latency), "
                          f"count(*) FILTER (WHERE latency > 1000) {hour} GROUP BY 1",
    }


def workload_of(engine, table, columns, queries, append_only=True):
    """A busy table with few values in each column, and queries that run each minute."""
    path = engine.folder / "workload.json"
    declared = ", ".join(f"{name} {kind}{'' if nullable else ' not null'}"
                         for name, kind, nullable in columns)
    facts = {"columns": declared, "distinct": {name: 3 for name, _, _ in columns if name != "ts"}}
    facts |= {"time": "ts", "rows_per_second": 10**6} if columns[0][0] == "ts" else {"rows": 10**10}
    path.write_text(json.dumps({
        "sources": {table: facts | ({"append_only": True} if append_only else {})},
        "queries": [{"name": name, "sql": text, "every": "1m"} for name, text in queries.items()]}))
    return path


def translating(target, engine):
    """A profile for queries that mean what they do to DuckDB, whatever the engine would say."""
    path = engine.folder / "translating.yaml"
    path.write_text(json.dumps({"base": target, "spellings": {"differs": None, "zone": None}}))
    return path


class Export:
    def __init__(self, asap, target, engine, workload, *flags, promises=False):
        self.engine = engine
        self.folder = Path(tempfile.mkdtemp(dir=engine.folder))
        common = [workload, "--target", target, "--strict"]
        common += ["--append-only"] * promises
        subprocess.run([asap, "export", *common, *flags, "-o", self.folder], check=True,
                       stdout=subprocess.DEVNULL)
        self.plan = json.loads(subprocess.check_output([asap, "plan", *common, "--format", "json"]))
        self.errors = {query["name"]: query["guarantee"].get("error", 0)
                       for query in self.plan["queries"]}
        # Otherwise views keep the panes current.
        self.is_refreshed = (self.folder / "refresh.sql").exists()

    def text(self, name):
        return (self.folder / f"{name}.sql").read_bytes().decode()

    def page(self):
        return (self.folder / "README.md").read_text()

    def run(self, name, now=None):
        return self.engine.rows(self.text(name), now)

    def fill(self, now):
        """A backfill goes by the real time, as the TTL does."""
        self.run(*(("refresh", now) if self.is_refreshed else ("backfill",)))

    def reads_panes(self, query):
        return "FROM asap_" in self.text("queries/" + query)

    def tables(self, listing=None):
        return [cell for row in self.engine.rows(listing or self.engine.TABLES) for cell in row
                if str(cell).startswith("asap_")]

    def panes(self):
        prefix = re.search("asap_[0-9a-f]{8}", self.text("setup"))[0]
        return [table for table in self.tables(self.engine.PANES)
                if table.startswith(prefix) and "coverage" not in table]

    def empty_panes(self):
        for table in self.panes():
            self.engine.run(f"TRUNCATE TABLE {table}")


def next_start():
    """Near the real time, for the sake of TTLs, and always at one place among the panes."""
    period = 15 * MINUTE
    return (int(time.time()) * SECOND // period + 1) * period + 23 * SECOND


def expect(condition, *details):
    if not condition:
        raise AssertionError("\n".join(map(str, details)))


def expect_failure(reason, action, *arguments):
    try:
        action(*arguments)
    except EngineError as error:
        expect(reason in error.reason, error)
    else:
        expect(False, f"no failure with: {reason}")


def is_close(got, wanted, error):
    if not isinstance(got, float) or not isinstance(wanted, float):
        return got == wanted
    if math.isnan(wanted):
        return math.isnan(got)
    return got == wanted or abs(got - wanted) <= (error + 1e-9) * abs(wanted)


def expect_rows(what, got, wanted, error=0, estimates=1):
    """In any order. Only the last `estimates` columns may be off, by a relative `error`."""
    def key(row):
        return [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row]
    expect(len(got) == len(wanted), what, f"{len(got)} rows for {len(wanted)}", got[:9], wanted[:9])
    for ours, theirs in zip(sorted(got, key=key), sorted(wanted, key=key)):
        errors = [0] * (len(ours) - estimates) + [error] * estimates
        expect(len(ours) == len(theirs) and all(map(is_close, ours, theirs, errors)),
               what, f"got    {ours}", f"wanted {theirs}")


def expect_top(what, got, totals, k, error):
    """`totals` has every item, and its total last."""
    weights = {row[:-1]: row[-1] for row in totals}
    slack = (error + 1e-9) * sum(weights.values())
    scores = {row[:-1]: row[-1] for row in got}
    expect(len(scores) == len(got) == min(k, len(weights)), what, "wrong number of items", got)
    for item, score in scores.items():
        expect(abs(score - weights[item]) <= slack, what, f"{item}: {score} for {weights[item]}")
    least = min((weights[item] for item in scores), default=0)
    for item, weight in weights.items():
        expect(item in scores or weight <= least + 2 * slack, what, f"{item} is missing")
