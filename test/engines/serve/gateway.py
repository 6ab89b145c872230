"""A proxy in front of a Prometheus, which can have faults, tenants and a clock of its own."""

import http.server
import json
import threading
import urllib.parse

import servers


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        gateway = self.server
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        gateway.seen.append(self.headers)
        if refusal := gateway.admit(self.headers):
            return self.reply(*refusal)
        fault, target = gateway.fault, self.path
        if fault == "hang":
            gateway.released.wait(120)
        path, _, query = target.partition("?")
        form = urllib.parse.parse_qs(f"{query}&{body.decode()}")
        if gateway.clock_shift and path == "/api/v1/query" and "time" not in form:
            target = f"{path}?{query}&time={(servers.now() + gateway.clock_shift) / 1000}"
        reply = gateway.prometheus.request(
            target, body or None, {"Content-Type": "application/x-www-form-urlencoded"})
        # Small replies, such as the time, stay whole, so that the faults reach reads of samples.
        if reply.body.count(b'"metric"') < 2 or fault not in ["partial", "cut", "cut quietly"]:
            return self.reply(reply.status, reply.body)
        if fault == "partial":
            answer = reply.json
            del answer["data"]["result"][::2]
            return self.reply(200, json.dumps({**answer, "warnings": ["a store is down"]}).encode())
        half = reply.body[:len(reply.body) // 2]
        self.reply(200, half, len(reply.body if fault == "cut" else half))
        self.close_connection = True

    do_POST = do_GET

    def reply(self, status, body, length=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(body))
        self.end_headers()
        self.wfile.write(body)

    def finish(self):
        self.server.prometheus.disconnect()
        super().finish()

    def log_message(self, *arguments):
        pass


class Gateway(http.server.ThreadingHTTPServer):
    """`admit` takes a request's headers, and gives a status and a body if it stops here."""

    def __init__(self, prometheus, admit=lambda headers: None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.prometheus, self.admit, self.seen = prometheus, admit, []
        self.fault, self.clock_shift, self.released = None, 0, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05]).start()

    def __exit__(self, *error):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *arguments):
        """The server hangs up on a gateway that hangs."""
