"""A Prometheus with generated history, ASAP before it, and the same queries sent to both."""

import sys
import tempfile
import time
from pathlib import Path

import answers
import history
import measure
import servers
import stack

COUNTERS = 500


def timed(server, query, times):
    start = time.perf_counter()
    reply = server.ask(query, **times)
    return reply, time.perf_counter() - start


def brief(reply):
    points = [point for _, series in answers.points_of(reply.json["data"]) for point in series]
    return f"{float(points[0][1]):.9f}" if len(points) == 1 else f"{len(points):,} points"


def requests():
    now = servers.now()
    end = now // 60_000 * 60_000
    return [*((f"error ratio, {window}", ratio, {"time": now})
              for window, ratio in zip(history.WINDOWS, history.RATIOS)),
            ("a day's graph", history.GRAPH,
             {"start": end - history.DAY, "end": end, "step": 60_000})]


def compare(prometheus, asap):
    # Each query's first answer is checked against the upstream, and a graph's steps are kept.
    for _, query, times in requests():
        asap.ask(query, **times)
    line = "{:<18}{:>15}{:>10}{:>17}{:>10}   {}".format
    print("\n" + line("", "Prometheus", "", "ASAP", "", "answered by"))
    totals = [0, 0]
    for name, query, times in requests():
        theirs, their_time = timed(prometheus, query, times)
        ours, our_time = timed(asap, query, times)
        if found := answers.difference(query, ours, theirs):
            sys.exit(f"{query}: {found}")
        print(line(name, brief(theirs), measure.milliseconds(their_time), brief(ours),
                   measure.milliseconds(our_time), ours.source))
        totals = [totals[0] + their_time, totals[1] + our_time]
    print(f"\nThe same answers, in {measure.milliseconds(totals[1])} "
          f"in place of {measure.milliseconds(totals[0])}.")


def main(folder):
    print(f"Starting a Prometheus with three days of {COUNTERS} counters...", flush=True)
    with servers.Prometheus(folder) as prometheus:
        counters = history.Counters(COUNTERS, servers.now() - 3 * history.DAY - 3_600_000)
        counters.push_until(servers.now(), prometheus)
        workload = stack.write_workload(folder / "workload.yaml", history.RATIOS,
                                        [history.GRAPH], "1d")
        print(f"Starting asap serve {workload.name} --upstream {prometheus.url}...", flush=True)
        with servers.Asap(prometheus, workload) as asap:
            compare(prometheus, asap)
            if sys.stdin.isatty():
                print(f"The status page is at {asap.url}/, and Grafana can use that URL too.\n"
                      "Ctrl-C stops both servers.")
                while True:
                    counters.push_until(servers.now(), prometheus)
                    time.sleep(5)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
    except KeyboardInterrupt:
        print()
