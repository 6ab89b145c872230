"""A test case with a Prometheus, live series in it, and a small workload to serve."""

import answers
import engine
import fleet
import servers

RULES = ["sum by (code) (rate(requests_total[6h]))",
         'sum(increase(requests_total{code="500"}[3h])) / sum(increase(requests_total[3h]))',
         "max by (zone) (avg_over_time(queue_depth[6h]))"]
GRAPH = "sum by (job) (rate(requests_total[5m]))"


def write_workload(path, rules, graphs=(), span="3h", step="1m", every="30s"):
    return engine.write_yaml(path, {"version": 1, "queries": [
        *({"promql": text, "every": every} for text in rules),
        *({"promql": text, "every": every, "range": {"span": span, "step": step}}
          for text in graphs)]})


class Case(engine.Case):
    def setUp(self):
        super().setUp()
        self.prometheus = self.enterContext(servers.Prometheus(self.folder))
        self.fleet = fleet.Fleet(self.prometheus)
        self.workload = write_workload(self.folder / "workload.yaml", RULES, [GRAPH])
        self.state = self.folder / "state"

    def serve(self, upstream, *arguments, **options):
        """Starts the server, and waits until its plan answers."""
        self.asap = servers.Asap(upstream, self.workload, "--state", self.state, "--lateness=5s",
                                 *arguments, **options)
        self.enterContext(self.asap)
        self.tally = answers.Tally(self.asap, self.prometheus)

    def requests(self):
        newest, rng = self.fleet.newest, self.fleet.rng
        return [*((rule, times) for rule in RULES for times in answers.instants(rng, newest)),
                *((GRAPH, times) for times in answers.ranges(rng, newest, 3 * fleet.HOUR, 60_000))]

    def tick(self):
        self.fleet.tick()
        answers.let_reads_expire()

    def compare_all(self):
        """Returns whether each query had an answer from the plan."""
        planned = {query for query, times in self.requests()
                   if self.tally.compare(query, **times).source != "upstream"}
        self.assertEqual(self.tally.wrong, [], self.asap.log)
        return planned == {*RULES, GRAPH}

    def wait_for_the_plan(self):
        """Every answer on the way must be right too."""
        self.asap.wait_for("answers from the plan", self.compare_all)
