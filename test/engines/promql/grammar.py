"""Seeded PromQL over the metrics of `awkward_series`. No threshold is round, so that rounding
cannot decide a comparison."""

MATCHERS = ["", "", "", '{job="api"}', '{zone!="a"}', '{zone=~"b.+"}', '{zone=~"b.*|a"}',
            '{zone=~".*"}', '{zone!~".+"}', '{zone=~"(?s)b.c"}']
GROUPINGS = ["", "by (job)", "by (job, zone)", "without (zone)"]
OVER_TIME = [f"{name}_over_time" for name in
             ["sum", "avg", "min", "max", "count", "last", "present", "stddev", "stdvar"]]
OF_COUNTERS = ["rate", "rate", "rate", "increase", "increase", "irate", "resets", "changes"]


class Grammar:
    def __init__(self, rng, version):
        self.rng, self.pick, self.version = rng, rng.choice, version

    def shift(self):
        return self.pick([""] * 6 + [" offset 1m", " offset 7s", " offset 1ms", " offset -30s"])

    def instant(self, *metrics):
        return self.pick(metrics) + self.pick(MATCHERS) + self.shift()

    def window(self, *metrics):
        length = self.pick(["30s", "1m", "90s", "2m", "5m", "5m", "10m", "15m", "30m"])
        return f"{self.pick(metrics)}{self.pick(MATCHERS)}[{length}]{self.shift()}"

    def steps(self, inner):
        grid = self.pick(["2m:1m", "5m:", "5m:30s", "10m:2m", "3m:47s", "1m:1m"])
        return f"({inner})[{grid}]{self.shift()}"

    def leaf(self):
        smoothing = "holt_winters" if self.version < (3, 0) else None
        return self.pick([
            lambda: self.instant("hits_total", "level", "odd"),
            lambda: f"timestamp({self.instant('level')})",
            *[lambda: f"{self.pick(OF_COUNTERS)}({self.window('hits_total')})"] * 4,
            *[lambda: f"{self.pick(OVER_TIME)}({self.window('level', 'level', 'odd')})"] * 3,
            lambda: f"{self.pick(['delta', 'idelta', 'deriv', 'changes'])}({self.window('level')})",
            lambda: f"quantile_over_time({self.pick([0, 0.3, 0.9])}, {self.window('level')})",
            lambda: (f"{smoothing}({self.window('level')}, 0.3, 0.6)"
                     if smoothing and self.rng.random() < 0.5
                     else f"predict_linear({self.window('level')}, 600)"),
            lambda: f"absent_over_time({self.window('level')})",
            lambda: f"histogram_quantile(0.7, rate({self.window('wait_bucket')}))",
        ])()

    def floats(self, depth=2):
        if depth == 0 or self.rng.random() < 0.25:
            return self.leaf()
        a, b, grouping = self.floats(depth - 1), self.leaf(), self.pick(GROUPINGS)
        return self.pick([
            *[f"{self.pick(['sum', 'avg', 'min', 'max', 'count', 'group'])} {grouping} ({a})"] * 3,
            f"{self.pick(['stddev', 'stdvar'])} {grouping} ({self.instant('level', 'odd')})",
            f"quantile {grouping} (0.4, {self.instant('level')})",
            f"{self.pick(['topk', 'bottomk'])} {grouping} (2, {self.instant('level')})",
            f"count_values {grouping} ('value', {self.instant('odd')})",
            f"({a}) {self.pick(['+', '*', 'or', 'and', 'unless'])} ({b})",
            f"({a}) / on (job) group_left () max by (job) ({self.instant('level')})",
            f"({a}) {self.pick(['>', '< bool', '* 3 +', 'atan2'])} 3.7183",
            f"{self.instant('level')} {self.pick(['atan2', '>', '%'])} {self.instant('odd')}",
            f"{self.instant('level')} > on (job) max by (job) ({self.instant('hits_total')})",
            f"{self.pick(['abs', 'sgn', '-'])}({self.instant('level', 'odd')})",
            f"clamp({a}, 0.1234, scalar(max({self.instant('level')})))",
            f"label_replace({a}, 'rest', '$1', 'zone', '{self.pick(['b(.*)', '(.*)', '(.)'])}')",
            *[f"{self.pick(OVER_TIME[:7])}({self.steps(a)})"] * 2,
            f"{self.pick(OF_COUNTERS)}({self.steps(self.instant('hits_total'))})",
        ])

    def histograms(self, depth=2):
        """Some may be floats."""
        metrics = "native", "native", "custom", "migrating"
        if depth == 0 or self.rng.random() < 0.3:
            function = self.pick([*OF_COUNTERS[:5], "irate", "delta", "idelta", "sum_over_time",
                                  "avg_over_time", "last_over_time"])
            return self.pick([self.instant(*metrics),
                              *[f"{function}({self.window(*metrics)})"] * 3])
        a = self.histograms(depth - 1)
        return self.pick([
            *[f"{self.pick(['sum', 'sum', 'avg'])} {self.pick(GROUPINGS)} ({a})"] * 3,
            f"({a}) {self.pick(['+', 'or', 'unless'])} ({self.histograms(0)})",
            f"({a}) {self.pick(['*', '/', '+', '>'])} {self.pick(['2.5', self.instant('level')])}",
            f"{self.pick(['sum', 'avg', 'last'])}_over_time({self.steps(a)})",
        ])

    def of_histograms(self):
        if self.version < (3, 5):
            # Little else worked while they were experimental.
            return (f"histogram_quantile(0.83, {self.pick(['rate', 'increase'])}"
                    f"({self.window('native')}))")
        a, metrics = self.histograms(), ("native", "migrating")
        return self.pick([
            a, a, f"-({a})",
            f"histogram_{self.pick(['count', 'sum', 'avg'])}({a})",
            f"histogram_{self.pick(['stddev', 'stdvar'])}({self.instant('native')})",
            f"histogram_quantile({self.pick([0.2137, 0.8309])}, {a})",
            f"histogram_fraction({self.pick([-0.9, 0.7])}, 1.9, {self.instant('native')})",
            f"{self.pick(['count', 'max', 'group'])} {self.pick(GROUPINGS)} ({a})",
            f"{self.pick([*OVER_TIME, 'resets', 'changes'])}({self.window(*metrics)})",
            f"{self.pick(['abs', 'timestamp', 'sort'])}({self.instant(*metrics)})",
        ])

    def query(self):
        return self.of_histograms() if self.rng.random() < 0.3 else self.floats()
