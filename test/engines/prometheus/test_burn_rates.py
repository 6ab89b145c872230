"""What panes save on the API server's burn-rate rules, and that they count right."""

import re

import burn_rates
import engine
import increments


def burn_rate(series, verbs, length, when):
    end = increments.window_end(when, length)

    def count(name, code=""):
        return sum(increments.observed(samples, end - length, end) for labels, samples in series
                   if labels["__name__"].endswith(name) and labels["verb"] in verbs
                   and labels.get("code", "").startswith(code))

    return (count("_count") - count("_bucket") + count("_total", "5")) / count("_total")


@engine.needs_corpus
class BurnRates(engine.Case):
    def test_panes_read_twenty_times_fewer_samples(self):
        series = burn_rates.make_series(servers=3)
        runs = burn_rates.deploy(self.folder, series, ["as written", "panes"])
        server = self.enterContext(engine.prometheus(self.folder))
        _, written = burn_rates.count_samples(server, runs["as written"])
        _, exported = burn_rates.count_samples(server, runs["panes"])
        print(f"{written / exported:.1f} times fewer ", end="", flush=True)
        self.assertGreaterEqual(written / exported, 20)

        checked = 0
        for rule, when in runs["panes"]:
            name = rule.get("record", "")
            if window := re.fullmatch(r"apiserver_request:burnrate(\d+[hd])", name):
                verbs = ["GET", "LIST"] if rule["labels"]["verb"] == "read" else ["POST"]
                length = burn_rates.milliseconds(window[1]) // 1000
                self.assertSameValues(server.values(rule["expr"], when),
                                      {'{cluster="a"}': burn_rate(series, verbs, length, when)},
                                      name)
                checked += 1
        self.assertEqual(checked, 10)
