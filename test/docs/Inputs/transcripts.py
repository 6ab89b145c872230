#!/usr/bin/env python3
"""Runs the commands in the manual's `console` blocks, and writes their output beneath them.

A page's commands share one shell, in a scratch folder that has a copy of docs/examples.
"""

import argparse
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)
SEPARATOR = "\x1e"


def outputs_of(page, commands, examples):
    script = "set -e\n" + "".join(f"{command}\nprintf '{SEPARATOR}'\n" for command in commands)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(examples, Path(folder, "docs", "examples"))
        shell = subprocess.run(["bash", "-c", script], cwd=folder, text=True,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                               stderr=subprocess.STDOUT)
    *outputs, rest = shell.stdout.split(SEPARATOR)
    if shell.returncode:
        sys.exit(f"{page}: this command failed: {commands[len(outputs)]}\n{rest}")
    return outputs


def with_outputs(text, outputs):
    def rewrite(block):
        return "".join(command[0] + outputs.pop(0) for command in COMMAND.finditer(block[0]))
    return BLOCK.sub(rewrite, text)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--check", action="store_true", help="change nothing, and fail if that would")
parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[3])
arguments = parser.parse_args()
stale = False
for page in [arguments.root / "README.md", *sorted(arguments.root.glob("docs/**/*.md"))]:
    old = page.read_text()
    commands = COMMAND.findall("".join(BLOCK.findall(old)))
    if not commands:
        continue
    new = with_outputs(old, outputs_of(page, commands, arguments.root / "docs" / "examples"))
    if arguments.check and new != old:
        stale = True
        print(f"{page.name} is out of date: run make docs", file=sys.stderr)
        sys.stderr.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True)))
    else:
        if new != old:
            page.write_text(new)
        print(f"{page.name} is current")
sys.exit(stale)
