"""Seeded workloads of several kinds, each small enough to replay as written in about a second.

`python3 workloads.py SEED` prints one, as a workload file.
"""

import json
import random
import sys

SECONDS = {"30s": 30, "1m": 60, "5m": 300}


def promql(rng, texts, **keys):
    every = rng.choice(["30s", "1m", "1m", "5m"])
    return [{"promql": text, "every": every, **keys} for text in texts]


def counter(series):
    return {"series": series, "interval": "15s", "type": "counter",
            "distinct": {"code": 5, "job": 4, "route": 10}}


def burn_rates(rng):
    windows = rng.sample(["5m", "30m", "1h", "2h", "6h", "1d"], rng.randint(2, 5))
    texts = [f'sum(rate(hits_total{{code="500"}}[{w}])) / sum(rate(hits_total[{w}]))'
             for w in windows]
    return {"hits_total": counter(rng.choice([400, 1000]))}, promql(rng, texts)


def short_rates(rng):
    texts = [f"sum by ({rng.choice(['job', 'route', 'job, code'])}) "
             f"({rng.choice(['rate', 'increase', 'irate'])}"
             f"(hits_total[{rng.choice(['2m', '5m', '15m'])}]))" for _ in range(rng.randint(2, 6))]
    return {"hits_total": counter(rng.choice([2000, 8000]))}, promql(rng, texts)


def gauge_windows(rng):
    facts = {"series": rng.choice([200, 600]), "interval": rng.choice(["5s", "15s"]),
             "type": "gauge"}
    texts = [f"{function}_over_time(load[{rng.choice(['10m', '1h', '3h', '12h'])}])"
             for function in rng.sample(["avg", "max", "min", "sum", "stddev", "count"], 3)]
    return {"load": facts}, promql(rng, [f"max({text})" for text in texts])


def quantiles(rng):
    facts = {"series": rng.choice([20, 50]), "interval": rng.choice(["200ms", "1s"]),
             "type": "gauge", "range": {"value": [0.1, 60000]}}
    texts = [f"quantile_over_time({q}, latency[{rng.choice(['10m', '30m', '1h'])}])"
             for q in rng.sample([0.5, 0.75, 0.9, 0.95], rng.randint(1, 3))]
    accuracy = {"error": rng.choice([0.01, 0.02]), "metric": rng.choice(["rank", "relative"])}
    return {"latency": facts}, promql(rng, texts, accuracy=accuracy)


def instants(rng):
    facts = {"series": rng.choice([2000, 6000]), "interval": "15s", "type": "gauge",
             "distinct": {"job": 20}}
    texts = ["sum by (job) (used) / sum by (job) (total)", "topk by (job) (3, used)",
             "count(used / total > 2)", "quantile by (job) (0.9, used)", "max(total - used)"]
    return {"used": facts, "total": facts}, promql(rng, rng.sample(texts, 3))


def graphs(rng):
    texts = [f"sum by ({key}) (rate(hits_total[{rng.choice(['5m', '30m'])}]))"
             for key in rng.sample(["job", "code", "route"], 2)]
    graph = {"span": rng.choice(["15m", "1h"]), "step": "1m"}
    return {"hits_total": counter(400)}, promql(rng, texts, range=graph)


def table(rng):
    return {"events": {
        "columns": "ts timestamp not null, job text not null, who bigint not null, "
                   "size double precision not null",
        "time": "ts",
        "rows_per_second": rng.choice([100, 200]), "distinct": {"job": 20, "who": 100000},
        "range": {"size": [0.1, 60000]}}}


def sql(rng, measure, **keys):
    minutes = rng.choice([20, 60])
    return {"sql": f"SELECT job, {measure} FROM events "
                   f"WHERE ts >= now() - INTERVAL '{minutes} minutes' GROUP BY job",
            "every": "1m", **keys}


def table_totals(rng):
    measures = ["count(*)", "sum(size)", "max(size)", "count(*), avg(size)"]
    return table(rng), [sql(rng, measure) for measure in rng.sample(measures, 2)]


def table_sketches(rng):
    measures = ["approx_percentile_cont(size, 0.9)", "count(DISTINCT who)"]
    accuracy = {"error": 0.02, "metric": "relative"}
    return table(rng), [sql(rng, measure, accuracy=accuracy)
                        for measure in rng.sample(measures, rng.randint(1, 2))]


KINDS = [burn_rates, short_rates, gauge_windows, quantiles, instants, graphs, table_totals,
         table_sketches]


def make(seed):
    """The name of its kind, and the workload."""
    rng, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    sources, queries = kind(rng)
    prices = {"cpu_second": 1, "ingest_cpu_second": rng.choice([1, 1, 0.25]),
              "memory_gb_second": rng.choice([0.125, 0.01, 0.001])}
    workload = {"sources": sources, "queries": queries, "deployment": {"cost": prices}}
    return kind.__name__.replace("_", " "), workload


if __name__ == "__main__":
    print(json.dumps(make(int(sys.argv[1]))[1], indent=2))
