"""Days of a service's request counters, made quickly, for the demo and the benchmark."""

import itertools
import random
import struct

import remote_write

CODES = [200, 201, 204, 301, 304, 400, 404, 429, 500, 503]
INTERVAL, DAY = 15_000, 86_400_000
WINDOWS = ["5m", "30m", "1h", "2h", "6h", "1d", "3d"]
RATIOS = [f'sum(rate(checkout_requests_total{{code=~"5..|429"}}[{window}]))'
          f" / sum(rate(checkout_requests_total[{window}]))" for window in WINDOWS]
GRAPH = "sum by (code) (rate(checkout_requests_total[5m]))"


class Counters:
    """Each is sampled every 15 s, and resets about once in two days."""

    def __init__(self, count, start, labels=None):
        self.labels = labels or [
            {"__name__": "checkout_requests_total", "code": str(CODES[index % len(CODES)]),
             "job": "checkout", "pod": f"p{index // len(CODES)}"} for index in range(count)]
        self.rng, self.start = random.Random(1), start // INTERVAL * INTERVAL
        self.totals = [self.rng.randrange(10**6) for _ in range(count)]

    def push_until(self, end, *stores):
        while (count := min(960, (end - self.start) // INTERVAL)) > 0:
            body = self.encode(count)
            for store in stores:
                store.push_encoded(body)

    def encode(self, count):
        """As `remote_write.encode`, with no Python for each sample."""
        stamps = range(self.start, self.start + count * INTERVAL, INTERVAL)
        self.start += count * INTERVAL
        blanks = [b"".join(remote_write.sample(stamp + 1000 * phase + 500, 0) for stamp in stamps)
                  for phase in range(15)]
        paces = [self.rng.choices(range(2 * mean + 1), k=count) for mean in range(1, 100)]
        series = []
        for index, total in enumerate(self.totals):
            code = CODES[index % len(CODES)]
            rises = self.rng.choice(paces[:3] if code >= 429 else paces)
            reset = self.rng.randrange(2 * DAY // INTERVAL)
            values = [*itertools.accumulate(rises[:reset], initial=total)][1:]
            values += itertools.accumulate(rises[reset:])
            self.totals[index] = values[-1]
            samples, packed = bytearray(blanks[index % 15]), struct.pack(f"<{count}d", *values)
            for byte in range(8):
                samples[3 + byte::len(samples) // count] = packed[byte::8]
            series.append((self.labels[index], samples))
        return remote_write.pack(series)
