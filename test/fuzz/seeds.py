#!/usr/bin/env python3
"""Draws a fuzzer's first inputs from the tests, and its dictionary from the sources.

Usage: seeds.py FUZZER FOLDER, with the build's tools on PATH. Writes FOLDER/seeds and FOLDER/words.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LITERAL = r'R"\((?s:.*?)\)"|"(?:[^"\\\n]|\\.)*"'
SEPARATOR = "\n// -----\n"


def read(*patterns):
    """Each byte is one character, so that a seed may be invalid UTF-8."""
    return [
        path.read_text("latin-1") for pattern in patterns for path in sorted(ROOT.glob(pattern))
    ]


def unquote(literal):
    if literal.startswith("R"):
        return literal[3:-2]
    text = literal[1:-1].encode("latin-1")
    text = re.sub(rb"(?<!\\)\\u(\w{4})", lambda code: chr(int(code[1], 16)).encode(), text)
    return text.decode("unicode_escape", "ignore")


def strings_in(*patterns):
    """The string literals of C++ files, with adjacent ones joined."""
    for text in read(*patterns):
        for run in re.findall(rf"(?:(?:{LITERAL})\s*)+", text):
            yield "".join(map(unquote, re.findall(LITERAL, run)))


def promql():
    yield from strings_in("test/passes/frontend/ParserTest.cpp", "test/**/PrinterTest.cpp")
    for text in read("test/**/*.mlir"):
        yield from map(unquote, re.findall(rf"text promql ({LITERAL})", text))
    for text in read("test/tools/runtime/promql/*.test"):
        yield from re.findall(r"^eval\w* (?:instant at|range .*? step) \S+ (.*)", text, re.M)
    # The variables that Query.cpp binds.
    yield 'rate(m{a="$job", b=~"${job}|$pod", c!="[[job]]", d="$code"}[$interval])'


def metricsql():
    yield from promql()
    yield from strings_in("test/passes/frontend/MetricsQLTest.cpp")
    yield from read("test/engines/metricsql/queries.txt")[0].splitlines()


def openmetrics():
    for text in strings_in("test/tools/runtime/data/OpenMetricsTest.cpp"):
        yield text
        yield text + "\f" + text


def slices(text):
    """Each statement with just those that it uses. A short input runs faster."""
    statements = re.findall(r"^[^\s/].*(?:\n[ }].*)*", re.sub(r"(?m)^\s*//.*\n", "", text), re.M)
    needs = {}
    for index, statement in enumerate(statements):
        names = re.findall(r"[%!#@][\w.]+", statement)
        used = {index}.union(*(needs.get(name, ()) for name in names))
        if names and not statement.startswith("pre.query"):
            needs[names[0]] = used
        if statement[0] not in "!#":
            yield "\n".join(statements[each] for each in sorted(used))


def dialect():
    prelude = read("test/dialects/asap/Inputs/prelude.mlir")[0]
    files = read("test/dialects/**/*.mlir", "test/passes/timing/*.mlir", "test/**/every-op.mlir")
    custom = {
        seed for text in files for part in text.split(SEPARATOR) for seed in slices(prelude + part)
    }
    # The generic form can spell attributes that the custom one cannot.
    generic = subprocess.run(
        ["asap-opt", "--split-input-file", "--verify-diagnostics=only-expected",
         "--mlir-print-op-generic"],
        input=SEPARATOR.join(sorted(custom)), encoding="latin-1", stdout=subprocess.PIPE,
        check=True)
    return [*custom, *generic.stdout.split(SEPARATOR)]


SEEDS = {"promql": promql, "metricsql": metricsql, "openmetrics": openmetrics, "dialect": dialect}
SOURCES = {
    "promql": ["passes/frontend/promql/*.cpp"],
    "metricsql": ["passes/frontend/promql/*.cpp", "passes/frontend/metricsql/*.cpp"],
    "openmetrics": ["tools/runtime/data/*.cpp"],
    "dialect": ["dialects/*/*.td", "dialects/*/*.cpp"],
}


def main(fuzzer, folder):
    seeds = Path(folder, "seeds")
    seeds.mkdir(parents=True, exist_ok=True)
    if fuzzer == "state":
        subprocess.run(["asap-fuzz-state-seeds", seeds], check=True)
        # The greatest count, the least time, the greatest double, infinity and NaN.
        words = {r"\xff" * 9 + r"\x01", r"\x00" * 7 + r"\x80", r"\xff" * 6 + r"\xef\x7f",
                 r"\x00" * 6 + r"\xf0\x7f", r"\x00" * 6 + r"\xf8\x7f"}
    else:
        for index, seed in enumerate(sorted(set(SEEDS[fuzzer]()))):
            (seeds / str(index)).write_bytes(seed.encode("latin-1", "ignore"))
        sources = "".join(read(*SOURCES[fuzzer]))
        words = set(re.findall(r'["`]([!#-\[\]-_a-~]{1,40})["`]', sources))
    Path(folder, "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in [*SEEDS, "state"]:
        sys.exit(__doc__)
    main(*sys.argv[1:])
