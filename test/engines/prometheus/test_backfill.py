"""The backfill step as an export's page gives it, and panes that are missing."""

import re
import shutil
import subprocess
import time

import engine
import increments

RULES = engine.INPUTS / "windows.yml"
HOUR = 3600


class Backfill(engine.Case):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.now = int(time.time()) // 60 * 60
        self.samples = [(self.now - 10 * HOUR + 15 * i + 7, i * i % 5000) for i in range(2400)]
        engine.backfill(self.folder, [({"__name__": "events_total", "case": "a"}, self.samples)])

    def follow_the_page(self):
        command = re.search(r"promtool tsdb .*", (self.out / "README.md").read_text())[0]
        with engine.prometheus(self.folder) as server:
            subprocess.run(command.replace("localhost:9090", server.address), shell=True,
                           cwd=self.out, check=True, capture_output=True)
        for block in (self.out / "blocks").iterdir():
            shutil.move(block, self.folder / "data")

    def run_the_pane_rules(self, *spans):
        """The finest panes come first, and each rule reads those before it."""
        for rule in engine.recordings_in(self.out / "rules/asap-panes.yml"):
            with engine.prometheus(self.folder) as server:
                recorded = [series for span in spans for series in server.record([rule], *span)]
            engine.backfill(self.folder, recorded)

    def alerts(self, server, folder, when):
        """The widths of the panes that are said to be missing."""
        return sorted({re.search(r"increments(\d+m)", rule["labels"]["panes"])[1]
                       for rule in engine.rules_in(self.out / folder / "asap-panes.yml")
                       if "alert" in rule and server.values(rule["expr"], when)})

    def test_a_gap_fails_its_readers_and_alerts_until_it_is_filled(self):
        engine.export(self.out, RULES, "--observed-increments")
        hourly, _, long = [rule["expr"] for rule in
                           engine.rules_in(self.out / "after-warm-up/rules/windows.yml")]
        # So late in each minute, what the rules write is read in place of what is backfilled.
        loaded, gap = self.now - 5 * HOUR + 59.5, self.now - 3 * HOUR - 2400 + 59.5
        self.run_the_pane_rules((loaded, gap), (gap + 660, self.now))
        before, within, after = gap - 30, gap + 1200, self.now - 60

        def check(expr, length, when):
            end = increments.window_end(when, length)
            self.assertSameValues(server.values(expr, when), {
                '{case="a"}': increments.observed(self.samples, end - length, end)})

        with engine.prometheus(self.folder) as server:
            check(hourly, HOUR, before)
            check(hourly, HOUR, after)
            for expr, when in [(hourly, within), (long, after)]:
                with self.assertRaisesRegex(engine.QueryError, "panes are missing"):
                    server.values(expr, when)
            # The files that can fall back are quiet about a window that is still warming up.
            self.assertEqual(self.alerts(server, "rules", before), [])
            self.assertEqual(self.alerts(server, "rules", self.now - 2 * HOUR - 1800), ["1m"])
            self.assertEqual(self.alerts(server, "after-warm-up/rules", within), ["1m", "5m"])

        self.follow_the_page()
        with engine.prometheus(self.folder) as server:
            check(hourly, HOUR, within)
            check(long, 6 * HOUR, after)
            self.assertEqual(self.alerts(server, "after-warm-up/rules", after), [])

    def test_a_panel_has_its_past(self):
        written = 'sum(rate(events_total{case="a"}[5m]))'
        dashboard = self.folder / "d.json"
        dashboard.write_text('{"title": "d", "refresh": "30s", "panels": [{"targets": [{"expr": '
                             '"sum(rate(events_total{case=\\"a\\"}[5m]))"}]}]}')
        engine.export(self.out, dashboard, "--rewrite-dashboards")
        self.follow_the_page()
        name = engine.rules_in(self.out / "rules/asap-dashboards.yml")[0]["record"]
        panel = engine.documents(self.out / "dashboards/d.json")[0]["panels"][0]
        with engine.prometheus(self.folder) as server:
            for hours in [4, 6, 8]:
                (when,) = server.values(f'timestamp({name}{{asap_part=""}})',
                                        self.now - hours * HOUR).values()
                expected = server.values(written, when)
                self.assertTrue(expected)
                self.assertSameValues(server.values(panel["targets"][0]["expr"], when), expected)
