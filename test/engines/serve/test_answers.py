"""Every answer equals the upstream's, while samples arrive."""

import http.server
import random
import threading
import time

import answers
import corpus
import engine
import fleet
import random_queries
import servers
import stack


class Pushed(engine.Case):
    def test_random_queries(self):
        rng = random.Random(1)
        rules, graphs = ([random_queries.query(rng) for _ in range(count)] for count in [90, 30])
        prometheus = self.enterContext(servers.Prometheus(self.folder))
        live = fleet.Fleet(prometheus)
        workload = stack.write_workload(self.folder / "random.yaml", rules, graphs, span="40m")
        asap = self.enterContext(servers.Asap(prometheus, workload, "--lateness=5s"))
        tally = answers.Tally(asap, prometheus)
        for turn in range(6):
            if turn == 3:
                live.migrate()
            live.tick()
            answers.let_reads_expire()
            for query in rules:
                for times in rng.sample([{}, *answers.instants(rng, live.newest)], 2):
                    tally.compare(query, **times)
            for query in graphs:
                for times in answers.ranges(rng, live.newest, 40 * fleet.MINUTE, fleet.MINUTE):
                    tally.compare(query, **times)
        tally.verify(self, least_share=0.5)
        self.assertGreater(len(tally.filled), 0.9 * len(tally.asked))
        self.assertEqual(asap.metric("asap_audit_mismatches_total"), 0, asap.log)

    def test_a_remark_on_buckets_that_begins_later(self):
        prometheus = self.enterContext(servers.Prometheus(self.folder))
        start = servers.now()
        buckets = [{"__name__": "size_bucket", "pod": str(pod), "le": le}
                   for pod in range(20) for le in ["1", "+Inf"]]
        history = [(start - 15_000 * age, 2000 - age) for age in range(1500, 0, -1)]
        prometheus.push([(labels, history) for labels in buckets])
        query = "histogram_quantile(0.9, sum by (le) (rate(size_bucket[6h])))"
        workload = stack.write_workload(self.folder / "buckets.yaml", [query])
        asap = self.enterContext(servers.Asap(prometheus, workload, "--lateness=10m"))
        tally = answers.Tally(asap, prometheus)
        self.assertEqual(tally.compare(query, time=start).source, "plan")
        prometheus.push([(buckets[0], [(start, 10**6)])])
        answers.let_reads_expire()
        self.assertEqual(tally.compare(query, time=start).headers["X-Asap-Reason"], "warnings")
        self.assertEqual(tally.wrong, [])

    @engine.needs_corpus
    def test_the_corpus(self):
        queries, metrics = corpus.read()
        prometheus = self.enterContext(servers.Prometheus(self.folder))
        live = fleet.Fleet(prometheus, lambda rng: corpus.series_for(queries, metrics, rng),
                           history=75 * fleet.MINUTE, lateness=fleet.MINUTE)
        asap = self.enterContext(servers.Asap(prometheus, *corpus.FILES))
        tally = answers.Tally(asap, prometheus)
        for turn in range(3):
            # The first turn reads the history's end, where even a short window has samples.
            if turn > 0:
                live.tick()
                answers.let_reads_expire()
            for query in queries:
                choices = (answers.ranges(live.rng, live.newest, query.span, query.step)
                           if query.step else answers.instants(live.rng, live.newest))
                tally.compare(query.text, **choices[turn % len(choices)])
        tally.verify(self, least_share=0.1)
        self.assertGreater(len(tally.filled), 0.75 * len(tally.asked))
        self.assertEqual(asap.metric("asap_audit_mismatches_total"), 0, asap.log)


class Exporter(http.server.BaseHTTPRequestHandler):
    """Each series resets now and then, and is missing for a while, which makes it stale."""

    def do_GET(self):
        second = int(time.time())
        body = "".join(
            f'requests_total{{code="{code}",pod="p{pod}"}} {(second + pod) % 11 * code}\n'
            for pod in range(30) for code in [200, 500] if (second + pod) % 7 > 1)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


class Scraped(engine.Case):
    """With no pushes, the steps that the upstream computes are kept too."""

    def test_graphs(self):
        exporter = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Exporter))
        threading.Thread(target=exporter.serve_forever, args=[0.05]).start()
        self.addCleanup(exporter.shutdown)
        start = int(time.time()) - 3600
        engine.backfill(self.folder, [
            ({"__name__": "requests_total", "code": "200", "pod": f"old{pod}"},
             [(start + second, second * pod) for second in range(0, 3590, 10)])
            for pod in range(60)])
        prometheus = self.enterContext(servers.Prometheus(self.folder, {"scrape_configs": [{
            "job_name": "shop", "scrape_interval": "500ms",
            "static_configs": [{"targets": [f"127.0.0.1:{exporter.server_port}"]}]}]},
            takes_pushes=False))

        def newest():
            found = prometheus.ask("timestamp(up)").json["data"]["result"]
            return found and round(float(found[0]["value"][1]) * 1000)

        prometheus.wait_for("a scrape", newest)
        graphs = ["sum by (code) (requests_total)", "sum by (code) (rate(requests_total[1m]))",
                  "count(requests_total) / sum(increase(requests_total[30m]))"]
        workload = stack.write_workload(self.folder / "graphs.yaml", [], graphs, "10m", "1s")
        asap = self.enterContext(servers.Asap(prometheus, workload, "--lateness=5s"))
        tally, rng = answers.Tally(asap, prometheus), random.Random(1)
        for _ in range(8):
            end = newest()
            answers.let_reads_expire()
            for query in graphs:
                for times in answers.ranges(rng, end, 10 * fleet.MINUTE, 1000):
                    tally.compare(query, **times)
        tally.verify(self, least_share=0.3)
