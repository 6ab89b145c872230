"""What `asap serve` saves, in its CPU and the upstream's together, on live engines."""

import concurrent.futures
import contextlib
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import answers
import history
import measure
import servers
import stack

COUNTERS = 1000
MINUTES = int(os.environ.get("MINUTES", 4))
CLIENTS = 32
# Prometheus takes samples up to ten minutes ahead. With those in place, no CPU goes to ingestion.
AHEAD = 9 * 60_000
SLICE = 0.05


def cpu_of(work, *processes):
    before = sum(process.cpu_seconds() for process in processes)
    work()
    return sum(process.cpu_seconds() for process in processes) - before


def bytes_written(server):
    return int(re.search(r"wchar: (\d+)", Path(f"/proc/{server.process.pid}/io").read_text())[1])


def background_cpu(prometheus, until):
    """Its CPU until then in two parts: around its replies, and idle, which it spends anyway."""
    slices, cpu, written = [], prometheus.cpu_seconds(), bytes_written(prometheus)
    while time.time() < until:
        time.sleep(SLICE)
        last_cpu, last_written = cpu, written
        cpu, written = prometheus.cpu_seconds(), bytes_written(prometheus)
        # Go's scheduler writes a few bytes to wake itself.
        slices.append((cpu - last_cpu, written - last_written > 100))
    busy = sum(seconds for index, (seconds, _) in enumerate(slices)
               if any(has_replied for _, has_replied in slices[max(index - 1, 0):index + 3]))
    return busy, sum(seconds for seconds, _ in slices) - busy


def ratios(now):
    return [(ratio, {"time": now}) for ratio in history.RATIOS]


def graph(now):
    end = now // 60_000 * 60_000
    return [(history.GRAPH, {"start": end - history.DAY, "end": end, "step": 60_000})]


def ask_all(server, requests):
    replies = [server.ask(query, **times) for query, times in requests]
    if failed := [reply.body for reply in replies if reply.status != 200]:
        sys.exit(f"a query failed: {failed[0]}")
    return replies


def measure_minutes(requests_at, asap, prometheus, victoria):
    """CPU a minute, with the requests sent each minute: ours, our upstream's, its idle CPU, and
    then each engine's least when it is asked alone."""
    for server in [asap, victoria]:
        ask_all(server, requests_at(servers.now()))
    background_cpu(prometheus, time.time() + 60)
    start, ours, upstream, idle, asked = time.time(), -asap.cpu_seconds(), 0, 0, []
    alone = {prometheus: [], victoria: []}
    for minute in range(MINUTES):
        # VictoriaMetrics closes a connection that has been idle for a minute.
        victoria.disconnect()
        requests = requests_at(servers.now())
        upstream += cpu_of(lambda: asked.append((requests, ask_all(asap, requests))), prometheus)
        alone[victoria].append(cpu_of(lambda: ask_all(victoria, requests), victoria))
        busy, rest = background_cpu(prometheus, start + 60 * (minute + 1))
        upstream, idle = upstream + busy, idle + rest
    ours += asap.cpu_seconds()
    for server in [asap, prometheus, victoria]:
        server.disconnect()

    for requests, replies in asked:
        right = []
        alone[prometheus].append(
            cpu_of(lambda: right.extend(ask_all(prometheus, requests)), prometheus))
        for (query, _), reply, expected in zip(requests, replies, right):
            if found := answers.difference(query, reply, expected):
                sys.exit(f"{query}: {found}")
    return ours / MINUTES, upstream / MINUTES, idle / MINUTES, *map(min, alone.values())


def compare_forwarding(asap, prometheus):
    """Turns alternate, so that other load on the machine weighs on both."""
    direct = forwarded = 0
    for _ in range(20):
        requests = ratios(servers.now())[:1] * 15
        direct += cpu_of(lambda: ask_all(prometheus, requests), prometheus)
        forwarded += cpu_of(lambda: ask_all(asap, requests), asap, prometheus)
    if ask_all(asap, requests[:1])[0].source != "upstream":
        sys.exit("the 5m rule was not forwarded")
    more = 100 * (forwarded / direct - 1)
    print()
    measure.header("A forwarded 5m rule", "Asked directly", "Through ASAP", "More", "Target")
    measure.row("CPU", measure.milliseconds(direct / 300), measure.milliseconds(forwarded / 300),
                f"{more:.1f}%", measure.at_most(more, 20, "%"))


def throughput(server, queries, each):
    def client(index):
        for turn in range(each):
            ask_all(server, [(queries[(index + turn) % len(queries)], {"time": servers.now()})])
        server.disconnect()

    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))
    return measure.figure(CLIENTS * each / (time.perf_counter() - start))


def main(folder, running):
    prometheus = running.enter_context(servers.Prometheus(folder))
    victoria = running.enter_context(servers.VictoriaMetrics(folder))
    counters = history.Counters(COUNTERS, servers.now() - 3 * history.DAY - 3_600_000)

    def serve(name, rules, graphs=()):
        counters.push_until(servers.now() + AHEAD, prometheus, victoria)
        victoria.request("/internal/force_flush")
        workload = stack.write_workload(folder / f"{name}.yaml", rules, graphs, "1d", every="1m")
        return servers.Asap(prometheus, workload, "--state", folder / name)

    measure.header("Each minute", "Against", "Its CPU", "Served", "Of that, upstream", "Times less",
                   "Target", "With the upstream's idle CPU", "Our memory", "Backfill CPU")
    for name, requests_at, workload, targets in [
            ("Seven burn-rate ratios", ratios, [history.RATIOS], [100, 25]),
            ("A day's graph", graph, [[], [history.GRAPH]], [20, 2])]:
        asap = serve(requests_at.__name__, *workload)
        before = prometheus.cpu_seconds()
        with asap:
            backfill = prometheus.cpu_seconds() - before + asap.cpu_seconds()
            ours, upstream, idle, *rivals = measure_minutes(requests_at, asap, prometheus, victoria)
            for rival, cpu, target in zip(["Prometheus 3", "VictoriaMetrics"], rivals, targets):
                times = cpu / (ours + upstream)
                measure.row(name, rival,
                            *map(measure.milliseconds, [cpu, ours + upstream, upstream]),
                            measure.figure(times), measure.at_least(times, target),
                            measure.figure((cpu + idle) / (ours + upstream + idle))
                            if cpu is rivals[0] else "",
                            measure.megabytes(asap.resident_bytes()), f"{backfill:.1f} s")

    with serve("short", history.RATIOS[:1]) as asap:
        compare_forwarding(asap, prometheus)
        print()
        measure.header(f"Queries a second, with {CLIENTS} clients", "Prometheus 3", "Through ASAP")
        measure.row("The forwarded 5m rule",
                    *(throughput(to, history.RATIOS[:1], 10) for to in [prometheus, asap]))
    with serve("ratios", history.RATIOS) as asap:
        ask_all(asap, ratios(servers.now()))
        measure.row("The seven ratios in turn", throughput(prometheus, history.RATIOS, 1),
                    throughput(asap, history.RATIOS, 70))


if __name__ == "__main__":
    if not servers.CURRENT:
        print("Skipped: Prometheus 3 and a current VictoriaMetrics cannot be had.")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack_of_servers:
        main(Path(scratch), stack_of_servers)
