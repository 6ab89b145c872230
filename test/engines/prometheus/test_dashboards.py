"""Exported dashboards: only their expressions change, and those give the same results."""

import json
import re

import engine

# For the corpus's variables. One dashboard also matches its variable against a pattern.
VALUES = ["etcd-one", "etcd-two"]


def changes(old, new):
    """The pairs of expressions that differ. Anything else must be the same."""
    if old == new:
        return []
    if isinstance(old, list):
        return [pair for items in zip(old, new, strict=True) for pair in changes(*items)]
    assert isinstance(old, dict) and list(old) == list(new), (old, new)
    return [pair for key in old for pair in (
        [(old[key], new[key])] if key == "expr" and old[key] != new[key]
        else changes(old[key], new[key]))]


def filled(expr, value):
    """With `value` for every variable in a matcher."""
    return re.sub(r"\$[a-zA-Z_]\w*|\$\{[^}]*\}|\[\[\w+\]\]", value, expr)


class Dashboards(engine.Case):
    def export(self, path):
        out = self.folder / path.stem
        report = engine.export(out, path, "--rewrite-dashboards")
        if "Rewrote 0" in report:
            return [], None
        self.assertIn("each point is up to 1m stale", report)
        pairs = changes(*(json.loads(each.read_bytes())
                          for each in [path, out / "dashboards" / path.name]))
        self.assertNotIn("$__", str(pairs))
        return pairs, out / "rules/asap-dashboards.yml"

    def compare(self, pairs, rules, series, values):
        queries = [(filled(expr, value), 607)
                   for value in values for pair in pairs for expr in pair]
        results = engine.evaluate(self.folder, [rules], series, queries, every=607, interval=15)
        for old, new, query in zip(results[::2], results[1::2], queries[::2]):
            self.assertSameValues(new, old, query)
        return results

    def test_one_recording_serves_every_value_of_a_variable(self):
        pairs, rules = self.export(engine.INPUTS / "dashboard.json")
        self.assertEqual([old[:22] for old, _ in pairs],
                         ["100 * sum(rate(orders_", "histogram_quantile(0.5",
                          "histogram_quantile(0.9"])
        series = {}
        for index, shop in enumerate(["north", "south", "west"], 1):
            for state, slope in [("paid", 50), ("failed", index)]:
                series[f'orders_total{{shop="{shop}",state="{state}"}}'] = f"900+{slope}x50"
            for le, slope in [("1", 10 * index), ("10", 58), ("+Inf", 60)]:
                series[f'wait_bucket{{shop="{shop}",le="{le}"}}'] = f"900+{slope}x50"
        results = self.compare(pairs, rules, series, ["north", "south", "north|south"])
        self.assertEqual(len({round(result["{}"], 6) for result in results}), 9)

    @engine.needs_corpus
    def test_the_corpus(self):
        for path in sorted(engine.CORPUS.glob("dashboards/*.json")):
            with self.subTest(path.name):
                pairs, rules = self.export(path)
                if not pairs:
                    continue
                series = self.series_for(pairs)
                self.assertTrue(any(self.compare(pairs, rules, series, VALUES)))

    @staticmethod
    def series_for(pairs):
        """A series for each selector and value, with its equalities and its variables met."""
        series = {}
        for expr, _ in pairs:
            for name, matchers in re.findall(rf'(\w+)\{{((?:[^"}}]|{engine.STRING})*)\}}', expr):
                for value in VALUES:
                    labels = {label: json.loads(filled(text, value)) for label, text
                              in re.findall(rf"(\w+) *=~? *({engine.STRING})", matchers)}
                    buckets = [{"le": "1"}, {"le": "+Inf"}] if name.endswith("_bucket") else [{}]
                    for bucket in buckets:
                        series.setdefault(engine.selector({"__name__": name, **bucket, **labels}),
                                          f"1+{len(series) + 1}x50")
        return series
