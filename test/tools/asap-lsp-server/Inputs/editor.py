#!/usr/bin/env python3
"""Opens latency.mlir in asap-lsp-server, edits it, and prints what the server says."""

import json
import subprocess
import sys
from pathlib import Path

path = Path(sys.argv[1]).resolve()
text, document = path.read_text(), {"uri": path.as_uri()}
server = subprocess.Popen(["asap-lsp-server", "--log=error"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive():
    length = int(server.stdout.readline().split()[1])
    server.stdout.readline()
    return json.loads(server.stdout.read(length))


def ask(method, **params):
    send(id=1, method=method, params=params)
    return receive()["result"]


def ask_at(method, before, after):
    """Puts the cursor between two texts."""
    lines = text[:text.index(before + after) + len(before)].split("\n")
    position = {"line": len(lines) - 1, "character": len(lines[-1])}
    return ask("textDocument/" + method, textDocument=document, position=position)


def line_of(item):
    return text.split("\n")[item["range"]["start"]["line"]]


def print_diagnostics(event):
    found = receive()["params"]["diagnostics"]
    print(event, len(found), *(f"{item['message']} AT {line_of(item)}" for item in found))


ask("initialize", capabilities={})
send(method="initialized", params={})
send(method="textDocument/didOpen",
     params={"textDocument": {**document, "languageId": "mlir", "version": 0, "text": text}})
print_diagnostics("opened:")
print("definition:", line_of(ask_at("definition", "pre.aggregate %h", "our")[0]))
print("hover:", " ".join(ask_at("hover", "%h", "our =")["contents"]["value"].split()))

original = text
for version, (old, new) in enumerate([("(value, 0.9)", "(valu, 0.9)"),
                                      ("// types", "!s = !asap.state<kll<k = 200>>"),
                                      ("// types", "!s = !asap.state<kll<k = 2>>"),
                                      ("pre.time_range %samples range 1h", "asap. ")], 1):
    text = ("// types\n" + original).replace(old, new)
    send(method="textDocument/didChange",
         params={"textDocument": {**document, "version": version},
                 "contentChanges": [{"text": text}]})
    print_diagnostics("edited:")
offers = ask_at("completion", "%hour = asap.", "")["items"]
print("completion:", *sorted(item["label"] for item in offers))

text = "#deep = " + "[" * 100_000
send(method="textDocument/didChange",
     params={"textDocument": {**document, "version": 9}, "contentChanges": [{"text": text}]})
print("nested:", len(receive()["params"]["diagnostics"]))

ask("shutdown")
send(method="exit")
print("status:", server.wait())
