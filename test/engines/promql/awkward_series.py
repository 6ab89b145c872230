"""Seeded series whose samples lie on the edges of windows, or a millisecond beside them."""

import json
import math

from remote_write import STALE, Histogram

START, LENGTH = 1_700_000_400_000, 3_000_000


def times(rng):
    """It may start late, and pause for as long as the lookback or for longer."""
    interval = rng.choice([10_000, 15_000, 30_000, 60_000])
    beside = rng.choice([[0], [0], [-1, 0, 1], [7_000]])
    time = rng.choice([0, 0, rng.randrange(40) * 60_000])
    while time <= LENGTH:
        yield START + time + rng.choice(beside)
        time += interval * (rng.random() > 0.03 or rng.choice([2, 3, 330_000 // interval, 30]))


def counter(rng):
    """It often restarts from near 0, where releases extrapolate differently."""
    total = rng.choice([0, 3, 500])
    while True:
        yield total
        total = rng.randrange(12) if rng.random() < 0.04 else total + rng.randrange(9)


def gauge(rng):
    while True:
        yield round(rng.uniform(-20, 80), 6)


def odd_gauge(rng):
    while True:
        yield rng.choice([math.nan, math.inf, -math.inf, *range(25)])


def histogram(rng, bounds=()):
    counts, negative, zero, total = [0] * 6, [0] * 2, 0, 0
    schema = rng.choice([0, 1, 3])
    while True:
        if rng.random() < 0.03:
            counts, negative, zero, total = [0] * 6, [0] * 2, 0, 0
            schema = rng.choice([0, 1, 3])
        counts = [count + rng.randrange(4) for count in counts]
        negative = [count + 1 for count in negative]
        zero += rng.randrange(2)
        total += rng.uniform(0, 30)
        yield (Histogram(counts, schema=-53, offset=0, total=total, bounds=bounds) if bounds else
               Histogram(counts, schema=schema, offset=-1, total=total, zero=zero,
                         threshold=0.001, negative=negative))


def migrating(rng):
    """Stretches of floats and of histograms."""
    kinds = [counter(rng), histogram(rng)]
    while True:
        values = rng.choice(kinds)
        yield from (next(values) for _ in range(rng.randrange(1, 25)))


def generate(rng):
    """A list of (labels, [(milliseconds, value)...])."""
    series = []

    def add(name, values, stamps, **labels):
        samples = [(time, STALE if rng.random() < 0.01 else value)
                   for time, value in zip(stamps, values)]
        series.append(({"__name__": name, **labels}, samples))

    for job, zone in [("api", "a"), ("api", "b"), ("web", "a"), ("web", "b\nc"), ("db", "c")]:
        for name, values in [("hits_total", counter(rng)), ("level", gauge(rng)),
                             ("odd", odd_gauge(rng)), ("native", histogram(rng)),
                             ("custom", histogram(rng, [0.1, 0.25, 1, 2.5, 10])),
                             ("migrating", migrating(rng))]:
            add(name, values, times(rng), job=job, zone=zone)
        stamps = list(times(rng))
        for rank, bound in enumerate(["0.1", "1", "2.5", "+Inf"], 1):
            add("wait_bucket", (i * rank**2 + i // 3 for i in range(len(stamps))), stamps,
                job=job, zone=zone, le=bound)
    return series


def spell(value):
    if not isinstance(value, Histogram):
        return str(value)

    def spaced(numbers):
        return "[" + " ".join(map(str, numbers)) + "]"

    return ("{{" f"schema:{value.schema} count:{value.count} sum:{value.total} "
            f"offset:{value.offset} buckets:{spaced(value.counts)} "
            + (f"custom_values:{spaced(value.bounds)}" if value.bounds else
               f"z_bucket:{value.zero} z_bucket_w:{value.threshold} n_offset:{value.offset} "
               f"n_buckets:{spaced(value.negative)}") + "}}")


def as_text(series):
    lines = []
    for labels, samples in series:
        name = "{" + ",".join(f"{key}={json.dumps(text)}" for key, text in labels.items()) + "}"
        lines += [f"{name} {spell(value)} {time / 1000}\n" for time, value in samples]
    return "".join(lines)
