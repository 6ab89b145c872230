"""Recordings from two servers, read through one view that adds their external labels."""

import json
import random

import engine
import increments
import test_dashboards

DASHBOARD = engine.INPUTS / "global.json"
END = 2 * 3600


def series_of(seed, pods):
    rng, series = random.Random(seed), []

    def add(name, pace, **labels):
        series.append(({"__name__": name, **labels},
                       [(when, 1000 + pace * when) for when in range(7, END, 15)]))

    for pod in range(pods):
        common = {"pod": str(pod), "zone": "abc"[pod % 3]}
        add("load", rng.random(), **common)
        for code in ["200", "500"]:
            add("requests_total", rng.random(), code=code, **common)
        for le, pace in [("1", rng.random()), ("10", 1 + rng.random()), ("+Inf", 2)]:
            add("wait_bucket", pace, le=le, **common)
    return series


SERVERS = {"east": series_of(1, pods=2), "west": series_of(2, pods=5)}


class GlobalView(engine.Case):
    def view(self, rules, first_of):
        """Each server evaluates `rules` on its own series, each minute from `first_of` it.

        A server that is not in `first_of` lacks the rules.
        """
        everything = []
        for cluster, series in SERVERS.items():
            folder = self.folder / cluster
            folder.mkdir()
            engine.backfill(folder, series)
            recorded = []
            if cluster in first_of:
                with engine.prometheus(folder) as server:
                    recorded = server.record(rules, first_of[cluster], END - 20)
            everything += [({**labels, "cluster": cluster}, samples)
                           for labels, samples in series + recorded]
        engine.backfill(self.folder, everything)
        return self.enterContext(engine.prometheus(self.folder))

    def test_panels_show_what_they_did(self):
        out = self.folder / "out"
        engine.export(out, DASHBOARD, "--rewrite-dashboards")
        saved = json.loads(DASHBOARD.read_text())
        pairs = test_dashboards.changes(
            saved, json.loads((out / "dashboards/global.json").read_text()))
        self.assertEqual([old for old, _ in pairs],
                         [target["expr"] for target in saved["panels"][0]["targets"]])
        when = END - 20
        view = self.view(engine.rules_in(out / "rules/asap-dashboards.yml"),
                         dict.fromkeys(SERVERS, when))
        for old, new in pairs:
            expected = view.values(test_dashboards.filled(old, "east"), when)
            self.assertTrue(expected, old)
            self.assertSameValues(view.values(test_dashboards.filled(new, "east"), when),
                                  expected, new)

    def test_a_panel_fails_while_a_server_lacks_the_rules(self):
        out = self.folder / "out"
        engine.export(out, DASHBOARD, "--rewrite-dashboards")
        pairs = test_dashboards.changes(json.loads(DASHBOARD.read_text()),
                                        json.loads((out / "dashboards/global.json").read_text()))
        first, last = END - 620, END - 20
        view = self.view(engine.rules_in(out / "rules/asap-dashboards.yml"), {"west": first})
        failures = 0
        for old, new in pairs:
            for cluster in SERVERS:
                old_text, new_text = (test_dashboards.filled(text, cluster) for text in (old, new))
                try:
                    self.assertSameValues(view.values(new_text, last), view.values(old_text, last))
                except engine.QueryError as error:
                    self.assertIn("a server lacks the new rules", str(error))
                    failures += 1
        # A panel that reads only the server with the rules still works.
        self.assertIn(failures, range(1, 2 * len(pairs)))
        west = next(test_dashboards.filled(new, "west") for old, new in pairs if "$" in old)
        graph = view.ask("query_range", query=west, start=first, end=last, step=60)
        self.assertTrue(graph["result"])
        with self.assertRaisesRegex(engine.QueryError, "or their backfill"):
            view.ask("query_range", query=west, start=first - 60, end=last, step=60)

    def test_a_server_with_no_panes_is_not_left_out(self):
        out, written = self.folder / "out", "sum(increase(requests_total[1h]))"
        engine.export(out, "--promql", written, "--every", "1m", "--observed-increments")
        warming, steady = (engine.documents(out / path)[0]["queries"][0]["promql"]
                           for path in ["queries.yml", "after-warm-up/queries.yml"])
        view = self.view(engine.recordings_in(out / "rules/asap-panes.yml"), {"east": 40})
        self.assertSameValues(view.values(warming, END), view.values(written, END))
        with self.assertRaisesRegex(engine.QueryError, "panes are missing"):
            view.values(steady, END)

    def test_a_query_needs_the_panes_of_every_server(self):
        out = self.folder / "out"
        engine.export(out, "--promql", 'sum(increase(requests_total{cluster=~"w.*"}[1h]))',
                      "--every", "1m", "--observed-increments")
        query = engine.documents(out / "after-warm-up/queries.yml")[0]["queries"][0]["promql"]
        view = self.view(engine.recordings_in(out / "rules/asap-panes.yml"),
                         {"east": 40, "west": 1840})
        end = increments.window_end(END, 3600)
        self.assertSameValues(view.values(query, END), {"{}": sum(
            increments.observed(samples, end - 3600, end) for labels, samples in SERVERS["west"]
            if labels["__name__"] == "requests_total")})
        with self.assertRaisesRegex(engine.QueryError, "panes are missing"):
            view.values(query, 4500)
