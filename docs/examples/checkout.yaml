# What `make demo` plans: a service's burn-rate rules, and two latency panels.
version: 1
include:
  - checkout-rules.yml
sources:
  checkout_requests_total: {series: 2000, interval: 15s, type: counter, distinct: {code: 8}}
  checkout_latency_ms:
    series: 100
    interval: 100ms
    type: gauge
    range: {value: [0.1, 60000]}   # a promise, which spares a sketch the raw samples
queries:
  - name: median_latency
    promql: quantile_over_time(0.5, checkout_latency_ms[6h])
    every: 1m
    accuracy: {error: 0.02, metric: relative}
  - name: tail_latency
    promql: quantile_over_time(0.99, checkout_latency_ms[6h])
    every: 1m
    accuracy: {error: 0.01, metric: relative}
