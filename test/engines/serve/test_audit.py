"""The audit finds history that has changed behind the server's back."""

import urllib.parse

import answers
import engine
import stack


class Audit(stack.Case):
    def check_finds(self, change):
        self.serve(self.prometheus, "--audit-share=100")
        self.wait_for_the_plan()
        self.assertEqual(self.asap.metric("asap_audit_mismatches_total"), 0)
        before = self.prometheus.ask(stack.RULES[0], time=self.fleet.newest)
        change()
        after = self.prometheus.ask(stack.RULES[0], time=self.fleet.newest)
        self.assertIsNotNone(answers.difference(stack.RULES[0], before, after))

        def is_found():
            self.asap.ask(stack.RULES[0], time=self.fleet.newest)
            return self.asap.metric("asap_audit_mismatches_total") > 0

        self.asap.wait_for("the audit to find it", is_found)
        self.wait_for_the_plan()
        self.assertIn("warning:", self.asap.log)

    def test_a_deleted_series(self):
        form = urllib.parse.urlencode({"match[]": 'requests_total{pod="p3",code="404"}'})
        self.check_finds(lambda: self.prometheus.request(
            f"/api/v1/admin/tsdb/delete_series?{form}", b""))

    def test_a_backfilled_block(self):
        def backfill():
            # At its start Prometheus drops from its log what is older than its newest block, so
            # the head becomes a block first.
            made = self.prometheus.request("/api/v1/admin/tsdb/snapshot", b"").json["data"]["name"]
            self.prometheus.kill()
            for block in (self.folder / "data/snapshots" / made).iterdir():
                block.rename(self.folder / "data" / block.name)
            start = self.fleet.newest // 1000 - 4 * 3600
            engine.backfill(self.folder, [(
                {"__name__": "requests_total", "code": "500", "job": "api", "pod": "imported"},
                [(start + second, 10 * second) for second in range(0, 1200, 15)])])
            self.prometheus.start()

        self.check_finds(backfill)
