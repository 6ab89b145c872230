# DuckDB 1.4, with no extension and none of ASAP's kernels. docs/profiles.md explains the keys.
version: 1
name: DuckDB
base: embedded

# Rough nanoseconds, from timing the statements of test/engines/sql/bench.sh.
costs:
  {op: 1e6, item: 25, select: 10, add: 5, order: 70, feed: 100, keep: 300, state: 2e5, stored_state: 4e4,
   kernel: 4}
stored_gb_second: 0.0025

spellings:
  now: epoch_us(CAST(now() AS TIMESTAMP))
  micros: epoch_us(CAST($0 AS TIMESTAMP))
  item: hash($*)
  coverage:
    since: (SELECT max(refreshed) FROM $coverage)
    until: (SELECT max(refreshed) FROM $coverage)

families:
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
        -- When the panes were last refreshed, and how many rows each stretch of time had then.
        CREATE TABLE IF NOT EXISTS $coverage AS SELECT CAST(0 AS BIGINT) AS refreshed;
        CREATE TABLE IF NOT EXISTS $coverage_rows (start BIGINT, n BIGINT);
    - for: level
      to: '0'
      sql: |
        CREATE TABLE IF NOT EXISTS $panes AS $select
        LIMIT 0;
  refresh.sql:
    - sql: |
        BEGIN TRANSACTION;
    - for: source
      sql: |
        SET VARIABLE $coverage_last = (SELECT max(refreshed) FROM $coverage);
        SET VARIABLE $coverage_now = greatest($now, getvariable('$coverage_last'));
        -- Rows are counted by stretch in the last five minutes. Further back, only if their total has changed.
        SET VARIABLE $coverage_oldest = greatest(getvariable('$coverage_now') - $reach,
          getvariable('$coverage_last') - $lateness) // $grain * $grain;
        SET VARIABLE $coverage_recent = greatest(getvariable('$coverage_oldest'),
          (getvariable('$coverage_last') - 300000000) // $grain * $grain);
        SET VARIABLE $coverage_recount = CASE WHEN
          (SELECT count(*) FROM $table AS s
           WHERE s.$time >= make_timestamp(getvariable('$coverage_oldest'))
             AND s.$time < make_timestamp(getvariable('$coverage_recent'))) =
          (SELECT coalesce(sum(n), 0) FROM $coverage_rows
           WHERE start >= getvariable('$coverage_oldest') AND start < getvariable('$coverage_recent'))
          THEN getvariable('$coverage_recent') ELSE getvariable('$coverage_oldest') END;
        CREATE TEMP TABLE $coverage_counted AS
          SELECT epoch_us(CAST(s.$time AS TIMESTAMP)) // $grain * $grain AS start, count(*) AS n
          FROM $table AS s
          WHERE s.$time >= make_timestamp(getvariable('$coverage_recount'))
            AND s.$time < make_timestamp(getvariable('$coverage_now') // $grain * $grain)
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
        UPDATE $coverage SET refreshed = getvariable('$coverage_now');
    - sql: |
        COMMIT;
  teardown.sql:
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage;
        DROP TABLE IF EXISTS $coverage_rows;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes;

apply: |
  Run these in the database that has your tables, with the time zone set to UTC.

  1. Run `setup.sql` once.
  2. Run `refresh.sql` now, and then about as often as the queries run. It is one transaction, and
     safe to repeat.
  3. Run each rewritten query in place of its original.

  A query reads raw rows for all the time since the last refresh, so a missed refresh only makes it
  slower. A row that arrives late, or is deleted, shows after the next refresh. After an `UPDATE`, or
  an upgrade of DuckDB, whose hashes may change, undo the plan and apply it again.
undo: |
  Go back to the original queries, stop running `refresh.sql`, and run `teardown.sql`.
