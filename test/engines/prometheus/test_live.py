"""Exported rules in a running Prometheus, which scrapes a server of ours."""

import http.server
import threading
import time

import engine
import increments

RULES = engine.INPUTS / "live.yml"


class Target(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.scrapes += 1
        count = self.server.scrapes
        lines = [f'jobs_total{{kind="done"}} {count * 7 % 40}',
                 f'jobs_total{{kind="failed"}} {count ** 2}', 'quota{zone="a"} 4']
        # With two quotas, a rule that matches them fails.
        lines += ['quota{zone="b"} 5'] * self.server.is_ambiguous
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(("\n".join(lines) + "\n").encode())

    def log_message(self, *arguments):
        pass


class Live(engine.Case):
    def start(self):
        self.target = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Target))
        self.target.scrapes, self.target.is_ambiguous = 0, False
        threading.Thread(target=self.target.serve_forever, daemon=True).start()
        self.addCleanup(self.target.shutdown)

        now = int(time.time())
        self.earlier = [(now - 900 + 15 * i, i * i % 50) for i in range(60)]
        engine.backfill(self.folder, [({"__name__": "earlier_total", "kind": "a"}, self.earlier)])
        engine.export(self.folder / "out", RULES, "--observed-increments")
        # The panes' group would take up to a minute to start, and any shorter interval will do.
        panes = engine.groups_in(self.folder / "out/rules/asap-panes.yml")
        engine.write_yaml(self.folder / "panes.yml", {"groups": [{**panes[0], "interval": "1s"}]})
        self.server = self.enterContext(engine.prometheus(self.folder, {
            "rule_files": ["out/rules/live.yml", "panes.yml"],
            "scrape_configs": [{"job_name": "ours", "scrape_interval": "500ms", "static_configs": [
                {"targets": [f"127.0.0.1:{self.target.server_port}"]}]}]}))
        return panes[0]["rules"][0]["record"]

    def times_of(self, name):
        """When its rule wrote anything."""
        found = self.server.ask("query", query=f"{name}[10m]")["result"]
        return sorted({when for series in found for when, _ in series["values"]})

    def test_rules_give_what_the_originals_would(self):
        panes = self.start()
        engine.wait_for("results", lambda: len(self.times_of("share:twice")) >= 4, 60)
        exported = engine.rules_in(self.folder / "out/rules/live.yml")
        for rule in engine.groups_in(RULES)[0]["rules"]:
            self.assertNotIn(rule, exported)
            for when in self.times_of(rule["record"])[-3:]:
                self.assertSameValues(self.server.values(rule["record"], when),
                                      self.server.values(rule["expr"], when), rule["record"])
            self.assertGreaterEqual(len(self.times_of(rule["record"])), 3)

        when = self.times_of(panes)[0]
        end = when // 60 * 60 - 60
        self.assertEqual(self.server.values(f'{panes}{{kind="a"}}', when),
                         {'{kind="a"}': increments.observed(self.earlier, end - 60, end)})

        # Once the shared rule fails, its readers must fail, as they would have.
        self.target.is_ambiguous = True
        engine.wait_for("the second quota", lambda: self.times_of('quota{zone="b"}'), 30)
        failing = self.times_of('quota{zone="b"}')[0] + 2
        engine.wait_for("more evaluations",
                        lambda: self.times_of("job:jobs:rate")[-1] > failing + 2, 30)
        self.assertLess(self.times_of("share:twice")[-1], failing)
        errors = {rule["name"]: rule.get("lastError", "")
                  for group in self.server.ask("rules")["groups"] for rule in group["rules"]}
        self.assertIn("the recording failed", errors["share:twice"])
