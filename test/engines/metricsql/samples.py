"""Seeded series with resets, gaps, churn, stale markers and unlike scrape intervals."""

import math
import random

from remote_write import STALE

START = 1_700_000_400_000
END = START + 90 * 60_000


def scrape_times(rng, interval, first, last):
    """Some series are on the grid, so that samples lie on the edges of windows."""
    jitter = rng.choice([0, interval // 50])
    time = first + rng.choice([0, rng.randrange(interval)])
    while time <= last:
        yield time + rng.randint(0, jitter)
        if rng.random() < 12 * interval / (END - START) / 4:
            time += rng.choice([2, 3, 10, 30]) * 15_000
        time += interval


def counter(rng, times):
    value = rng.choice([0, 3, 50, 100_000])
    for time in times:
        chance = rng.random()
        if chance < 0.01:
            value = rng.randrange(5)
        elif chance < 0.02:
            value -= value // 20
        elif chance < 0.8:
            value += rng.randrange(2000) / 64
        yield time, value


def gauge(rng, times):
    for time in times:
        yield time, rng.randrange(-200_000, 800_000) / 10_000


def level(rng, times):
    value = 0
    for time in times:
        value = rng.randrange(4) if rng.random() < 0.3 else value
        yield time, value


def metric(rng, name, values):
    for index, interval in enumerate([1500, 3000, 7000, 15_000, 15_000, 30_000, 60_000, 200_000]):
        first = START + (rng.randrange(40, 75) * 60_000 if index in (2, 4) else 0)
        last = END - (rng.randrange(5, 30) * 60_000 if index in (1, 3, 6) else 0)
        samples = list(values(rng, scrape_times(rng, interval, min(first, last), last)))
        if index == 3:
            samples.append((samples[-1][0] + interval, STALE))
        labels = {"__name__": name, "job": "api" if index % 3 else "db", "pod": f"p{index}"}
        yield labels, samples


def histograms(rng):
    for job in "api", "db":
        times = list(scrape_times(rng, 15_000, START, END))
        totals = [0] * len(times)
        for bound in "0.1", "0.5", "1", "2.5", "+Inf":
            count = 0
            for index in range(len(times)):
                count += rng.choice([0, 0, 1, 7])
                totals[index] += count
            late = len(times) * 2 // 3 if (job, bound) == ("db", "1") else 0
            labels = {"__name__": "classic_bucket", "job": job, "le": bound}
            yield labels, list(zip(times, totals))[late:]
        for index in 0, 1, 2, 3, 5, 6, 8:
            span = f"{0.1 * 1.5 ** index:.3e}...{0.1 * 1.5 ** (index + 1):.3e}"
            chance, count, samples = rng.choice([0, 0.02, 0.5, 0.9]), 1, []
            for time in times[rng.choice([0, 0, len(times) * 2 // 3]):]:
                count += rng.randrange(9) if rng.random() < chance else 0
                samples.append((time, count))
            yield {"__name__": "ranged_bucket", "job": job, "vmrange": span}, samples


def infinities():
    cycle = [math.inf, 1, 2, -math.inf, 3, 4, 5]
    for index in range(3):
        times = range(START + 1000, END, 60_000)
        yield ({"__name__": "extreme", "job": "api", "pod": f"p{index}"},
               [(time, cycle[(n + 3 * index) % len(cycle)]) for n, time in enumerate(times)])


def generate(seed):
    """A list of labels, each with its (milliseconds, value) pairs."""
    rng = random.Random(seed)
    return [
        *metric(rng, "requests", counter),
        *metric(rng, "errors", counter),
        *metric(rng, "temp", gauge),
        *metric(rng, "temp.max", gauge),
        *metric(rng, "state", level),
        *histograms(rng),
        *infinities(),
    ]


def until(series, end):
    return [(labels, [s for s in samples if s[0] <= end]) for labels, samples in series]


def as_open_metrics(series):
    lines = []
    for labels, samples in series:
        others = "".join(f',{key}="{text}"' for key, text in labels.items() if key != "__name__")
        name = f'{{"{labels["__name__"]}"{others}}}'
        lines += [f"{name} {value} {time / 1000:.3f}\n" for time, value in samples]
    return "".join(lines) + "# EOF\n"
