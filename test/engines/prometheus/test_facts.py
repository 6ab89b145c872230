"""asap facts against a real Prometheus."""

import engine
import yaml

NOW = 1_700_000_000
SCRAPES = range(NOW - 885, NOW + 1, 15)


class Facts(engine.Case):
    def test_a_total_an_hourly_metric_and_an_absent_one(self):
        # The total's labels match all of its parts, whose history is over 16 MiB.
        total = ({"__name__": "bytes_total", "job": "disk"}, [(t, 16000 * t) for t in SCRAPES])
        parts = [({**total[0], "part": str(part)}, [(t, t) for t in SCRAPES])
                 for part in range(16000)]
        hourly = ({"__name__": "backup_size"}, [(NOW - 3600 * hours, 7) for hours in [3, 2, 1]])
        engine.backfill(self.folder, [total, hourly, *parts])
        with engine.prometheus(self.folder) as server:
            facts = engine.run(engine.ASAP, "facts", "--prometheus", f"http://{server.address}",
                               "--at", str(NOW), "--source=bytes_total", "--source=backup_size",
                               "--source=absent")
        self.assertEqual(yaml.safe_load(facts)["sources"], {
            "absent": {"series": 0},
            "backup_size": {"series": 1, "interval": "1h"},
            "bytes_total": {"series": 16001, "interval": "15s", "type": "counter",
                            "distinct": {"job": 1, "part": 16001}}})
