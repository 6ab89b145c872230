"""Seeded PromQL over the metrics of `fleet.shop`."""

OF_COUNTERS = ["rate", "rate", "increase", "irate", "resets", "changes"]
OF_GAUGES = ["avg_over_time", "sum_over_time", "min_over_time", "max_over_time", "count_over_time",
             "last_over_time", "stddev_over_time", "present_over_time", "delta", "idelta", "deriv"]
MATCHERS = ["", "", '{job="api"}', '{zone!="b"}', '{pod=~"p1.*"}', '{job="web",zone=~"a|c"}']
GROUPINGS = ["", "by (job)", "by (zone)", "by (job, zone)", "without (pod)"]


def window(rng):
    metric = rng.choice(["requests_total"] * 5 + ["queue_depth"] * 4 + ["migrating_total"])
    samples = (f"{metric}{rng.choice(MATCHERS)}[{rng.choice(['5m', '47m', '1h', '3h', '6h'])}]"
               + rng.choice([""] * 5 + [" offset 10m", " offset 90s"]))
    if metric != "queue_depth":
        return f"{rng.choice(OF_COUNTERS)}({samples})"
    if rng.random() < 0.15:
        return rng.choice([f"quantile_over_time(0.9, {samples})",
                           f"predict_linear({samples}, 3600)"])
    return f"{rng.choice(OF_GAUGES)}({samples})"


def query(rng):
    grouping = rng.choice(GROUPINGS)

    def total():
        aggregation = rng.choice(["sum", "sum", "avg", "max", "min", "count"])
        return f"{aggregation} {grouping} ({window(rng)})"

    return rng.choice([
        lambda: window(rng),
        total,
        total,
        lambda: f"{total()} {rng.choice(['/', '/', '+', '*', 'or', 'and'])} {total()}",
        lambda: f"{total()} / on () group_left () sum(queue_depth)",
        lambda: f"{total()} > {rng.choice(['0.0123', 'bool 17.77'])}",
        lambda: f"{rng.choice(['abs', 'sqrt', 'scalar'])}({total()})",
        lambda: f"{rng.choice(['max', 'avg'])}_over_time(({total()})"
        f"[20m:{rng.choice(['1m', ''])}])",
        lambda: f'label_replace({total()}, "place", "in-$1", "zone", "(.*)")',
        lambda: f"sort_desc(topk(3, avg_over_time(queue_depth{rng.choice(MATCHERS)}[3h])))",
        lambda: f"histogram_quantile(0.9, sum {grouping} (rate(latency_seconds[1h])))"
        if rng.random() < 0.3 else f"quantile {grouping} (0.5, {window(rng)})",
    ])()
