"""Runs asap export, promtool, and a Prometheus on loopback."""

import contextlib
import json
import os
import re
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[3]
ASAP = ROOT / "build/bin/asap"
INPUTS = Path(__file__).resolve().parent / "Inputs"
CORPUS = ROOT.parent / "shared/corpus/promql"
# How every generated metric's name ends.
GENERATED = re.compile(r"_[0-9a-f]{8}$")
STRING = r'"(?:[^"\\]|\\.)*"'

needs_corpus = unittest.skipUnless(CORPUS.is_dir(), "../shared/corpus is absent")


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assertSameValues(self, found, expected, message=None):
        self.assertEqual(sorted(found), sorted(expected), message)
        for key, value in expected.items():
            if repr(value) != repr(found[key]):
                self.assertAlmostEqual(found[key], value, delta=1e-9 * abs(value),
                                       msg=f"{key} {message}")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command[:3]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def export(folder, *arguments):
    """Returns the report, on one line."""
    return " ".join(run(ASAP, "export", "--target", "prometheus", "-o", folder, *arguments).split())


def documents(path):
    return [document for document in yaml.safe_load_all(Path(path).read_bytes()) if document]


def groups_in(path):
    return [group for document in documents(path)
            for group in document.get("spec", document)["groups"]]


def rules_in(path):
    return [rule for group in groups_in(path) for rule in group["rules"]]


def recordings_in(path):
    return [rule for rule in rules_in(path) if "record" in rule]


def is_generated(rule):
    return bool(GENERATED.search(rule.get("record", "")))


def write_yaml(path, content):
    path.write_text(yaml.safe_dump(content))
    return path


def evaluate(folder, rule_files, series, queries, *, every, interval):
    """The result of each (expression, seconds) while promtool runs the rule files.

    promtool shows a result only when it differs from what a test expects, so each test
    expects a series that cannot be there.
    """
    never = [{"labels": "never", "value": 0}]
    test = write_yaml(folder / "evaluate.yml", {
        "rule_files": [str(path) for path in rule_files],
        "evaluation_interval": f"{every}s",
        "tests": [{
            "interval": f"{interval}s",
            "input_series": [{"series": name, "values": values}
                             for name, values in series.items()],
            "promql_expr_test": [{"expr": expr, "eval_time": f"{seconds}s", "exp_samples": never}
                                 for expr, seconds in queries]}]})
    done = subprocess.run(["promtool", "test", "rules", test], capture_output=True, text=True)
    shown = re.findall(r"^ *got: (.*)$", done.stdout + done.stderr, re.MULTILINE)
    if len(shown) != len(queries):
        raise AssertionError(done.stdout + done.stderr)
    sample = rf'(\{{(?:[^"}}]|{STRING})*\}}) ([^,]+)'
    return [{labels: float(value) for labels, value in re.findall(sample, line)} for line in shown]


def selector(labels):
    pairs = [f"{name}={json.dumps(value, ensure_ascii=False)}"
             for name, value in sorted(labels.items()) if name != "__name__"]
    return labels.get("__name__", "") + "{" + ",".join(pairs) + "}"


def backfill(folder, series):
    """Stores a list of (labels, [(seconds, value)...]) for a server that starts later."""
    with open(folder / "samples.om", "w") as file:
        for labels, samples in series:
            name = selector(labels).removesuffix("{}")
            file.writelines(f"{name} {value} {when}\n" for when, value in samples)
        file.write("# EOF\n")
    run("promtool", "tsdb", "create-blocks-from", "--quiet", "--max-block-duration=1000h",
        "openmetrics", folder / "samples.om", folder / "data")


class QueryError(Exception):
    pass


class Server:
    def __init__(self, pid, address):
        self.pid, self.address = pid, address
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, path, **parameters):
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        try:
            with self.opener.open(url, timeout=120) as response:
                return json.load(response)["data"]
        except urllib.error.HTTPError as error:
            raise QueryError(error.read().decode()) from error

    def record(self, rules, start, end):
        """What `rules` would write each minute, as `backfill` takes it."""
        return [({**found["metric"], "__name__": rule["record"]}, found["values"])
                for rule in rules
                for found in self.ask("query_range", query=rule["expr"], start=start, end=end,
                                      step=60)["result"]]

    def values(self, expr, when):
        """By their labels, without the name."""
        return {selector({**element["metric"], "__name__": ""}): float(element["value"][1])
                for element in self.ask("query", query=expr, time=when)["result"]}

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait_for(what, is_done, seconds):
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {seconds} s for {what}")
        time.sleep(0.1)


@contextlib.contextmanager
def prometheus(folder, configuration=None):
    """With no configuration it scrapes nothing."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with open(folder / "log", "w") as log:
        process = subprocess.Popen([
            "prometheus", f"--web.listen-address={address}",
            f"--config.file={write_yaml(folder / 'prometheus.yml', configuration or {})}",
            f"--storage.tsdb.path={folder / 'data'}", "--storage.tsdb.retention.time=100y",
        ], stdout=log, stderr=log)
    server = Server(process.pid, address)

    def is_ready():
        if process.poll() is not None:
            raise AssertionError((folder / "log").read_text())
        with contextlib.suppress(urllib.error.URLError, QueryError):
            return server.ask("query", query="1")

    try:
        wait_for("Prometheus to start", is_ready, 60)
        yield server
    finally:
        process.terminate()
        process.wait()
