"""Applies `asap export --target serve` to a live Prometheus."""

import signal

import engine
import servers

JOB = "asap-recorded"


def load(prometheus, folder, rule_files, every, scrape_configs=()):
    """Gives it another configuration, and waits until that is in force."""
    def in_force():
        return prometheus.request("/api/v1/status/config").body

    before = in_force()
    engine.write_yaml(folder / "prometheus.yml", {
        "global": {"evaluation_interval": every}, "scrape_configs": list(scrape_configs),
        "rule_files": [str(path) for path in rule_files]})
    prometheus.process.send_signal(signal.SIGHUP)
    prometheus.wait_for("the reload", lambda: in_force() != before)


def export(prometheus, folder, rules, every):
    """Returns the export's folder, and its server, which is not started yet."""
    out = folder / "out"
    asap = servers.Asap(prometheus, out / "server-rules.yml")
    engine.run(engine.ASAP, "export", "--strict", "--target=serve", f"--every={every}",
               f"--address=127.0.0.1:{asap.port}", "-o", out, *rules)
    return out, asap


def apply(prometheus, folder, out, every):
    """Waits until each target has been scraped."""
    jobs = engine.documents(out / "scrape.yml")[0]["scrape_configs"]
    load(prometheus, folder, sorted((out / "rules").iterdir()), every, jobs)
    prometheus.wait_for("the first scrapes", lambda: len(
        values(prometheus, f'up{{job="{JOB}"}} == 1')) == len(jobs[0]["static_configs"]), 300)


def values(prometheus, query, **time):
    return {engine.selector(found["metric"]): float(found["value"][1])
            for found in prometheus.ask(query, **time).json["data"]["result"]}


def apiserver_rules(folder, **settings):
    """kube-prometheus's groups for the API server, as a plain rule file."""
    groups = engine.groups_in(engine.CORPUS / "rules/kube-prometheus-control-plane.yaml")
    return engine.write_yaml(folder / "apiserver.yml", {
        "groups": [group | settings for group in groups
                   if group["name"].startswith("kube-apiserver")]})


def sloth_series(copy):
    return [{"__name__": "http_request_duration_seconds_count", "job": "myservice",
             "pod": f"p{copy}", "code": str(code)}
            for code in [200, 201, 204, 301, 304, 400, 404, 429, 500, 503]]


def apiserver_series(copy):
    series = []
    for verb, scope in [("GET", "resource"), ("LIST", "namespace"), ("LIST", "cluster"),
                        ("POST", "resource")]:
        common = {"job": "apiserver", "resource": f"r{copy}", "verb": verb, "scope": scope}
        duration = "apiserver_request_sli_duration_seconds"
        series += [*({"__name__": "apiserver_request_total", "code": code, **common}
                     for code in ["200", "404", "500"]),
                   *({"__name__": f"{duration}_bucket", "le": le, **common}
                     for le in ["0.1", "0.5", "1", "5", "30", "+Inf"]),
                   {"__name__": f"{duration}_count", **common}]
    return series
