# The same question of a table.
version: 1
sources:
  readings:
    columns: ts timestamp not null, freezer text not null, celsius double precision not null
    time: ts
    append_only: true
    rows_per_second: 100
    distinct: {freezer: 20}
    range: {celsius: [-30, 10]}
queries:
  - name: p99_1h
    sql: SELECT freezer, percentile_cont(0.99) WITHIN GROUP (ORDER BY celsius) FROM readings
      WHERE ts >= now() - INTERVAL '1 hour' GROUP BY freezer
    every: 1m
    accuracy: {error: 0.5, metric: absolute}
