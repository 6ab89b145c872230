"""Runs a Prometheus, a VictoriaMetrics and `asap serve`, each on loopback."""

import contextlib
import http.client
import json
import os
import re
import socket
import subprocess
import threading
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

import engine
import remote_write

CURRENT = os.environ.get("CURRENT_ENGINES")
VERSION = os.environ.get("PROMETHEUS", "3" if CURRENT else "2")
# What a request can raise when its server goes away.
BROKEN = (OSError, http.client.HTTPException)


def program(name):
    """Of the Prometheus under test."""
    return f"{CURRENT}/{name}" if VERSION == "3" else name


def now():
    return time.time_ns() // 1_000_000


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def source(self):
        return self.headers["X-Asap-Source"]


class Server:
    """A process that speaks HTTP. As a context, it is started and in the end killed."""

    def __init__(self):
        self.port, self.process, self.lines = free_port(), None, []
        self.headers, self.links = {}, threading.local()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error):
        self.kill()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return "".join(self.lines)

    def launch(self, command, environment=None):
        self.lines = []
        self.process = subprocess.Popen(
            [str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, env={**os.environ, **(environment or {})})
        self.reader = threading.Thread(target=self.lines.extend, args=[self.process.stdout])
        self.reader.start()

    def wait_for(self, what, is_done, seconds=120):
        def check():
            if self.process.poll() is not None:
                raise AssertionError("the server has ended")
            with contextlib.suppress(*BROKEN):
                return is_done()

        try:
            engine.wait_for(what, check, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}:\n{self.log[-3000:]}") from None

    def wait_to_answer(self):
        self.wait_for("the server to start", lambda: self.request("/-/ready").status == 200)

    def finish(self):
        status = self.process.wait(60)
        self.reader.join()
        self.process.stdout.close()
        self.disconnect()
        return status

    def stop(self):
        self.process.terminate()
        return self.finish()

    def kill(self):
        if self.process:
            self.process.kill()
            self.finish()

    def disconnect(self):
        if link := vars(self.links).pop("link", None):
            link.close()

    def request(self, target, body=None, headers=None):
        """Each thread keeps a connection alive."""
        link = vars(self.links).setdefault(
            "link", http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))
        try:
            link.request("GET" if body is None else "POST", target, body,
                         self.headers if headers is None else headers)
            response = link.getresponse()
            return Reply(response.status, response.headers, response.read())
        except BROKEN:
            link.close()
            raise

    def ask(self, query, headers=None, **times):
        """`time`, or `start`, `end` and `step`, are in milliseconds."""
        form = {name: f"{ms}ms" if name == "step" else f"{ms // 1000}.{ms % 1000:03}"
                for name, ms in times.items()}
        return self.request(
            "/api/v1/query_range" if "step" in times else "/api/v1/query",
            urllib.parse.urlencode({"query": query, **form}).encode(),
            {**(self.headers if headers is None else headers),
             "Content-Type": "application/x-www-form-urlencoded"})

    def push(self, series):
        """Takes (labels, [(milliseconds, value)...]) pairs."""
        for start in range(0, len(series), 200):
            self.push_encoded(remote_write.encode(series[start:start + 200]))

    def push_encoded(self, body):
        reply = self.request("/api/v1/write", body, {"Content-Type": "application/x-protobuf",
                                                     "Content-Encoding": "snappy"})
        assert reply.status == 204, reply.body

    def cpu_seconds(self):
        """From Linux's clock for a process, which counts the threads that have ended too."""
        return time.clock_gettime(~self.process.pid << 3 | 2)


class Prometheus(Server):
    """Its head holds all that is pushed, so history may come in any order of series."""

    def __init__(self, folder, configuration=None, takes_pushes=True):
        super().__init__()
        self.command = [
            program("prometheus"), f"--web.listen-address=127.0.0.1:{self.port}",
            f"--config.file={engine.write_yaml(folder / 'prometheus.yml', configuration or {})}",
            f"--storage.tsdb.path={folder / 'data'}", "--storage.tsdb.retention.time=1y",
            "--storage.tsdb.min-block-duration=200h", "--enable-feature=native-histograms",
            "--web.read-timeout=1h", "--web.enable-admin-api",
            *["--web.enable-remote-write-receiver"] * takes_pushes]

    def start(self):
        self.launch(self.command)
        self.wait_to_answer()


class VictoriaMetrics(Server):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self):
        self.launch([f"{CURRENT}/victoria-metrics", f"-httpListenAddr=127.0.0.1:{self.port}",
                     f"-storageDataPath={self.folder}/victoria", "-loggerLevel=ERROR",
                     "-http.idleConnTimeout=1h", "-http.connTimeout=0"])
        self.wait_to_answer()


class Asap(Server):
    def __init__(self, upstream, *arguments, environment=None):
        super().__init__()
        self.arguments, self.environment = ["--upstream", upstream.url, *arguments], environment

    def begin(self):
        self.launch([engine.ASAP, "serve", f"--listen=127.0.0.1:{self.port}", *self.arguments],
                    self.environment)

    def start(self):
        self.begin()
        self.wait_to_answer()
        self.wait_for("state to fill", lambda: self.metric("asap_backfill_ratio") == 1, 600)

    def metric(self, name):
        text = self.request("/metrics").body.decode()
        return float(re.search(rf"^{re.escape(name)} (.*)", text, re.MULTILINE)[1])

    def resident_bytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024
