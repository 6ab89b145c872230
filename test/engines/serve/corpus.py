"""The corpus's queries as a client would send them, and series that give them results."""

import re
import re._parser as regex_parser
from dataclasses import dataclass

import engine
import fleet

FILES = [*sorted(engine.CORPUS.glob("rules/*.y*ml")), *sorted(engine.CORPUS.glob("dashboards/*"))]
IR_STRING = r'"((?:[^"\\]|\\.)*)"'
MATCHER = re.compile(rf"""(\w+)\s*(=~|!~|!=|=)\s*({engine.STRING}|'[^']*'|`[^`]*`)""")
SELECTOR = re.compile(rf"""{engine.STRING}|([A-Za-z_:][\w:]*)\s*"""
                      rf"""(\{{(?:[^"}}]|{engine.STRING})*\}})?\s*(\[\d+[hdw])?""")
GROUPED = re.compile(r"\b(?:by|on|group_left|group_right)\s*\(([\w\s,]*)\)", re.IGNORECASE)
UNITS = {"ms": 1, "s": 1000, "m": fleet.MINUTE, "h": fleet.HOUR, "d": 24 * fleet.HOUR}
# For a variable that the dashboard leaves to its viewer. One dashboard wants "etcd" in it.
CHOICE = "etcd"


@dataclass
class Query:
    text: str
    # In ms, or None for an instant query.
    span: int | None
    step: int | None


def unescape(text):
    return re.sub(rb'\\([\\"]|[0-9A-F]{2})',
                  lambda found: found[1] if len(found[1]) == 1 else bytes([int(found[1], 16)]),
                  text.encode()).decode()


def read(files=FILES):
    """Returns the queries, and the names of their metrics."""
    ir = engine.run(engine.ASAP, "import", *files)
    queries = {}
    for line in re.findall(r"^ *pre\.query .*", ir, re.MULTILINE):
        text = unescape(re.search(rf"text promql {IR_STRING}", line)[1])
        listed = re.search(rf"pre\.variables = \{{((?:[^\"}}]|{engine.STRING})*)", line)
        variables = re.findall(rf"{IR_STRING}(?:( = ){IR_STRING})?", listed[1] if listed else "")
        for name, is_set, value in sorted(variables, key=lambda one: -len(one[0])):
            text = text.replace(name, unescape(value) if is_set else CHOICE)
        graph = re.search(r" range (\d+)(\w+) step (\d+)(\w+) ", line)
        span, step = (graph and int(graph[i]) * UNITS[graph[i + 1]] for i in [1, 3])
        queries[text] = Query(text, span, step)
    return list(queries.values()), set(re.findall(r'pre\.source @"?([\w:]+)', ir))


def example(parsed):
    """A text that a regular expression matches."""
    def of(kind, part):
        match kind.name:
            case "LITERAL":
                return chr(part)
            case "IN":
                return "q" if part[0][0].name == "NEGATE" else of(*part[0])
            case "RANGE":
                return chr(part[0])
            case "BRANCH":
                return example(part[1][0])
            case "SUBPATTERN":
                return example(part[3])
            case "MAX_REPEAT" | "MIN_REPEAT":
                return example(part[2]) * part[0]
        return "" if kind.name == "AT" else "0"

    return "".join(of(*item) for item in parsed)


def labels_for(matchers):
    labels = {}
    for name, operator, quoted in sorted(MATCHER.findall(matchers), key=lambda one: one[1] == "="):
        value = quoted[1:-1].replace("\\\\", "\\")
        if operator == "=" or (operator == "=~" and value not in [".*", ".+"]):
            labels[name] = value if operator == "=" else example(regex_parser.parse(value))
        elif operator == "=~" or value == "":
            labels.setdefault(name, CHOICE)
    return labels


def series_for(queries, metrics, rng):
    """A few series for each selector, and more under a long window, which is then worth a plan."""
    wanted = {}
    for query in queries:
        grouped = {name: CHOICE for names in GROUPED.findall(query.text)
                   for name in re.findall(r"\w+", names) if name != "le"}
        for metric, matchers, long_window in SELECTOR.findall(query.text):
            if metric in metrics:
                key = tuple(sorted({"__name__": metric, **labels_for(matchers)}.items()))
                entry = wanted.setdefault(key, {"copies": 3, "labels": {}, "kind": None})
                entry["labels"] |= grouped
                entry["copies"] = 6 if long_window else entry["copies"]
                if re.search(rf"(rate|increase)\(\s*{metric}", query.text):
                    is_native = "histogram_quantile" in query.text and "_bucket" not in query.text
                    entry["kind"] = "histogram" if is_native else "counter"
    series = {}
    for key, entry in wanted.items():
        is_buckets = dict(key)["__name__"].endswith("_bucket")
        for copy in range(entry["copies"]):
            # Values of every size, so that some pass an alert's threshold.
            scale = [1, 0, 1, 0.001, 1000, 1][copy] * rng.choice([1, 1, 30])
            for rank, le in enumerate(["0.5", "500", "+Inf"] if is_buckets else [""]):
                labels = {**entry["labels"], "le": le, "copy": str(copy), **dict(key)}
                labels = {name: value for name, value in labels.items() if value}
                kind = entry["kind"] or ("flag" if copy == 2 else "gauge")
                series[engine.selector(labels)] = fleet.Series(rng, labels, kind, scale * 30**rank)
    return list(series.values())
