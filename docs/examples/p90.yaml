sources:
  latency_ms: {series: 200, interval: 10ms}
queries:
  - name: p90
    promql: quantile_over_time(0.9, latency_ms[10m])
    every: 1m
    accuracy: {error: 0.01, metric: rank}
deployment: {families: [kll], windows: [tumbling]}
