"""The API server's burn-rate rules in a real Prometheus, over three days of samples.

Prometheus itself computes what the exported rules would have recorded, as range queries,
and is given the results back. As a script, this prints what each form of the rules costs.
"""

import itertools
import random
import re
import tempfile
from pathlib import Path

import engine

RULES = engine.CORPUS / "rules/kube-prometheus-control-plane.yaml"
GROUP = "kube-apiserver-burnrate.rules"
INTERVAL, HISTORY, END = 15, 3 * 86400 + 1800, 1_700_000_000
# The groups run at different phases, as they do in a server.
PANES_AT, RULES_AT = END - 143, END - 100
DURATION = "apiserver_request_sli_duration_seconds"
UNITS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


def counter(rng, start, end, pace):
    """With a few resets and bursts, one of each in the last hour."""
    times = range(start + rng.randrange(INTERVAL), end, INTERVAL)
    rises = rng.choices(range(pace + 1), k=len(times))
    places = [rng.randrange(len(times)), rng.randrange(len(times)), len(times) - 100]
    for place in places:
        rises[place - rng.randrange(3)] += 1000 * pace
    values = [*itertools.accumulate(rises, initial=10**7)][1:]
    for place in sorted(places):
        values[place:] = itertools.accumulate(rises[place:])
    return [*zip(times, values)]


def make_series(servers):
    """The last server is replaced twice."""
    rng, start, series = random.Random(1), END - HISTORY, []
    lives = [(start, END)] * (servers - 1)
    lives += [(start, END - 90_000), (END - 89_000, END - 2500), (END - 2400, END)]
    for instance, life in enumerate(lives):
        for verb, scope, le in [("GET", "resource", "1"), ("LIST", "namespace", "5"),
                                ("LIST", "cluster", "30"), ("POST", "resource", "1")]:
            common = {"job": "apiserver", "cluster": "a", "instance": str(instance),
                      "verb": verb, "scope": scope}
            for name, labels, pace in [("apiserver_request_total", {"code": "200"}, 40),
                                       ("apiserver_request_total", {"code": "500"}, 1),
                                       (f"{DURATION}_count", {}, 41),
                                       (f"{DURATION}_bucket", {"le": le}, 38)]:
                series.append(({"__name__": name, **common, **labels}, counter(rng, *life, pace)))
    return series


def milliseconds(text):
    return sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(ms|\w)", text))


def outer_subqueries(expr):
    """The body, range, step and offset of each that is in no other."""
    masked = re.sub(engine.STRING + "|#.*", lambda found: "_" * len(found[0]), expr)
    limit = len(expr)
    for found in reversed([*re.finditer(r"\[(\w+):(\w+)\](?: offset (\w+))?", masked)]):
        if found.start() > limit:
            continue
        depth, limit = 0, found.start()
        while depth or limit == found.start():
            limit -= 1
            depth += {")": 1, "(": -1}.get(masked[limit], 0)
        limit = re.search(r"\w*$", masked[:limit]).start()
        yield expr[limit:found.start()], *map(milliseconds, found.groups(""))


def samples_read(server, expr, start, end, step=1000):
    """Prometheus's own count, and that plus what subqueries read, which it leaves out."""
    stats = server.ask("query_range", query=expr, start=start / 1000, end=end / 1000,
                       step=step / 1000, stats="all")["stats"]
    reported = total = stats["samples"]["totalQueryableSamples"]
    for body, length, inner, offset in outer_subqueries(expr):
        first = -((length + offset - start) // inner) * inner
        total += samples_read(server, body, first, end - offset, inner)[1]
    return reported, total


def record(folder, rules, end, span):
    """Stores what `rules` would have recorded each minute, each after those that it reads."""
    while rules:
        names = [rule["record"] for rule in rules]
        ready = [rule for rule in rules if not any(name in rule["expr"] for name in names)]
        rules = [rule for rule in rules if rule not in ready]
        with engine.prometheus(folder) as server:
            series = server.record(ready, end - span // 60 * 60, end)
        engine.backfill(folder, series)


def burn_rate_rules(path):
    return next(group for group in engine.groups_in(path) if group["name"] == GROUP)["rules"]


def deploy(folder, series, forms):
    """Returns the rules that each of `forms` runs in a minute, with their times."""
    engine.backfill(folder, series)
    engine.export(folder / "exact", RULES)
    engine.export(folder / "panes", RULES, "--observed-increments")
    paths = {"as written": RULES, "exact": folder / "exact/rules" / RULES.name,
             "panes, warming up": folder / "panes/rules" / RULES.name,
             "panes": folder / "panes/after-warm-up/rules" / RULES.name}

    # The file's other groups have panes too.
    text, panes = str(burn_rate_rules(paths["panes"])), []
    for rule in reversed(engine.recordings_in(folder / "panes/rules/asap-panes.yml")):
        if rule["record"] in text:
            panes.insert(0, rule)
            text += rule["expr"]
    record(folder, panes, PANES_AT, HISTORY - 600)
    panes += [rule for rule in engine.rules_in(folder / "panes/after-warm-up/rules/asap-panes.yml")
              if "alert" in rule and rule["labels"]["panes"] in text]

    runs = {}
    for index, form in enumerate(forms):
        # At different times, since two forms may record the same name.
        rules, when = burn_rate_rules(paths[form]), RULES_AT - index
        record(folder, [*filter(engine.is_generated, rules)], when, 0)
        runs[form] = [(rule, when) for rule in rules]
        runs[form] += [(rule, PANES_AT) for rule in panes if "panes" in form]
    return runs


def count_samples(server, run):
    counts = [samples_read(server, rule["expr"], when * 1000, when * 1000) for rule, when in run]
    return [sum(column) for column in zip(*counts)]


def cpu_seconds(server, run):
    start = server.cpu_seconds()
    for repeats in itertools.count(1):
        for rule, when in run:
            server.ask("query", query=rule["expr"], time=when)
        if server.cpu_seconds() - start > 2:
            return (server.cpu_seconds() - start) / repeats


def main():
    if not RULES.exists():
        return print("Skipped: ../shared/corpus is absent.")
    series = make_series(servers=16)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runs = deploy(folder, series, ["as written", "exact", "panes, warming up", "panes"])
        with engine.prometheus(folder) as server:
            version = server.ask("status/buildinfo")["version"]
            costs = {form: [*count_samples(server, run), cpu_seconds(server, run)]
                     for form, run in runs.items()}
    print(f"{GROUP} in Prometheus {version}: {len(series)} series, a sample every "
          f"{INTERVAL} s.\nOne refresh, with a minute's upkeep.\n")
    print("| Rules | Samples reported | With subqueries' reads | CPU | Times fewer | "
          "Times less CPU |\n| --- | ---: | ---: | ---: | ---: | ---: |")
    _, all_samples, all_cpu = costs["as written"]
    for form, (reported, samples, cpu) in costs.items():
        print(f"| {form} | {reported:,} | {samples:,} | {cpu * 1000:.0f} ms | "
              f"{all_samples / samples:.2f} | {all_cpu / cpu:.2f} |")


if __name__ == "__main__":
    main()
