"""With no input, the server plans a dashboard from its traffic."""

import signal

import answers
import corpus
import engine
import fleet
import servers

CLUSTERS = ["etcd-a", "etcd-b", "etcd-unseen"]
SPAN = 3 * fleet.HOUR
# A panel of a few series is cheaper to forward, and one whose buckets need repair must be.
MOST = 0.5


class Learning(engine.Case):
    def browse(self, cluster):
        """Returns the share of the dashboard's panels that came from the plan."""
        end = self.newest // 30_000 * 30_000
        sources = [self.tally.compare(query.text.replace(f'"{corpus.CHOICE}"', f'"{cluster}"'),
                                      start=end - SPAN, end=end, step=30_000).source
                   for query in self.queries]
        self.assertEqual(self.tally.wrong, [], self.asap.log)
        return 1 - sources.count("upstream") / len(sources)

    def load(self, metrics):
        """Gives a Prometheus with a history of each cluster, which then takes no pushes."""
        def make(rng):
            series = {}
            for cluster in CLUSTERS:
                for one in corpus.series_for(self.queries, metrics, rng):
                    one.labels["job"] = cluster
                    series[engine.selector(one.labels)] = one
            return list(series.values())

        with servers.Prometheus(self.folder) as loading:
            self.newest = fleet.Fleet(loading, make, history=SPAN).newest
            loading.stop()
        return self.enterContext(servers.Prometheus(self.folder, takes_pushes=False))

    @engine.needs_corpus
    def test_a_dashboard_with_a_changing_variable(self):
        self.queries, metrics = corpus.read([engine.CORPUS / "dashboards/etcd.json"])
        prometheus, state = self.load(metrics), self.folder / "state"
        self.asap = servers.Asap(prometheus, "--state", state, "--replan-every=1h")
        self.enterContext(self.asap)
        self.tally = answers.Tally(self.asap, prometheus)
        for cluster in CLUSTERS[:2] * 2:
            self.assertEqual(self.browse(cluster), 0)

        self.asap.process.send_signal(signal.SIGHUP)
        self.asap.wait_for("one more plan", lambda: self.asap.log.count("planned for") == 2)
        self.asap.wait_for("answers from the plan", lambda: self.browse(CLUSTERS[0]) > MOST, 30)
        self.tally = answers.Tally(self.asap, prometheus)
        self.browse(CLUSTERS[2])
        self.tally.verify(self, least_share=MOST)
        self.assertGreater(len(self.tally.filled), 0.75 * len(self.tally.asked))

        self.assertEqual(self.asap.stop(), 0)
        report = engine.run(engine.ASAP, "plan", "--strict", "--target=serve",
                            state / "learned.yaml")
        # Two panels differ only in the value of `grpc_service`.
        self.assertIn(f"Planned {len(self.queries) - 1} of", report)
        self.asap.start()
        self.assertNotIn(" 0 of 0 queries", self.asap.log)
        self.asap.wait_for("answers from the plan", lambda: self.browse(CLUSTERS[2]) > MOST, 30)
