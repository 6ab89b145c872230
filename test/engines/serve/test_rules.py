"""Rules that the server has taken over, against the same rules in Prometheus."""

import json
from datetime import datetime

import engine
import servers
import takeover
from fleet import HOUR, MINUTE

EVERY = 2
SHOP = {"groups": [{"name": "shop", "rules": [
    {"record": "job:orders:rate1d", "expr": "sum by (job) (rate(orders_total[1d]))",
     "labels": {"note": 'a "quote", a \\ and a\nline'}},
    {"record": "orders:rate6h", "expr": "rate(orders_total[6h])", "labels": {"zone": ""}},
    {"record": "orders:rate1d", "expr": "sum(job:orders:rate1d)"},
    {"alert": "Refunds", "expr": "sum by (job) (increase(refunds_total[1d])) > 100",
     "labels": {"team": "{{ $labels.job }}"}}]}]}


def steady(labels, pace, now):
    """It has one burst, 20 minutes ago. So each window has its own rate, at any time."""
    return labels, [(stamp, pace * (stamp // MINUTE - now // MINUTE + 5000)
                     + 7 * pace**2 * (stamp > now - 20 * MINUTE))
                    for stamp in range(now - 73 * HOUR, now + 9 * MINUTE, MINUTE)]


class Rules(engine.Case):
    def setUp(self):
        super().setUp()
        self.prometheus = self.enterContext(servers.Prometheus(self.folder))

    def prepare(self, series, *files):
        now = servers.now()
        self.prometheus.push([steady(labels, pace, now) for pace, labels in enumerate(series, 1)])
        self.out, self.asap = takeover.export(self.prometheus, self.folder, files, f"{EVERY}s")
        self.enterContext(self.asap)

    def apply(self):
        takeover.apply(self.prometheus, self.folder, self.out, f"{EVERY}s")

    def differences(self, rules):
        """Between what is stored under the rules' names and what their expressions give."""
        expected, now = {}, servers.now()
        for rule in rules:
            for found in self.prometheus.ask(rule["expr"], time=now).json["data"]["result"]:
                labels = {**found["metric"], **rule.get("labels", {}), "__name__": rule["record"]}
                expected[engine.selector({name: text for name, text in labels.items() if text})] = (
                    float(found["value"][1]))
        stored = {}
        for name in {rule["record"] for rule in rules}:
            stored |= takeover.values(self.prometheus, name, time=now)
        self.compared = len(expected)
        return [key for key in stored | expected
                if not abs(stored.get(key, 1e99) - expected.get(key, -1e99))
                <= 1e-9 * abs(expected.get(key, 0))]

    def check_recordings(self, rules):
        self.prometheus.wait_for("the rules' own series", lambda: not self.differences(rules), 60)

    def alerts(self):
        return {alert["labels"]["alertname"]: alert
                for alert in self.prometheus.request("/api/v1/alerts").json["data"]["alerts"]
                if alert["state"] == "firing"}

    def test_series_and_alerts_are_the_rules_own_until_the_server_stops(self):
        refunds = {"__name__": "refunds_total", "job": "shop"}
        self.prometheus.push([(refunds, [(stamp, 0) for stamp in range(
            servers.now() - HOUR, servers.now() - MINUTE, MINUTE)])])
        self.prepare([{"__name__": "orders_total", "zone": "a", **where} for where in [
            {"job": "shop", "instance": "a:80"}, {"job": "shop"}, {"pod": "p"}]],
            engine.write_yaml(self.folder / "shop.yml", SHOP))
        # The alert as written runs beside its replacement, at the same times.
        left = engine.documents(self.out / "rules/shop.yml")[0]
        self.assertEqual([rule.get("record") for rule in left["groups"][0]["rules"]],
                         ["orders:rate1d", None])
        left["groups"][0]["rules"].append({**SHOP["groups"][0]["rules"][-1], "alert": "Written"})
        engine.write_yaml(self.out / "rules/shop.yml", left)
        self.apply()
        self.check_recordings(engine.recordings_in(self.folder / "shop.yml"))
        self.assertEqual((self.compared, self.alerts()), (6, {}))

        self.prometheus.push([(refunds, [(servers.now() + 2000, 500)])])
        self.prometheus.wait_for("both alerts", lambda: len(self.alerts()) == 2)
        ours, written = self.alerts()["Refunds"], self.alerts()["Written"]
        self.assertEqual(ours["labels"], {"alertname": "Refunds", "job": "shop", "team": "shop"})
        lag = (datetime.fromisoformat(ours["activeAt"])
               - datetime.fromisoformat(written["activeAt"])).total_seconds()
        # A scrape that is still under way at the next evaluation costs one more interval.
        self.assertLessEqual(lag, EVERY * (1 if self.scraped_in_time(written) else 3) + 0.01)

        self.asap.stop()
        self.prometheus.wait_for("our alert", lambda: "AsapServerDown" in self.alerts())
        self.assertEqual(takeover.values(self.prometheus, "job:orders:rate1d"), {})
        self.assertIn("Refunds", self.alerts())

    def scraped_in_time(self, written):
        """Whether the condition was stored well before the evaluation after `written`'s first."""
        def samples(query):
            result = self.prometheus.ask(query + "[1m]").json["data"]["result"]
            return {stamp: float(value) for stamp, value in result[0]["values"]}

        first = min(samples('{__name__=~"alert:Refunds:.*"}'))
        due = datetime.fromisoformat(written["activeAt"]).timestamp() + EVERY
        self.assertLess(first, due + EVERY)
        return first + samples("scrape_duration_seconds")[first] < due - 0.25

    def test_a_scrape_that_lacks_one_rule_gives_nothing(self):
        self.prepare([{"__name__": "orders_total", "zone": zone} for zone in "ab"],
                     engine.write_yaml(self.folder / "shop.yml", SHOP))
        reply = self.asap.request("/recorded?group=asap%3Ashop")
        self.assertEqual(reply.status, 503)
        self.assertRegex(reply.body.decode(), r"^the rule 'orders:rate6h' .* same labels\n$")
        self.assertEqual(self.asap.request("/recorded?group=other").status, 404)
        self.assertEqual(self.asap.request("/recorded", headers={"X-Scope-OrgID": "b"}).status, 401)
        self.prometheus.stop()
        self.asap.wait_for("the upstream's failure", lambda: b"job:orders:rate1d' of"
                           in self.asap.request("/recorded").body)

    @engine.needs_corpus
    def test_sloth_and_the_api_server(self):
        files = [engine.CORPUS / "rules/sloth-getting-started.yml",
                 takeover.apiserver_rules(self.folder, interval=f"{EVERY}s")]
        self.prepare(takeover.sloth_series(0) + takeover.apiserver_series(0), *files)
        self.apply()
        # These read only raw series, so their values do not depend on when they began to run.
        rules = [rule for path in files for rule in engine.recordings_in(path)
                 if "burnrate" in rule["record"] or "ratio_rate" in rule["record"]
                 and "_over_time" not in rule["expr"]]
        moved = json.dumps(engine.recordings_in(self.out / "server-rules.yml"))
        self.assertEqual([rule["record"] for rule in rules if rule["record"] not in moved], [])
        self.check_recordings(rules)
        self.assertGreaterEqual(self.compared, 21)
