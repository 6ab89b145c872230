# DuckDB 1.4, with no extension and none of ASAP's kernels. docs/reference/profiles.md explains the keys.
version: 1
name: DuckDB
base: embedded

# Rough nanoseconds, from timing the statements of test/engines/sql/bench.sh.
costs:
  {op: 1e6, item: 25, select: 10, add: 5, order: 70, feed: 100, keep: 300, state: 2e5, stored_state: 4e4,
   kernel: 4}
stored_gb_second: 0.0025

spellings:
  clock: now()
  shift:
    {months: ($0 + to_months($1)), days: ($0 + to_days($1)), micros: ($0 + to_microseconds($1))}
  round_down: ($0 // $1 * $1)
  item: hash($*)
  call:
    time_bucket: time_bucket(to_microseconds($1 * 1000::BIGINT), $0, cast_to_type('1970-01-01 00:00:00+00', $0))
    placeholder: cast_to_type($$1, $0)
  zone:
    session: current_setting('TimeZone')
    is_not_utc: (epoch(TIMESTAMPTZ '2025-01-01'), epoch(TIMESTAMPTZ '2025-07-01')) <> (1735689600, 1751328000)
  # A TIMESTAMPTZ lies on the axis of panes by its instant, and a TIMESTAMP by the wall's clock.
  store:
    # The labels of a type are constants, so DuckDB skips rows by them. It cannot by a subquery.
    since: &refreshed CAST(enum_first(NULL::$coverage_state) AS BIGINT)
    until: *refreshed
    zone: >-
      CASE WHEN enum_last(NULL::$coverage_state) = current_setting('TimeZone') THEN 4000000000000000000 ELSE 0 END
    unchanged: >-
      CASE WHEN (SELECT count(*) FROM $table) = (SELECT sum(n) FROM $coverage_rows) THEN 4000000000000000000 ELSE 0 END
    micros: epoch_us($0)
    instant: (cast_to_type('1970-01-01 00:00:00+00', $1 + INTERVAL 0 DAY) + to_microseconds($0))
    bound: epoch_us(cast_to_type($0, (SELECT s.$column + INTERVAL 0 DAY FROM $table AS s LIMIT 0)))
    # Before clocks go back, the hour that will come again is not over.
    now: >-
      (SELECT least(epoch_us(cast_to_type(now(), t)), epoch_us(cast_to_type(now() + INTERVAL 2 HOUR, t)) - 7200000000)
      FROM (SELECT max(s.$column + INTERVAL 0 DAY) AS t FROM $table AS s WHERE false))
    steady: &steady CAST($0 + INTERVAL 2 HOUR AS TIMESTAMP) = CAST($0 - INTERVAL 2 HOUR AS TIMESTAMP) + INTERVAL 4 HOUR
    same_buckets: *steady
    date:
      micros: epoch_us(CAST($0 AS DATE))
      instant: CAST(make_timestamp($0 + 86399999999) AS DATE)
      now: epoch_us(CAST(now() AS TIMESTAMP))
    # DuckDB moves a repeated expression out of its TRY, unless it is in a lambda.
    attempt: list_transform([0], asap_once -> try($0))[1]
    fails: list_transform([0], asap_once -> try([$0]))[1] IS NULL
  # For a profile with scripts of its own, which reads time in UTC.
  now: >-
    CASE WHEN epoch(TIMESTAMPTZ '2025-01-01') = 1735689600 AND epoch(TIMESTAMPTZ '2025-07-01') = 1751328000
    THEN epoch_us(CAST(now() AS TIMESTAMP)) ELSE error('This plan needs SET TimeZone = ''UTC''.') END
  micros: epoch_us(CAST($0 AS TIMESTAMP))
  coverage:
    since: (SELECT max(refreshed) FROM $coverage)
    until: (SELECT max(refreshed) FROM $coverage)
  differs:
    row_in_subquery: can answer NULL where a row with a NULL is in no subquery
  translated:
    call:
      {approx_count_distinct: It is an estimate., approx_distinct: &absent It has none.,
       approx_median: *absent, approx_percentile_cont: *absent, percentile_cont: *absent,
       percentile_disc: *absent, asap_histogram_quantile: *absent}

families:
  # The count, the mean, and the sum of squared distances from it. var_pop would fail on a NaN.
  exact.moments:
    build: [count($0), avg($0), 'covar_pop($0, $0) * count($0)']
    merge:
      - CAST(sum($0) AS BIGINT)
      - sum($0 * $1) / sum($0)
      - sum($2) + list_sum(list_transform(list([$0, $1]), p -> p[1] * pow(p[2] - sum($0 * $1) / sum($0), 2)))
    avg: $1
    stdvar: $2 / $0
    stddev: sqrt($2 / $0)
  # Buckets are a little narrower than alpha allows, to leave room for rounding. Adding 750 makes
  # every double's logarithm positive, so that a key has the sign of its values.
  ddsketch:
    key: >-
      CASE WHEN $0 = 0 THEN 0 WHEN $0 IS NOT NULL THEN CAST(CASE WHEN $0 < 0 THEN -1 ELSE 1 END
      * ceil((least(ln(abs(CAST($0 AS DOUBLE))), 800) + 750)
      / ln((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha))) AS INTEGER) END
    build: count($0)
    merge: CAST(sum($0) AS BIGINT)
    # The rows up to each bucket, the rank, and the bucket's share of the two values around it.
    quantile:
      - sum($1) OVER ($partition ORDER BY $0 ROWS UNBOUNDED PRECEDING)
      - $argument * (sum($1) OVER ($partition) - 1)
      - least($2, $3 + 1) - greatest($2 - $1, $3)
      - >-
        sum(CASE WHEN $4 > 0 THEN $4 * sign($0) * (1 - 999e-3 * $alpha)
        * exp(abs($0) * ln((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)) - 750) END)
    quantile_disc:
      - sum($1) OVER ($partition ORDER BY $0 ROWS UNBOUNDED PRECEDING)
      - greatest(1, ceil($argument * sum($1) OVER ($partition) * (1 - 1e-15)))
      - >-
        min(CASE WHEN $2 >= $3 THEN sign($0) * (1 - 999e-3 * $alpha)
        * exp(abs($0) * ln((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)) - 750) END)
  # A row for each register, with its least and greatest hash. While few are filled, those count
  # the items. Otherwise the least is exponential, cut off at 1, and this is its likeliest rate.
  hll:
    least: {precision: 12}
    most: {precision: 18}
    key: CASE WHEN $1 IS NOT NULL THEN CAST(hash($1) >> (64 - $precision) AS INTEGER) END
    build: [min(hash($1)), max(hash($1))]
    merge: [min($0), max($1)]
    cardinality: >-
      CASE WHEN 20 * count($0) < (1 << $precision)
      THEN count($0) + count($0) FILTER (WHERE $1 <> $2)
      ELSE round(count($0) * pow(2, $precision) / ((1 << $precision) - count($0)
      + sum((($1 - (CAST($0 AS UBIGINT) << (64 - $precision))) / pow(2, 64 - $precision))))) END
  kmv: &least_hashes
    most: {k: 999999}
    key: CASE WHEN $1 IS NOT NULL THEN hash($1) END
    keep_least: $k
    cardinality: >-
      CASE WHEN count($0) < $k THEN count($0)
      ELSE round(($k - 1) * pow(2, 64) / min($0, $k)[$k]) END
  theta: *least_hashes
  spacesaving:
    key: $items
    build: sum(CAST($0 AS DOUBLE))
    merge: sum($0)
    keep_heaviest: $capacity
    topk: $0
    frequency: coalesce(sum($0) FILTER (WHERE $matches), 0)

scripts:
  setup.sql:
    - for: source
      sql: |
        $checks;
    - sql: |
        BEGIN TRANSACTION;
    - for: source
      sql: |
        -- When and in what zone the panes were last refreshed, and how many rows each stretch of time had then.
        CREATE TYPE IF NOT EXISTS $coverage_state AS ENUM ('0', 'no zone');
        CREATE TABLE IF NOT EXISTS $coverage_rows (start BIGINT, n BIGINT);
    - for: level
      to: '0'
      sql: |
        CREATE TABLE IF NOT EXISTS $panes AS $select
        LIMIT 0;
    - sql: |
        COMMIT;
  refresh.sql:
    - sql: |
        BEGIN TRANSACTION;
    - for: source
      from: getvariable('$coverage_oldest')
      before: getvariable('$coverage_recent')
      sql: |
        -- Days and hours that were cut in another time zone are of no use.
        SET VARIABLE $coverage_last = CASE
          WHEN $zoned = 0 OR enum_last(NULL::$coverage_state) = current_setting('TimeZone')
          THEN CAST(enum_first(NULL::$coverage_state) AS BIGINT) ELSE 0 END;
        SET VARIABLE $coverage_now = greatest($present, getvariable('$coverage_last'));
        -- Rows are counted by stretch in the last five minutes. Further back, only if their total has changed.
        SET VARIABLE $coverage_oldest = greatest(0, getvariable('$coverage_now') - $reach,
          getvariable('$coverage_last') - $lateness) // $grain * $grain;
        SET VARIABLE $coverage_recent = greatest(getvariable('$coverage_oldest'),
          (getvariable('$coverage_last') - 300000000) // $grain * $grain);
        SET VARIABLE $coverage_recount = CASE WHEN
          (SELECT count(*) FROM $table AS s WHERE $within) =
          (SELECT coalesce(sum(n), 0) FROM $coverage_rows
           WHERE start >= getvariable('$coverage_oldest') AND start < getvariable('$coverage_recent'))
          THEN getvariable('$coverage_recent') ELSE getvariable('$coverage_oldest') END;
    - for: source
      from: getvariable('$coverage_recount')
      before: getvariable('$coverage_now') // $grain * $grain
      sql: |
        CREATE TEMP TABLE $coverage_counted AS
          SELECT $micros // $grain * $grain AS start, count(*) AS n
          FROM $table AS s WHERE $within
          GROUP BY 1;
        -- Panes are rebuilt from the last refresh on, or from the first stretch that has changed.
        SET VARIABLE $coverage_stale = least(getvariable('$coverage_last'),
          (SELECT min(start) FROM $coverage_counted AS counted FULL JOIN $coverage_rows AS known USING (start)
           WHERE start >= getvariable('$coverage_recount') AND counted.n IS DISTINCT FROM known.n));
    - for: level
      from: greatest(getvariable('$coverage_stale'), getvariable('$coverage_now') - $retention)
      to: getvariable('$coverage_now')
      sql: |
        DELETE FROM $panes WHERE pane + $width > getvariable('$coverage_stale')
          OR pane + $width <= getvariable('$coverage_now') - $retention;
        INSERT INTO $panes $select
        ORDER BY pane;
    - for: source
      sql: |
        DELETE FROM $coverage_rows
          WHERE start >= getvariable('$coverage_recount') OR start < getvariable('$coverage_oldest');
        INSERT INTO $coverage_rows SELECT * FROM $coverage_counted;
        DROP TABLE $coverage_counted;
        CREATE OR REPLACE TYPE $coverage_state AS ENUM (
          SELECT unnest([CAST(getvariable('$coverage_now') AS VARCHAR), current_setting('TimeZone')]));
    - sql: |
        COMMIT;
  teardown.sql:
    - for: source
      sql: |
        DROP TYPE IF EXISTS $coverage_state;
        DROP TABLE IF EXISTS $coverage_rows;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes;

apply: |
  Run these in the database that has your tables, and in the time zone that your queries use.

  1. Run `setup.sql` once.
  2. Run `refresh.sql` now, and then about as often as the queries run. It is one transaction, and
     safe to repeat.
  3. Run each rewritten query in place of its original.

  A query reads raw rows for all the time since the last refresh, so a missed refresh only makes it
  slower. So does a session in another zone, if the query reads the calendar.
  A row that arrives late shows after the next refresh. If you break the promise `append_only`,
  or upgrade DuckDB, whose hashes may change, undo the plan and apply it again.
undo: |
  Go back to the original queries, stop running `refresh.sql`, and run `teardown.sql`.
