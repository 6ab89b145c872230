"""Seeded series with a history, which go on in real time."""

import random
import unittest

import servers
from remote_write import STALE, Histogram

MINUTE, HOUR = 60_000, 3_600_000
INTERVAL = 15_000


class Series:
    """A counter, a gauge, a flag that is always 1, or a native histogram."""

    def __init__(self, rng, labels, kind, scale=1):
        self.rng, self.labels, self.kind, self.scale = rng, labels, kind, scale
        self.total, self.newest, self.is_live = rng.randrange(10**4) * scale, 0, True
        # Some are on the grid, so that samples lie on the edges of windows.
        self.phase = rng.choice([0, rng.randrange(INTERVAL)])

    def sample(self, stamp):
        self.newest = stamp
        if self.kind == "flag":
            return stamp, 1
        if self.kind == "gauge":
            return stamp, self.scale * round(self.rng.uniform(1, 100), 6)
        if self.rng.random() < 0.002:
            self.total = 0
        self.total += self.scale * self.rng.randrange(1, 1000)
        if self.kind == "histogram":
            return stamp, Histogram([int(self.total) // share + 1 for share in [7, 2, 3]])
        return stamp, self.total

    def between(self, start, end):
        first = max(start, self.newest + 1)
        first += (self.phase - first) % INTERVAL
        return self.labels, [self.sample(stamp) for stamp in range(first, end, INTERVAL)]

    def end(self, stamp):
        self.newest, self.is_live = stamp, False
        return stamp, STALE


def shop(rng):
    """The metrics that the tests' own queries read."""
    series = []
    for pod in range(24):
        where = {"job": ["api", "web"][pod % 2], "zone": "abc"[pod % 3], "pod": f"p{pod}"}
        series += [Series(rng, {"__name__": "requests_total", "code": code, **where}, "counter")
                   for code in ["200", "404", "500"]]
        series.append(Series(rng, {"__name__": "queue_depth", **where}, "gauge"))
        if pod < 8:
            series.append(Series(rng, {"__name__": "latency_seconds", **where}, "histogram"))
            series.append(Series(rng, {"__name__": "migrating_total", **where}, "counter"))
    return series


class Fleet:
    """Pushes series to a Prometheus. `lateness` is what the server is told to allow, in ms."""

    def __init__(self, prometheus, make=shop, history=7 * HOUR, lateness=5000):
        self.rng = random.Random(1)
        self.prometheus, self.lateness, self.series = prometheus, lateness, make(self.rng)
        self.newest, self.born = servers.now(), 0
        past = []
        for series in self.series:
            # One in twelve has ended a while ago, and may return.
            has_ended = self.rng.random() < 1 / 12
            end = self.newest - has_ended * self.rng.randrange(10 * MINUTE, 50 * MINUTE)
            labels, samples = series.between(self.newest - history, end)
            past.append((labels, samples + [series.end(end)] if has_ended else samples))
        prometheus.push(past)

    def tick(self):
        """Gives each live series a sample. A few reset, end, return, or appear with a past."""
        self.newest = stamp = max(servers.now(), self.newest + 1)
        batch = []
        for series in list(self.series):
            luck, samples = self.rng.random(), []
            if not series.is_live:
                if luck > 0.2:
                    continue
                series.is_live = True
                samples = series.between(0, stamp)[1]
            elif luck < 0.01:
                batch.append((series.labels, [series.end(stamp)]))
                continue
            elif luck < 0.04:
                series.total = 0
            elif luck < 0.05:
                batch.append(self.add_late_series(series, stamp))
            batch.append((series.labels, [*samples, series.sample(stamp)]))
        self.prometheus.push(batch)
        if servers.now() - stamp > self.lateness - 1000:
            raise unittest.SkipTest("the machine is too busy to push samples within --lateness")

    def add_late_series(self, sibling, stamp):
        self.born += 1
        series = Series(self.rng, {**sibling.labels, "replica": str(self.born)}, sibling.kind,
                        sibling.scale)
        self.series.append(series)
        labels, samples = series.between(stamp - self.rng.randrange(40 * MINUTE), stamp)
        return labels, [*samples, series.sample(stamp)]

    def migrate(self):
        """Half of a counter's series become native histograms."""
        for series in self.series[::2] + self.series[1::6]:
            if series.labels["__name__"] == "migrating_total":
                series.kind = "histogram"
