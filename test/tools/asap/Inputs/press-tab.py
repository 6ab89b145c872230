#!/usr/bin/env python3
"""Types each line of standard input into a real shell, presses Tab, and prints the result.

Usage: press-tab.py bash|zsh|fish FOLDER_OF_SCRIPTS, in a scratch folder.
"""

import os
import pty
import re
import shutil
import sys
from pathlib import Path

shell, scripts = sys.argv[1], Path(sys.argv[2])
home = Path("home").resolve()
home.mkdir(exist_ok=True)
shutil.copy(scripts / "asap.zsh", home / "_asap")
options, setup = {
    "bash": (["--norc"], f"source '{scripts}/asap.bash'"),
    "zsh": (["-f"], "bindkey -e; fpath+=~; autoload compinit; compinit -uD"),
    "fish": (["--no-config"], f"source '{scripts}/asap.fish'"),
}[shell]

child, terminal = pty.fork()
if child == 0:
    environment = {name: os.environ.get(name, "") for name in ("PATH", "ASAN_OPTIONS")}
    environment.update(HOME=str(home), TERM="dumb")
    os.execvpe(shell, [shell, *options, "-i"], environment)


def enter(keys):
    """Appends a command whose output marks the end, and waits for that."""
    os.write(terminal, f"{keys}; expr 999 + 1\n".encode())
    seen = b""
    while not re.search(rb"1000\r\n", seen):
        seen += os.read(terminal, 4096)


enter(setup)
for line in sys.stdin.read().splitlines():
    # Ctrl-A and Ctrl-E go to the ends of the line, to make it the arguments of `echo`.
    enter(f"{line}\t\x01echo \x05 > line")
    print(Path("line").read_text(), end="")
os.write(terminal, b"exit\n")
os.close(terminal)
os.waitpid(child, 0)
