"""Alerts in asap run against those in promtool."""

import json
import random

import engine

MINUTES = 60
WAITS = [{}, {"for": "3m"}, {"for": "150s"}, {"keep_firing_for": "3m"},
         {"for": "2m", "keep_firing_for": "4m"}]
LABELS = {"team": "of-{{ $labels.job }}", "job": "all", "pod": "",
          "trimmed": ' a {{- .Labels.pod -}} b{{index $labels "job"}}',
          "empty": "{{ $labels.missing }}"}
CHOICES = {
    "severity": "{{ if gt $value 1e6 }}page{{ else if ge .Value 0.5 }}ticket{{ else }}"
                "{{ if lt $value 0.0 }}odd{{ else }}none{{ end }}{{ end }}",
    "owner": '{{ if $labels.team }}{{ $labels.team }}{{ else }}{{ "no one" }}{{ end }}',
    "kind": 'is{{ if ne $labels.__name__ "level" }} not{{ end }} a level'}
PIPELINES = {
    "human": "{{ $value | humanize }} {{ humanize1024 $value }} {{ humanizePercentage .Value }}",
    "time": "{{ if lt $value 1e9 }}{{ humanizeDuration $value }} {{ humanizeTimestamp $value }}"
            "{{ else }}never{{ end }}",
    "printed": '{{ printf "%.2f|%.3g|%v|%s|%03d%%" $value $value $value $labels.__name__ 7 }}'
               '{{ print 1 2 "a" 3.0 true }} {{ len $labels }} {{ $labels }}',
    "host": '{{ $at := "db-1.example.org:5432" }}{{ stripPort $at }} {{ $at | stripDomain }} '
            '{{ stripDomain "10.0.0.1:80" }} {{ stripPort "[::1]:80" }} {{ stripPort "a" }}',
    "replaced": '{{ reReplaceAll "(l)e*" "<$1>" $labels.__name__ | toUpper }} '
                '{{ reReplaceAll `e*` "-" "level" }} {{ "two words" | title }}{{/* none */}}',
    "logic": '{{ with $labels.missing }}{{ . }}{{ else }}{{ or $labels.missing "none" }}{{ end }} '
             '{{ and (match "^l" $labels.__name__) (not (eq "c" "a" "b")) }} '
             '{{ $n := 1 }}{{ with .Labels }}{{ $n = .__name__ }}{{ end }}{{ $n }}'}
RULES = {"groups": [{"name": "alerts", "rules": [
    *({"alert": "Down", "expr": "up == 0", "labels": {"wait": str(index)}, **wait}
      for index, wait in enumerate(WAITS)),
    {"alert": "Labelled", "expr": "up == 0", "for": "1m", "labels": LABELS},
    {"alert": "Valued", "expr": "level", "for": "1m", "labels": {"value": "{{ $value }}"}},
    {"alert": "Chosen", "expr": "level", "for": "4m", "labels": CHOICES},
    {"alert": "Piped", "expr": "level", "labels": PIPELINES},
    {"alert": "Scalar", "expr": "1", "for": "5m"},
    {"alert": "Many", "expr": 'count(ALERTS{alertname="Down", alertstate="firing"}) > 6',
     "for": "2m"},
    {"record": "fired", "expr": 'count_over_time(ALERTS{alertname="Many"}[630s])'},
]}]}
LEVELS = ["0.5", "999999", "1000000", "1234567.5", "0.0001", "0.00001", "-3", "1e21", "NaN"]


def make_series():
    draw = random.Random(1)
    series = {"level": [LEVELS[minute // 3 % len(LEVELS)] for minute in range(MINUTES)]}
    for pod in "abc":
        spells = ([draw.choice("01")] * draw.choice([1, 1, 2, 3, 6]) for _ in range(MINUTES))
        series[f'up{{job="api",pod="{pod}"}}'] = sum(spells, [])[:MINUTES]
    return series


class Alerts(engine.Case):
    def setUp(self):
        super().setUp()
        self.series = make_series()
        self.rules = engine.write_yaml(self.folder / "rules.yml", RULES)
        self.data = self.folder / "data.om"
        self.data.write_text("".join(f"{name} {value} {60 * minute}\n"
                                     for name, values in self.series.items()
                                     for minute, value in enumerate(values)))

    def in_promtool(self, query):
        series = {name: " ".join(values) for name, values in self.series.items()}
        return engine.evaluate(self.folder, [self.rules], series,
                               [(query, 60 * minute) for minute in range(MINUTES)],
                               every=60, interval=60)

    def in_asap(self, query, *times):
        def spell(labels):
            pairs = (f"{name}={json.dumps(value)}" for name, value in sorted(labels.items()))
            return "{" + ", ".join(pairs) + "}"

        reader = engine.write_yaml(self.folder / "reader.yaml", {
            "queries": [{"name": "reader", "promql": query, "every": "1m"}]})
        lines = engine.run(engine.ASAP, "run", self.rules, reader, "--data", self.data,
                           "--nan=value", "--format=json", *times).splitlines()
        return [{spell(element["metric"]): float(element["value"][1])
                 for element in evaluation["result"]}
                for evaluation in map(json.loads, lines) if evaluation["query"] == "reader"]

    def test_from_the_start_and_from_later_times(self):
        for query in ["ALERTS", "ALERTS_FOR_STATE", "fired"]:
            expected = self.in_promtool(query)
            self.assertGreater(len(set(map(repr, expected))), 5)
            self.assertEqual(self.in_asap(query, "--start=0"), expected)
            for minute in range(5, MINUTES, 6):
                self.assertEqual(self.in_asap(query, f"--at={60 * minute}"), [expected[minute]])
