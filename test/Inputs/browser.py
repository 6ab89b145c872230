"""Opens a page in headless Chromium, with a script that looks at it."""

import html
import os
import pathlib
import re
import subprocess
import tempfile


def observe(page, script, flags=()):
    """Returns the text of the `output` element that `script` adds."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = pathlib.Path(folder, "page.html")
        path.write_bytes(page + script.encode())
        done = subprocess.run(
            ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             f"--user-data-dir={folder}/profile", "--window-size=1280,900",
             *["--no-sandbox"] * (os.geteuid() == 0), "--virtual-time-budget=2000", *flags,
             "--dump-dom", path.as_uri()],
            capture_output=True, encoding="utf-8", check=True)
    shown = re.search("<output>(.*)</output>", done.stdout)
    if not shown:
        raise AssertionError("the page did not respond:\n" + done.stderr)
    return html.unescape(shown[1])
