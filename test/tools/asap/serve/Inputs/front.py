"""`asap serve` in front of a mock that is no Prometheus, so that all is forwarded."""

import gzip
import http.client
import http.server
import os
import re
import socket
import ssl
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

LARGE = bytes(range(256)) * 20_000
PACKED = gzip.compress(b'{"status":"success"}')


class Handler(http.server.BaseHTTPRequestHandler):
    """A request's X-Do header says how to reply."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        is_ours = self.headers["User-Agent"] == "asap"
        (self.server.own if is_ours else self.server.forwarded).append(
            (self.requestline, self.headers, self.body, self.client_address))
        match "own" if is_ours else self.headers["X-Do"]:
            case "own":
                self.server.has_own.set()
                self.reply(503, b"starting")
            case "redirect":
                self.reply(302, b"", Location=f"http://127.0.0.1:{self.server.server_port}/moved")
            case "large":
                self.reply(200, LARGE)
            case "cut early" | "cut late" as what:
                self.send_response(200)
                self.send_header("Transfer-Encoding", "chunked")
                self.end_headers()
                piece = LARGE if what == "cut late" else b"{"
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
                if what == "cut late":
                    self.server.released.wait(60)
                self.close_connection = True
            case "wait":
                self.server.waiting.release()
                self.server.released.wait(60)
                self.reply(200, b"late")
            case "wait for the end":
                self.server.waiting.release()
                self.rfile.read(1)
                self.server.released.set()
            case _:
                self.reply(422, PACKED, **{"Content-Encoding": "gzip", "X-Note": "a%20b+c",
                                           "X-Asap-Source": "plan"})

    do_POST = do_HEAD = do_PUT = do_DELETE = do_GET

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))

    def log_message(self, *arguments):
        pass


class Mock(http.server.ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.own, self.forwarded, self.waiting = [], [], threading.Semaphore(0)
        self.has_own, self.released = threading.Event(), threading.Event()
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, *arguments):
        """Some tests hang up on it."""


class Case(unittest.TestCase):
    def serve(self, *flags, mock=None, prefix=""):
        self.mock = mock or Mock()
        self.addCleanup(self.mock.released.set)
        self.process = self.enterContext(subprocess.Popen(
            ["asap", "serve", "--promql=up", "--listen=127.0.0.1:0",
             f"--upstream={self.mock.url}{prefix}", *flags], stderr=subprocess.PIPE, text=True,
            # A proxy would be the mock too, which would see the whole URL.
            env={**os.environ, "http_proxy": self.mock.url, "no_proxy": ""}))
        self.addCleanup(self.process.kill)
        self.port = next(int(found[1]) for line in self.process.stderr
                         if (found := re.search(r"listening on http://127.0.0.1:(\d+)", line)))

    def send(self, target="/api/v1/labels", method="GET", body=None, **headers):
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self.addCleanup(link.close)
        link.request(method, target, body,
                     {name.replace("_", "-"): value for name, value in headers.items()})
        return link

    def ask(self, *arguments, **headers):
        response = self.send(*arguments, **headers).getresponse()
        response.body = response.read()
        return response


class Forwarding(Case):
    def test_no_byte_changes(self):
        self.serve(prefix="/prom/")
        target, form = "/api/v1/query?query=a%2Bb+c&x=%7b%&match[]=1", b"stats=all&\x00\xff"
        reply = self.ask(target, "POST", form, X_Note="1%2 +", X_Empty="", Accept_Encoding="gzip")
        line, headers, body, address = self.mock.forwarded[0]
        self.assertEqual((line, body), (f"POST /prom{target} HTTP/1.1", form))
        self.assertEqual(dict(headers), {
            "Host": self.mock.url[7:], "X-Note": "1%2 +", "X-Empty": "", "Accept-Encoding": "gzip",
            "Content-Length": "12"})
        self.assertEqual((reply.status, reply.body), (422, PACKED))
        self.assertEqual([reply.headers.get_all(name) for name in
                          ["Content-Encoding", "X-Note", "X-Asap-Source", "X-Asap-Reason"]],
                         [["gzip"], ["a%20b+c"], ["upstream"], ["header"]])

        for target, reason in [("/api/v1/query?query=up", "starting"), ("/api/v1/rules", "path"),
                               ("/api/v1/query?query=up&stats=1", "parameters")]:
            self.assertEqual(self.ask(target).headers["X-Asap-Reason"], reason)
            self.assertEqual(self.mock.forwarded[-1][0], f"GET /prom{target} HTTP/1.1")
        self.assertEqual(self.mock.forwarded[-1][3], address, "the connection is kept alive")
        self.assertEqual(self.ask(method="HEAD").headers["Content-Length"], str(len(PACKED)))
        self.assertEqual(self.ask(X_Do="large").body, LARGE)

        self.assertEqual(self.ask(X_Do="redirect").status, 302)
        self.assertNotIn("moved", self.mock.forwarded[-1][0])

    def test_a_part_is_never_passed_as_the_whole(self):
        self.serve()
        self.assertEqual(self.ask(X_Do="cut early").status, 502)
        begun = self.send(X_Do="cut late").getresponse()
        self.mock.released.set()
        with self.assertRaises((http.client.IncompleteRead, ConnectionError)):
            begun.read()
        self.assertIn(b"\nasap_forward_failures_total 2\n", self.ask("/metrics").body)

    def test_an_upstream_that_hangs(self):
        self.serve("--upstream-timeout=200ms")
        self.assertEqual(self.ask(X_Do="wait").status, 504)

    def test_a_client_that_leaves_cancels_its_query(self):
        self.serve()
        link = self.send(X_Do="wait for the end")
        self.mock.waiting.acquire()
        link.close()
        self.assertTrue(self.mock.released.wait(60))


class Safety(Case):
    def test_only_reads_are_forwarded(self):
        self.serve()
        for method, target, status in [
                ("POST", "/api/v1/write", 403), ("POST", "/-/quit", 403), ("GET", "/-/reload", 403),
                ("PUT", "/api/v1/admin/tsdb/delete_series", 403), ("DELETE", "/api/v1/series", 403),
                ("GET", "/api/v1/label/../values", 404), ("GET", "/debug/pprof/heap", 404),
                ("GET", f"{self.mock.url}/api/v1/labels", 404), ("GET", "/api/v1/labels?#", 400),
                ("GET", "/-/healthy", 200), ("GET", "/-/ready", 200), ("GET", "/", 200)]:
            self.assertEqual(self.ask(target, method).status, status, target)
        self.assertEqual(self.mock.forwarded, [])

    def test_our_credentials_are_not_lent(self):
        token = Path(self.enterContext(tempfile.TemporaryDirectory()), "token")
        token.write_bytes(b"\xef\xbb\xbfsesame\r\n")
        self.serve(f"--bearer-token-file={token}", "--header=X-Scope-OrgID: north")
        self.assertTrue(self.mock.has_own.wait(60))
        self.assertEqual(self.mock.own[0][1]["Authorization"], "Bearer sesame")
        self.assertEqual(self.ask("/api/v1/query?query=up").headers["X-Asap-Reason"], "credentials")
        self.assertEqual(list(self.mock.forwarded[0][1]), ["Host", "Accept-Encoding"])
        self.assertEqual(self.ask("/", Authorization="Bearer sesame").status, 401)
        page = self.ask("/", Authorization="Bearer sesame", X_Scope_OrgID="north")
        self.assertIn(b"<h1>Forwarding everything", page.body)
        self.process.terminate()
        self.assertNotIn("sesame", page.body.decode() + self.process.stderr.read())

    def test_limits(self):
        self.serve("--max-requests=4")
        self.assertEqual(self.ask("/api/v1/query", "POST", bytes((2 << 20) + 1)).status, 413)
        self.assertEqual(self.ask("/api/v1/query", "POST", bytes(2 << 20)).status, 422)
        self.assertEqual(self.mock.forwarded.pop()[2], bytes(2 << 20))
        with socket.create_connection(("127.0.0.1", self.port)) as link:
            link.sendall(b"GET /api/v1/labels?".ljust(128 << 10, b"a"))
            self.assertIn(b" 414 ", link.recv(100))
        waiting = []
        for _ in range(4):
            waiting.append(self.send(X_Do="wait"))
            self.assertTrue(self.mock.waiting.acquire(timeout=60))
        self.assertEqual(self.ask().status, 503)
        self.assertEqual(self.ask("/-/healthy").status, 200)
        self.mock.released.set()
        self.assertEqual([link.getresponse().read() for link in waiting], [b"late"] * 4)

    def test_a_stop_lets_requests_finish(self):
        self.serve()
        link = self.send(X_Do="wait")
        self.mock.waiting.acquire()
        self.process.terminate()
        next(line for line in self.process.stderr if "stopping" in line)
        self.mock.released.set()
        self.assertEqual(link.getresponse().read(), b"late")
        self.assertEqual(self.process.wait(60), 0)

    def test_a_port_in_use(self):
        mock = Mock()
        done = subprocess.run(["asap", "serve", "--promql=up", f"--upstream={mock.url}",
                               f"--listen={mock.url[7:]}"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("Address already in use; --listen names another", done.stderr)


class Tls(Case):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(os.chdir, "/")
        for name in ["theirs", "ours"]:
            subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                            f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1",
                            "-keyout", f"{name}.key", "-out", f"{name}.pem"],
                           check=True, capture_output=True)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="ours.pem")
        tls.load_cert_chain("theirs.pem", "theirs.key")
        tls.verify_mode = ssl.CERT_REQUIRED
        self.secure = Mock(tls)
        self.certificate = ["--cert-file=ours.pem", "--key-file=ours.key"]

    def test_our_certificate_goes_only_with_our_credentials(self):
        self.serve("--ca-file=theirs.pem", *self.certificate, "--header=Authorization: key",
                   mock=self.secure)
        self.assertTrue(self.mock.has_own.wait(60))
        self.assertEqual([self.ask(Authorization=key).status for key in ["key", "other", "key"]],
                         [422, 502, 422])

    def test_facts_checks_the_upstream(self):
        def facts(url, *flags):
            return subprocess.run(["asap", "facts", "--prometheus", url, *self.certificate, *flags],
                                  capture_output=True, text=True).stderr

        self.assertIn("HTTP 503 with 'starting'", facts(self.secure.url, "--ca-file=theirs.pem"))
        self.assertIn("not trusted", facts(self.secure.url))
        self.assertIn("not trusted", facts(self.secure.url, "--ca-file=ours.pem"))
        self.assertIn("not trusted", facts(self.secure.url.replace("127.0.0.1", "localhost"),
                                           "--ca-file=theirs.pem"))


unittest.main()
