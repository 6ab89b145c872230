"""Real clients, other tenants, and a browser."""

import base64
import json
import re
import unittest

import browser
import engine
import gateway
import servers
import stack

EMPTY = b'{"status":"success","data":{"resultType":"vector","result":[]}}'
FROM_PLAN = 'asap_request_duration_seconds_count{source="plan"}'
LOOK = """<script>
const all = (selector, node = document) => [...node.querySelectorAll(selector)];
const texts = (selector, node) => all(selector, node).map(found => found.textContent);
document.body.appendChild(document.createElement("output")).append(JSON.stringify({
  headline: texts("h1")[0],
  headings: texts("h2"),
  queries: all(".served tr:has(td)").map(row => texts("code, b, b + small", row)),
  backfill: texts(".feeds td:nth-child(3)"),
  reasons: texts(".reasons td:first-child"),
  images: all("img").length,
  loaded: performance.getEntriesByType("resource").length,
  scrolls_sideways: document.body.scrollWidth > innerWidth,
}));
</script>"""


class Vmalert(servers.Server):
    def __init__(self, source, sink, rules):
        super().__init__()
        self.command = [f"{servers.CURRENT}/vmalert", f"-httpListenAddr=127.0.0.1:{self.port}",
                        f"-datasource.url={source.url}", f"-remoteWrite.url={sink.url}",
                        "-remoteWrite.flushInterval=200ms", "-rule.evalDelay=0s", f"-rule={rules}"]

    def start(self):
        self.launch(self.command)


class Clients(stack.Case):
    def test_promtool(self):
        self.serve(self.prometheus)
        self.wait_for_the_plan()
        end = self.fleet.newest / 1000
        before = self.asap.metric(FROM_PLAN)
        for kind, *arguments in [
                ["instant", f"--time={end}", stack.RULES[1]],
                ["range", f"--start={end - 600}", f"--end={end}", "--step=1m", stack.GRAPH],
                ["labels", "zone"], ["series", '--match=queue_depth{pod="p1"}']]:
            ours, theirs = (
                re.sub(r"\d+\.\d+(?= @)", lambda number: f"{float(number[0]):.8g}",
                       engine.run(servers.program("promtool"), "query", kind, to.url, *arguments))
                for to in [self.asap, self.prometheus])
            self.assertEqual(ours, theirs)
            self.assertTrue(ours.strip())
        self.assertEqual(self.asap.metric(FROM_PLAN), before + 2)

    @unittest.skipUnless(servers.CURRENT, "vmalert cannot be had")
    def test_vmalert(self):
        self.workload = engine.write_yaml(self.folder / "rules.yml", {"groups": [{
            "name": "shop", "interval": "1s",
            "rules": [{"record": "ratio", "expr": stack.RULES[1]}]}]})
        self.serve(self.prometheus)
        self.enterContext(Vmalert(self.asap, self.prometheus, self.workload))

        def recorded():
            found = self.prometheus.ask("ratio[5m]").json["data"]["result"]
            return found[0]["values"] if found else []

        self.asap.wait_for("vmalert to record", lambda: len(recorded()) >= 3)
        for when, value in recorded():
            right = self.prometheus.ask(stack.RULES[1], time=round(when * 1000)).json["data"]
            self.assertAlmostEqual(float(value), float(right["result"][0]["value"][1]), places=9)
        self.assertGreaterEqual(self.asap.metric(FROM_PLAN), 2)

    def test_other_tenants_and_credentials(self):
        password = "open-sesame"
        token = base64.b64encode(f"ann:{password}".encode()).decode()
        ours = {"Authorization": f"Basic {token}", "X-Scope-OrgID": "north-team"}

        def admit(headers):
            if headers["Authorization"] not in [ours["Authorization"], "Bearer bob"]:
                return 401, b"Unauthorized"
            if any(headers[name] != value for name, value in ours.items()) or headers["X-User"]:
                return 200, EMPTY

        proxy = self.enterContext(gateway.Gateway(self.prometheus, admit))
        proxy.url = proxy.url.replace("//", f"//ann:{password}@")
        self.serve(proxy, "--header=X-Scope-OrgID: north-team")
        self.asap.headers = ours
        self.wait_for_the_plan()
        for headers, status in [
                ({}, 401), ({"X-Scope-OrgID": "north-team"}, 401),
                ({**ours, "Authorization": "Basic YW5uOm5v"}, 401),
                ({**ours, "Authorization": "Bearer bob"}, 200),
                ({"Authorization": ours["Authorization"]}, 200),
                ({**ours, "X-Scope-OrgID": "south-team"}, 200), ({**ours, "X-User": "eve"}, 200)]:
            for query, times in self.requests():
                reply = self.asap.ask(query, headers, **times)
                self.assertEqual((reply.status, reply.source), (status, "upstream"), headers)
                self.assertEqual(reply.body, EMPTY if status == 200 else b"Unauthorized")
            if "X-User" not in headers:
                self.assertEqual(self.asap.request("/", headers=headers).status, 401)

        shown = [self.asap.request("/").body, self.asap.request("/metrics").body]
        self.assertEqual(self.asap.stop(), 0)
        shown += [self.asap.log.encode(),
                  *(path.read_bytes() for path in self.state.rglob("*") if path.is_file())]
        for secret in [password, token, "north-team"]:
            self.assertFalse([text[:80] for text in shown if secret.encode() in text], secret)

        # What was saved for one tenant is not another's.
        self.asap.arguments[-1] = "--header=X-Scope-OrgID: south-team"
        self.asap.headers = {**ours, "X-Scope-OrgID": "south-team"}
        self.asap.begin()
        self.asap.wait_to_answer()
        self.assertEqual(self.asap.ask(stack.RULES[0], time=self.fleet.newest).body, EMPTY)

    def test_the_status_page_in_chromium(self):
        hostile = 'sum(rate(requests_total{pod!="</code><img src=x>"}[6h]))'
        stack.write_workload(self.workload, [*stack.RULES, hostile, "sum(queue_depth)"],
                             [stack.GRAPH])
        self.serve(self.prometheus)
        self.wait_for_the_plan()
        self.compare_all()
        self.asap.ask("vector(1)")
        seen = json.loads(browser.observe(self.asap.request("/").body, LOOK))
        self.assertRegex(seen["headline"], r"^Measured: [\d.,]+ times (less|more) work")
        self.assertEqual([heading.split(":")[0] for heading in seen["headings"]], [
            "Time taken", "Memory", "Queries", "Followed samples", "Audit",
            "Why requests were forwarded"])
        served = {text: source for text, source, why in seen["queries"] if why}
        self.assertEqual([served[text] for text in [stack.RULES[0], hostile, "sum(queue_depth)"]],
                         ["plan", "plan", "upstream"])
        self.assertEqual(set(seen["backfill"]), {"100%"})
        self.assertIn("unplanned", seen["reasons"])
        self.assertEqual((seen["images"], seen["loaded"], seen["scrolls_sideways"]), (0, 0, False))
