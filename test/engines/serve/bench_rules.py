"""The CPU of Prometheus running real rule files, and of both processes once they have moved."""

import os
import sys
import tempfile
import time
from pathlib import Path

import engine
import history
import measure
import servers
import takeover

SERIES = 1000
MINUTES = int(os.environ.get("MINUTES", 3))


def cpu_a_minute(*processes):
    before = [process.cpu_seconds() for process in processes]
    time.sleep(60 * MINUTES)
    return [(process.cpu_seconds() - start) / MINUTES for process, start in zip(processes, before)]


def compare(folder, name, rules, series_of, target):
    series = [labels for copy in range(SERIES // len(series_of(0))) for labels in series_of(copy)]
    counters = history.Counters(len(series), servers.now() - 3 * history.DAY - 3_600_000, series)
    with servers.Prometheus(folder) as prometheus:
        def push_ahead():
            counters.push_until(servers.now() + 9 * 60_000, prometheus)

        push_ahead()
        out, asap = takeover.export(prometheus, folder, [rules], "1m")
        with asap:
            # Each query's first answer is checked in the upstream.
            if asap.request("/recorded").status != 200:
                sys.exit(f"the scrape failed:\n{asap.log}")
            takeover.apply(prometheus, folder, out, "1m")
            push_ahead()
            served = cpu_a_minute(prometheus, asap)
            if takeover.values(prometheus, f"min_over_time(up[{MINUTES}m]) == 0"):
                sys.exit(f"a scrape failed:\n{asap.log}")
            takeover.load(prometheus, folder, [rules], "1m")
        push_ahead()
        written, = cpu_a_minute(prometheus)
    times = written / sum(served)
    measure.row(name, *map(measure.milliseconds, [written, sum(served), served[0]]),
                measure.figure(times), measure.at_least(times, target) if target else "")


def main():
    measure.header("Rules", "Prometheus's CPU a minute", "Both processes, once moved",
                   "Of that, Prometheus", "Times less", "Target")
    for name in os.environ.get("RULES", "Sloth kube-prometheus").split():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if name == "Sloth":
                compare(folder, name, engine.CORPUS / "rules/sloth-getting-started.yml",
                        takeover.sloth_series, 30)
            else:
                compare(folder, name, takeover.apiserver_rules(folder), takeover.apiserver_series,
                        None)


if __name__ == "__main__" and measure.has_corpus("rules in the server"):
    main()
