"""Holds the server's answers to the upstream's, and counts where they came from."""

import collections
import math
import time

import engine
import servers


def let_reads_expire():
    """A read of the upstream may serve requests for a second."""
    time.sleep(1.05)


def is_close(ours, theirs):
    """Sums may be added in another order, and a difference of two of them may be near 0."""
    if ours == theirs or not isinstance(ours, str) or not isinstance(theirs, str):
        return ours == theirs
    return math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-9)


def points_of(data):
    """Labels and samples, in the reply's order."""
    if data["resultType"] == "scalar":
        return [("", [data["result"]])]
    return [(engine.selector(series["metric"]),
             [*series.get("values", []), *series.get("histograms", []),
              *(series[key] for key in ["value", "histogram"] if key in series)])
            for series in data["result"]]


def difference(query, ours, theirs):
    """What differs between two replies, or None."""
    if ours.status != theirs.status:
        return f"HTTP {ours.status} {ours.body[:300]}, not {theirs.status} {theirs.body[:300]}"
    if ours.status != 200 or ours.body == theirs.body:
        return None
    ours, theirs = ours.json, theirs.json
    for key in ["warnings", "infos"]:
        # Past ten, Prometheus gives any ten.
        found, wanted = sorted(ours.get(key, [])), sorted(theirs.get(key, []))
        if found != wanted and not len(found) == len(wanted) > 10:
            return f"{key} {found}, not {wanted}"
    kind = theirs["data"]["resultType"]
    if ours["data"]["resultType"] != kind:
        return f"a {ours['data']['resultType']}, not a {kind}"
    found, wanted = points_of(ours["data"]), points_of(theirs["data"])
    if kind == "vector" and not query.startswith("sort"):
        found, wanted = (sorted(one, key=lambda series: series[0]) for one in [found, wanted])
    if [name for name, _ in found] != [name for name, _ in wanted]:
        return f"series {[name for name, _ in found][:9]}, not {[name for name, _ in wanted][:9]}"
    for (name, points), (_, expected) in zip(found, wanted):
        if [when for when, _ in points] != [when for when, _ in expected]:
            return f"{name} has other times: {len(points)} points, not {len(expected)}"
        for (when, value), (_, right) in zip(points, expected):
            if not is_close(value, right):
                return f"{name} at {when} is {value}, not {right}"
    return None


class Tally:
    def __init__(self, asap, upstream):
        self.asap, self.upstream = asap, upstream
        self.sources, self.reasons = collections.Counter(), collections.Counter()
        self.wrong, self.asked, self.filled = [], set(), set()

    def compare(self, query, **times):
        """Returns our reply."""
        return self.judge(self.asap.ask(query, **times), query, **times)

    def judge(self, ours, query, **times):
        """With no time given, the upstream is asked at the one that our reply names."""
        if not times:
            points = points_of(ours.json["data"]) if ours.status == 200 else []
            times = {"time": round(points[0][1][0][0] * 1000) if points else servers.now()}
        theirs = self.upstream.ask(query, **times)
        self.sources[ours.source] += 1
        self.reasons[ours.headers["X-Asap-Reason"]] += 1
        self.asked.add(query)
        if theirs.status == 200 and b'"result":[]' not in theirs.body:
            self.filled.add(query)
        # Prometheus breaks ties and adds floats in an order that varies, so it may differ from
        # itself. That forwarding changes no byte is checked against a mock.
        if ours.source != "upstream" or ours.status != theirs.status:
            if found := difference(query, ours, theirs):
                self.wrong.append(f"{query} {times} from {ours.source}: {found}")
        return ours

    @property
    def planned(self):
        return self.sources["plan"] + self.sources["mixed"]

    def verify(self, case, least_share):
        """Prints the share of answers that came from a plan, which must not be too small."""
        total = self.sources.total()
        reasons = ", ".join(f"{count} {name}" for name, count in self.reasons.most_common() if name)
        print(f"{self.planned / total:.0%} of {total} answers from a plan, {self.sources['mixed']} "
              f"of them mixed; {len(self.filled)} of {len(self.asked)} queries have results; "
              f"forwarded: {reasons or 'none'} ", end="", flush=True)
        if self.wrong:
            case.fail(f"{len(self.wrong)} wrong answers:\n" + "\n".join(self.wrong[:12]))
        case.assertGreaterEqual(self.planned / total, least_share, self.asap.log[-3000:])


def instants(rng, newest):
    """On a sample, on the grid of minutes, and off both."""
    return [{"time": newest}, {"time": newest // 60_000 * 60_000},
            {"time": newest - rng.randrange(120_000)}]


def ranges(rng, newest, span, step):
    """As Grafana aligns it, and anywhere."""
    end = newest // step * step
    odd = newest - rng.randrange(step)
    return [{"start": end - span, "end": end, "step": step},
            {"start": odd - span // 2, "end": odd, "step": step + 1000 * rng.randrange(20)}]
