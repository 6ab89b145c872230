"""A whole rule file against its export, in promtool."""

import engine

RULES = engine.INPUTS / "exact.yml"
PATHS = ['a"b', "c\\d", "e\nf", "ü日本😀", "g.h", "gxh", "it's: #1"]
SERIES = {
    'requests_total{job="api",code="200",pod="a"}': "1000+60x40",
    # Summed before its rate is taken, this reset would be a spike.
    'requests_total{job="api",code="200",pod="b"}': "1000+60x14 60+60x25",
    'requests_total{job="api",code="500",pod="a"}': "0+0x10 600+90x29",
    'requests_total{job="db",code="200",pod="c"}': "5+7x15 stale",
    'requests_total{code="503"}': "_x20 9+3x20",
    'load{job="api",pod="a"}': "1+1x40",
    'load{job="api",pod="b"}': "-3+2x40",
    'load{job="db",pod="c"}': "7+0x12 stale",
    'load{job="cache",pod="d"}': "_x25 NaN NaN NaN",
    **{f'wait_bucket{{shard="{shard}",le="{le}"}}': f"1000+{slope}x40"
       for shard, slopes in {"a": [60, 60, 60], "b": [0, 60, 60], "c": [0, 0, 900]}.items()
       for le, slope in zip(["1", "10", "+Inf"], slopes)},
    **{engine.selector({"__name__": "odd_total", "path": path}): f"0+{index + 1}x40"
       for index, path in enumerate(PATHS)},
}


class Exact(engine.Case):
    def results(self, rules):
        query = '{__name__=~".+", __name__!~".*_[0-9a-f]{8}"}'
        return engine.evaluate(self.folder, [rules], SERIES,
                               [(query, seconds) for seconds in range(0, 1500, 70)],
                               every=70, interval=30)

    def test_every_series_and_alert_is_the_same(self):
        engine.export(self.folder / "out", RULES)
        exported = self.folder / "out/rules/exact.yml"
        written = self.results(RULES)
        for found, expected in zip(self.results(exported), written):
            self.assertSameValues(found, expected)

        seen = "".join(labels for result in written for labels in result)
        self.assertIn('alertstate="firing"', seen)
        kept = [rule for rule in engine.rules_in(exported) if not engine.is_generated(rule)]
        unchanged = set()
        for old, new in zip(engine.rules_in(RULES), kept, strict=True):
            name = old.get("record") or old["alert"]
            self.assertIn(f'"{name}"', seen)
            if old == new:
                unchanged.add(name)
        self.assertEqual(unchanged, {"job:requests:peak", "level"})

    def test_a_selector_with_no_name_sees_nothing_new(self):
        rules = engine.write_yaml(self.folder / "open.yml", {"groups": [{"name": "g", "rules": [
            *({"record": f"{by}:times{factor}",
               "expr": f"sum by ({by}) (rate(requests_total[10m])) * {factor}"}
              for by in ["job", "code"] for factor in [2, 3]),
            {"record": "seen", "expr": 'count({job="api"})'}]}]})
        engine.export(self.folder / "out", rules)
        exported = self.folder / "out/rules/open.yml"
        self.assertEqual([rule["record"][:5] for rule in engine.rules_in(exported)
                          if engine.is_generated(rule)], ["code:"])
        for found, expected in zip(self.results(exported), self.results(rules)):
            self.assertSameValues(found, expected)

    def test_the_generated_tests_pass_and_can_fail(self):
        engine.export(self.folder, RULES)
        tests = sorted(self.folder.glob("tests/*.yml"))
        engine.run("promtool", "test", "rules", *tests)
        for change in ["({}) * 1.000001", "({}) > Inf",
                       "({}) or label_replace(vector(1), 'job', 'new', '', '')"]:
            path = self.folder / "tests/rules/job_requests_rate5m.yml"
            saved, groups = path.read_text(), engine.groups_in(path)
            new = next(rule for rule in groups[0]["rules"] if rule["record"] == "asap_test:new")
            new["expr"] = change.format(new["expr"])
            engine.write_yaml(path, {"groups": groups})
            with self.assertRaisesRegex(AssertionError, "got:", msg=change):
                engine.run("promtool", "test", "rules", self.folder / "tests" / path.name)
            path.write_text(saved)
