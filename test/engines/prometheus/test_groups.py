"""No group passes 20 rules, and rules that must run together are in one."""

import json
import re

import engine

NAME = r"[\w:]+_[0-9a-f]{8}\b"


class Groups(engine.Case):
    def names_by_group(self, path):
        engine.run("promtool", "check", "rules", path)
        groups = engine.groups_in(path)
        self.assertLessEqual(max(len(group["rules"]) for group in groups), 20)
        return [[rule["record"] for rule in group["rules"] if "record" in rule]
                for group in groups]

    def test_all_that_a_panel_reads_is_in_one_group(self):
        dashboard = self.folder / "d.json"
        dashboard.write_text(json.dumps({"title": "d", "refresh": "30s", "panels": [
            {"targets": [{"expr": f"sum(rate(m{n}_total[5m])) / sum(rate(all_total[5m]))"}]}
            for n in range(45)]}))
        engine.export(self.folder / "out", dashboard, "--rewrite-dashboards")
        groups = self.names_by_group(self.folder / "out/rules/asap-dashboards.yml")
        names = [name for group in groups for name in group]
        self.assertEqual((len(groups), len(names), len(set(names))), (3, 48, 48))
        for panel in engine.documents(self.folder / "out/dashboards/d.json")[0]["panels"]:
            read = set(re.findall(NAME, panel["targets"][0]["expr"]))
            self.assertEqual(len(read), 2)
            self.assertTrue(any(read <= set(group) for group in groups), read)

    def test_wider_panes_follow_the_finest(self):
        windows = ["1h"] + ["1d"] * 22
        rules = engine.write_yaml(self.folder / "r.yml", {"groups": [{"name": "g", "rules": [
            {"record": f"r{n}", "expr": f"sum(rate(m{n}_total[{window}]))"}
            for n, window in enumerate(windows)]}]})
        engine.export(self.folder / "out", rules, "--observed-increments")
        path = self.folder / "out/rules/asap-panes.yml"
        groups = self.names_by_group(path)
        self.assertEqual([*map(len, groups)], [19, 20, 6, 0, 0])
        for group, names in zip(engine.groups_in(path)[:3], groups):
            for index, rule in enumerate(group["rules"]):
                self.assertLessEqual(set(re.findall(NAME, rule["expr"])), set(names[:index]))

    def test_a_group_of_the_user_s_gets_only_what_it_has_room_for(self):
        rules = engine.write_yaml(self.folder / "r.yml", {"groups": [{"name": "g", "rules": [
            {"record": f"r{n}:{k}", "expr": f"sum(rate(m{n}_total[{n}0m])) * {k}"}
            for n in range(1, 10) for k in [2, 3]]}]})
        engine.export(self.folder / "out", rules)
        (names,) = self.names_by_group(self.folder / "out/rules/r.yml")
        self.assertEqual([name.split(":")[1] for name in names if re.match(NAME, name)],
                         ["m8", "m9"])
        engine.run("promtool", "test", "rules", *self.folder.glob("out/tests/*.yml"))
