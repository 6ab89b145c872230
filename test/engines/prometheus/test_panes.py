"""Recorded panes against the increments in the samples, in promtool."""

import json
import random

import engine
import increments

RULES = engine.INPUTS / "windows.yml"
WINDOWS = {"case:events:increase1h": (3600, 1), "case:events:rate2h": (7200, 7200),
           "case:events:increase6h": (21600, 1)}
INTERVAL, COUNT = 15, 7 * 240
STALE, MISSING = "stale", "_"


def counter(first, step, count):
    return [first + step * i for i in range(count)]


def repeated(*values):
    """Lengths that are no multiple of a pane put each event at every place in one."""
    return [values[i % len(values)] for i in range(COUNT)]


def wild(seed):
    rng, value, values = random.Random(seed), 10**6, []
    while len(values) < COUNT:
        event = rng.random()
        if event < 0.03:
            values += [STALE] + [MISSING] * rng.choice([0, 2, 15, 40])
        value = rng.randrange(50) if event > 0.95 else value + rng.choice([0, 1, 7, 5000])
        values.append(value)
    return values[:COUNT]


CASES = {
    "steady": [counter(10**9, 3, COUNT)],
    "bursts": [[1000 + 600 * (i // 21) for i in range(COUNT)]],
    "resets": [repeated(*counter(5, 10, 37)), counter(1000, 60, COUNT)],
    "two resets in a pane": [repeated(*counter(100, 1, 18), 40, 50, 3)],
    "burst after a reset": [repeated(10, 11, 12, 0, 500, *[500] * 8)],
    "restart": [repeated(*counter(2, 9, 30), STALE, MISSING, MISSING)],
    "failed scrapes": [[STALE if i % 23 == 7 else MISSING if 7 < i % 23 < 12 else 4 * i
                        for i in range(COUNT)]],
    "churn": [[MISSING] * start + counter(10**6, 2, 171) + [STALE]
              for start in range(0, COUNT - 172, 150)],
    "ended": [counter(0, 5, COUNT - 400) + [STALE]],
    **{f"wild {seed}": [wild(seed), wild(seed + 10)] for seed in range(3)},
}
SERIES = {f'events_total{{case="{case}",pod="{pod}"}}': " ".join(map(str, values))
          for case, each in CASES.items() for pod, values in enumerate(each)}


def samples_of(values):
    return [(i * INTERVAL, value) for i, value in enumerate(values)
            if value not in (STALE, MISSING)]


def expected(name, when):
    length, divisor = WINDOWS[name]
    end = increments.window_end(when, length)
    totals = {}
    for case, each in CASES.items():
        series = [samples_of(values) for values in each]
        if any(end - length < time <= end for samples in series for time, _ in samples):
            totals[f'{{case="{case}"}}'] = sum(
                increments.observed(samples, end - length, end) for samples in series) / divisor
    return totals


class Panes(engine.Case):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.report = engine.export(self.out, RULES, "--observed-increments")

    def results(self, rule_files, queries, every):
        return engine.evaluate(self.folder, rule_files, SERIES, queries, every=every,
                               interval=INTERVAL)

    def check(self, queries, every):
        """The rules with no fallback fail until their panes are complete, so they are asked."""
        exprs = {rule["record"]: rule["expr"]
                 for rule in engine.rules_in(self.out / "after-warm-up/rules/windows.yml")}
        results = self.results([self.out / "rules/asap-panes.yml"],
                               [(exprs[name], when) for name, when in queries], every)
        for found, query in zip(results, queries):
            self.assertSameValues(found, expected(*query), query)

    def test_windows_count_the_observed_increments(self):
        self.assertIn("up to one pane (5m) ago, plus 3m15s", self.report)
        times = range(6 * 3600 + 600, COUNT * INTERVAL, 420)
        self.assertLessEqual(max(when - increments.window_end(when, 21600)
                                 for when in range(600)), 300 + 195)
        self.check([(name, when) for name in WINDOWS for when in times], every=60)

    def test_ranges_that_are_open_on_the_left_count_the_same(self):
        """As in Prometheus 3, which ASAP's own runtime follows."""
        data = self.folder / "samples.om"
        data.write_text("".join(
            f'events_total{{case="{case}",pod="{pod}"}} {value} {when}\n'
            for case, each in CASES.items() for pod, values in enumerate(each)
            for when, value in samples_of(values)) + "# EOF\n")
        end = 6 * 3600 + 900
        lines = engine.run(engine.ASAP, "run", self.out / "rules/asap-panes.yml",
                           self.out / "rules/windows.yml", "--data", data,
                           "--unplanned", "--start", "0", "--end", str(end), "--format", "json")
        last = [line for line in map(json.loads, lines.splitlines())
                if line["query"] in WINDOWS and line["time"] > end - 300]
        self.assertEqual(len(last), 15)
        for line in last:
            found = {f'{{case="{element["metric"]["case"]}"}}':
                     float(element["value"][1]) for element in line["result"]}
            self.assertSameValues(found, expected(line["query"], line["time"]), line["query"])

    def test_another_interval_and_phase_count_nothing_twice(self):
        self.check([("case:events:increase1h", 23 * n) for n in range(200, 230, 3)], every=23)

    def test_raw_samples_stand_in_until_the_panes_are_complete(self):
        early = [(name, when) for name in WINDOWS for when in (120, 1800, 3540)]
        early += [(name, 4200) for name in list(WINDOWS)[1:]]
        files = [self.out / "rules/asap-panes.yml", self.out / "rules/windows.yml"]
        for found, written in zip(self.results(files, early, 60), self.results([RULES], early, 60)):
            self.assertTrue(written)
            self.assertSameValues(found, written)
        (later,) = self.results(files, [("sum by (case) (case:events:increase1h)", 4200)], 60)
        self.assertSameValues(later, expected("case:events:increase1h", 4200))

    def test_raw_samples_stand_in_while_evaluations_are_missed(self):
        queries = [("case:events:increase1h", 7200)]
        files = [self.out / "rules/asap-panes.yml", self.out / "rules/windows.yml"]
        self.assertSameValues(self.results(files, queries, 120)[0],
                              self.results([RULES], queries, 120)[0])

    def test_the_page_s_query_shows_the_warm_up(self):
        query = (self.out / "coverage.promql").read_text()
        half, whole = self.results([self.out / "rules/asap-panes.yml"],
                                   [(query, 3 * 3600), (query, 6 * 3600 + 600)], 60)
        # Of three hours, the first wide pane is partial and the last is not read yet.
        self.assertAlmostEqual(min(half.values()), 170 / 360)
        self.assertEqual(set(whole.values()), {1})
