"""server.py FAULT COMMAND...: runs the command against a stand-in for Prometheus on loopback.

`HOST` and `PORT` in the command become its own. It writes each request to standard error, and
answers just the forms of query that `asap facts` sends. FAULT is `none`, or a key of `FAULTS`.
"""

import base64
import http.server
import json
import re
import subprocess
import sys
import threading
import urllib.parse

NOW = 1700000000.5


def series(name, interval, value, **labels):
    # Scrapes are a few milliseconds late at times.
    samples = [[round(NOW - 900 + i * interval + i % 3 / 1000, 3), str(value(i))]
               for i in range(900 // interval)]
    return {"metric": {"__name__": name, **labels}, "values": samples}


SERIES = [
    *(series("http_requests_total", 15, lambda i: i * pod, code=code, pod=f"p{pod}", job="api")
      for code in ["200", "500"] for pod in range(1, 6)),
    series("http_requests_total", 15, lambda i: 99 * i, pod='"odd" & +1%\n', job="api"),
    *(series("latency_bucket", 30, lambda i: 0, le=le) for le in ["1", "+Inf"]),
    series("disk_used", 60, lambda i: i),
    *(series("queue.depth", 5, lambda i: i % 4, without="x", **{"service.name": name})
      for name in "ab"),
]
# These are found only by name: a total beside its parts, and a metric of an hourly job.
UNLISTED = [
    series("bytes", 15, lambda i: 16000 * i, job="disk"),
    *({**SERIES[0], "metric": {"__name__": "bytes", "job": "disk", "part": str(part)}}
      for part in range(16000)),
    *({"metric": {"__name__": "backup_size", "db": db},
       "values": [[NOW - 3600 * hours, "7"] for hours in [3, 2, 1]]} for db in "ab"),
]
TYPES = {"http_requests_total": "counter", "latency": "histogram", "disk_used": "gauge"}
QUOTED = r'"(?:[^"\\]|\\.)*"'


def label_of(text):
    return json.loads(text) if text[0] == '"' else text


def select(selector):
    matchers = [(label_of(name), json.loads(value))
                for name, value in re.findall(rf"(\w+|{QUOTED})=({QUOTED})", selector)]
    reach = 86400 if "[1d]" in selector else 300
    return [one for one in SERIES + UNLISTED if one["values"][-1][0] > NOW - reach
            and all(one["metric"].get(name, "") == value for name, value in matchers)]


def evaluate(query):
    def count(things):
        return [{"metric": {}, "value": [NOW, str(len(things))]}] if things else []

    if query == "vector(1)":
        return count([1])
    # Prometheus 2.42 reads no label that is spelled as this keyword.
    if match := re.fullmatch(rf"count\(count by \((?!without\))(\w+|{QUOTED})\) \((.*)\)\)", query):
        return count({one["metric"].get(label_of(match[1])) for one in select(match[2])})
    if match := re.fullmatch(r"count\((.*)\)", query):
        return count(select(match[1]))
    if match := re.fullmatch(r"topk\((\d+), (.*)\)", query):
        ranked = sorted(select(match[2]), key=lambda one: -float(one["values"][-1][1]))
        return [{"metric": one["metric"], "value": one["values"][-1]}
                for one in ranked[:int(match[1])]]
    return select(re.fullmatch(r"\{.*\}\[(15m|1d)\]", query)[0])


def data_at(endpoint, parameters):
    if endpoint == "query":
        return {"result": evaluate(parameters["query"])}
    if endpoint == "metadata":
        name = parameters["metric"]
        return {name: [{"type": TYPES[name]}]} if name in TYPES else {}
    if endpoint == "labels":
        found = select(parameters["match[]"] + "[1d]")
        return sorted({name for one in found for name in one["metric"]})
    return sorted({one["metric"]["__name__"] for one in SERIES})


def success(data, **more):
    return 200, json.dumps({"status": "success", "data": data, **more})


def needs_password(endpoint, headers):
    wanted = "Basic " + base64.b64encode(b"ann:p@ss").decode()
    if headers["Authorization"] != wanted or headers["X-Scope-OrgID"] != "team":
        return 401, "Unauthorized"


def at(where, answer):
    return lambda endpoint, headers: answer() if endpoint == where else None


FAULTS = {
    "none": at(None, None),
    "password": needs_password,
    "no-metadata": at("metadata", lambda: (404, "page not found")),
    "no-data": at("metadata", lambda: (200, '{"status": "success"}')),
    "null-data": at("metadata", lambda: success(None)),
    "list-data": at("metadata", lambda: success([])),
    "null-result": at("query", lambda: success({"result": None})),
    "node-down": at("query", lambda: success({"result": []}, isPartial=True)),
    "whole": at("labels", lambda: success(["job"], isPartial=False)),
    "many": at("label/__name__/values", lambda: success([f"m{i}" for i in range(501)])),
    "wide": at("labels", lambda: success([f"l{i:02}" for i in range(40)])),
    "partial": at("labels", lambda: success(["job"], warnings=["a store is down"])),
    "timeout": at("labels", lambda: (503, '{"status": "error", "error": "query timed out"}')),
    "page": at("query", lambda: (200, "<html>Grafana</html>")),
    "shape": at("query", lambda: success({"result": [{"metric": {}, "value": [1]}]})),
    "huge": at("query", lambda: (200, " " * (17 << 20))),
    "deep": at("query", lambda: (200, "[" * (1 << 20))),
    "redirect": at("query", lambda: (302, "")),
}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        parameters = dict(urllib.parse.parse_qsl(url.query))
        print("GET", url.path, *(f"{k}={v}" for k, v in parameters.items()), file=sys.stderr)
        endpoint = url.path.partition("/api/v1/")[2]
        status, body = (FAULTS[sys.argv[1]](endpoint, self.headers)
                        or success(data_at(endpoint, parameters)))
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        if status == 302:
            self.send_header("Location", "/login")
        self.end_headers()
        try:
            self.wfile.write(body.encode())
        except ConnectionError:
            pass  # The client gives up on a huge answer.

    def log_message(self, *arguments):
        pass


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call([word.replace("HOST", "127.0.0.1:PORT")
                          .replace("PORT", str(server.server_port)) for word in sys.argv[2:]]))
