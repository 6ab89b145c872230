"""A VictoriaMetrics of our own, on loopback."""

import collections
import contextlib
import http.client
import json
import socket
import subprocess
import time
import urllib.parse

import remote_write


class Server:
    def __init__(self, port):
        self.port = port
        self.written = collections.Counter()

    def request(self, path, body=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 30)) as link:
            link.request("POST" if body else "GET", path, body)
            return link.getresponse().read()

    def ask(self, endpoint, **parameters):
        query = urllib.parse.urlencode({"nocache": 1, **parameters})
        return json.loads(self.request(f"/api/v1/{endpoint}?{query}"))

    def load(self, series):
        """Takes the same series each time, and adds the samples that are new."""
        for index, (labels, samples) in enumerate(series):
            if new := samples[self.written[index]:]:
                self.request("/api/v1/write", remote_write.encode([(labels, new)]))
                self.written[index] = len(samples)

        def holds_all():
            self.request("/internal/force_flush")
            lines = self.request("/api/v1/export?start=1&match[]=%7Bjob!%3D%22%22%7D").splitlines()
            stored = sum(line.split(b'"timestamps"')[1].count(b",") + 1 for line in lines)
            return stored == self.written.total()

        wait_until(holds_all, "VictoriaMetrics did not store every sample")


def wait_until(condition, complaint):
    deadline = time.monotonic() + 40
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError):
            if condition():
                return
        time.sleep(0.2)
    raise SystemExit(complaint)


@contextlib.contextmanager
def running(program, folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = [f"-httpListenAddr=127.0.0.1:{port}", f"-storageDataPath={folder}/storage",
             "-retentionPeriod=100y", "-search.disableCache", "-loggerLevel=ERROR"]
    with subprocess.Popen([program, *flags]) as process:
        try:
            server = Server(port)
            wait_until(lambda: server.request("/health") == b"OK", "VictoriaMetrics did not start")
            yield server
        finally:
            process.kill()
