"""Writes the inputs that are named on the command line, which are too large to keep."""

import json
import sys

MIB = 1 << 20
TABLE = 'sources: {t: {columns: "ts timestamp not null, v bigint"}}\n'


def workload(*texts, language="promql"):
    head = TABLE if language == "sql" else ""
    queries = (f"- {{{language}: {json.dumps(text)}, every: 1m}}\n" for text in texts)
    return head + "queries:\n" + "".join(queries)


def numbered(pattern, count, separator="", start=0):
    return separator.join(pattern.format(i, i + 1) for i in range(start, count))


def dashboard(variables, options, expr):
    """A panel that repeats by every variable."""
    panel = {"targets": [{"expr": expr}]}
    for i in range(variables):
        panel = {"repeat": f"v{i}", "panels": [panel]}
    common = {"type": "custom", "includeAll": True, "query": numbered("o{0}", options, ",")}
    declared = [{"name": f"v{i}", **common} for i in range(variables + 1)]
    return json.dumps({"refresh": "1m", "templating": {"list": declared}, "panels": [panel]})


def attribute(value):
    return f'module attributes {{test.a = {value}}} {{\npre.query @q text promql "up"\n}}\n'


def aliases(value, count):
    """Each is defined by the one before."""
    return "#a0 = [1]\n" + numbered("#a{1} = " + value + "\n", count) + attribute(f"#a{count}")


def row(pattern, count):
    return numbered(pattern, count, ",") + "\n"


INPUTS = {
    "large.yaml": lambda: "#" * (16 * MIB + 1),
    "aliases.yaml": lambda: "a0: &a0 [x, x]\n" + numbered("a{1}: &a{1} [*a{0}, *a{0}]\n", 60),
    "deep.yaml": lambda: "queries:\n" + "- " * MIB,
    "deep.json": lambda: "\n" + "[" * MIB,
    "tokens.sql": lambda: "SELECT 1;\n" + ";" * (8 * MIB),
    "signs.sql": lambda: "SELECT 1" + "+" * MIB + "1",
    "comments.sql": lambda: "/*" * MIB,
    "line.om": lambda: "a 1 1\n" + "a" * (2 * MIB),
    "wide.csv": lambda: row("c{0}", 2001) + row("{0}", 2001),
    "deep.mlir": lambda: attribute("[" * 100_000 + "]" * 100_000),
    "types.mlir": lambda: attribute("tuple<" * 100_000 + ">" * 100_000),
    "affine.mlir": lambda: attribute("affine_map<(d) -> (" + "-" * 100_000 + "d)>"),
    "chain.mlir": lambda: aliases("[#a{0}]", 100_000),
    "aliases.mlir": lambda: aliases("[#a{0}, #a{0}]", 60),
    "queries.json": lambda: dashboard(20, 100, "up"),
    "values.json": lambda: dashboard(0, 200_000, 'up{a=~"$v0"}'),
    "chain.yaml": lambda: workload("a" + "+a" * 100_000, "up"),
    "sum.yaml": lambda: workload("SELECT v" + "+v" * 100_000 + " FROM t", language="sql"),
    "labels.yaml": lambda: workload(
        "label_replace(" * 40 + 'label_replace(vector(1), "x", "ab", "", "")'
        + ', "x", "$1$1", "x", "(.*)")' * 40),
    "selections.yaml": lambda: workload(*(f'a{{l="{i}"}}' for i in range(10_001))),
    "windows.yaml": lambda: workload(*(f"rate(a[{i + 1}m])" for i in range(2001))),
    # These are within the limits.
    "tenants.yaml": lambda: workload(
        *(f'sum(a{{l="{i}"}})' for i in range(3000)), "sum by (l) (a)"),
    "nested.mlir": lambda: attribute("[" * 1990 + "]" * 1990),
    "lists.yaml": lambda: workload(
        *(f'sum(rate(a{{l=~"{numbered("v{0}", 5000, "|", i)}"}}[5m]))' for i in (0, 5))),
    "matchers.yaml": lambda: workload(
        "sum(rate(a{" + numbered('l!="{0}"', 20_000, ",") + "}[5m]))"),
    "subqueries.yaml": lambda: workload("max_over_time(" * 60 + "a" + "[1y:1ms])" * 60),
    "hungry.yaml": lambda: workload(
        "max_over_time(" + "label_join(" * 2 + 'count_values("x", vector(time()))'
        + (', "x", ""' + ', "x"' * 250 + ")") * 2 + "[1d:1s])"),
    "columns.csv": lambda: (row("c{0}", 200) + row("{0}", 200) * 2100
                            + row("{0}", 199).replace("\n", ",1.5\n")),
}

for name in sys.argv[1:]:
    with open(name, "w") as file:
        file.write(INPUTS[name]())
