# ClickHouse 26.7. docs/profiles.md explains the keys.
version: 1
name: ClickHouse

# Rough nanoseconds, from timing the statements of test/engines/sql/bench.sh.
costs:
  {op: 2e6, item: 25, select: 25, add: 5, order: 80, feed: 60, keep: 1000, state: 1e5, stored_state: 1.5e4,
   kernel: 1, insert_every: 1e10}
stored_gb_second: 0.0025

spellings:
  name: '`$0`'
  name.escape: {'`': '\`', '\': '\\'}
  text: "'$0'"
  text.escape: {"'": "\\'", '\': '\\'}
  text.nul: " || '\\0' || "
  # As a subquery, it is read once for the whole statement.
  now: assumeNotNull((SELECT toInt64(now()) * 1000000))
  instant: fromUnixTimestamp64Micro(toInt64($0), 'UTC')
  micros: toUnixTimestamp64Micro(toDateTime64(assumeNotNull($0), 6, 'UTC'))
  # Views keep the panes current, so there is no `until`. Before a backfill there are no panes at
  # all, and after it the TTL, which goes by the real time, may have taken the oldest.
  coverage.since: >-
    (SELECT if(countIf(done) = 0, toInt64(4e18),
    greatest(maxIf(started, done), toUnixTimestamp64Micro(now64(6)) - 300000000)) FROM $coverage)
  query: "$0\nSETTINGS join_use_nulls = 1"
  step: {inlined: $0 AS ($1), shared: $0 AS ($1)}
  # It groups by one text in about half the time that it takes for a text and a number.
  packed:
    key: concat($*)
    number: reinterpretAsFixedString($0)
    text: reinterpretAsFixedString(ifNull(toInt32(length(toString($0))), -1)), ifNull(toString($0), '')
    any: any($0)
  item: tuple($*)
  tuple: tuple($*)
  fail_if: throwIf($0, $1) = 0
  set: {union: UNION DISTINCT, union.all: UNION ALL}
  frame: {rows: ROWS, range: RANGE}
  join:
    {inner: ALL INNER JOIN, cross: ALL INNER JOIN, left: ALL LEFT JOIN, single: ALL LEFT JOIN,
     right: ALL RIGHT JOIN, full: ALL FULL JOIN, semi: LEFT SEMI JOIN, anti: LEFT ANTI JOIN}
  lacks:
    keyless_join: It fails.
    range_offset: A row whose key is NULL gets its neighbour's frame.
  # Beside a decimal of nine digits, an integer would be cut to 32 bits.
  type:
    {i1: Bool, i64: Int64, i128: Int128, f32: Float32, f64: Float64, decimal: 'Decimal(38, $1)',
     text: String, uuid: UUID, date: Date32, timestamp: "DateTime64(6, 'UTC')"}
  cast: CAST($0 AS Nullable($1))
  convert:
    constant: {decimal: &cast CAST($0 AS Nullable($1)), date: *cast, timestamp: *cast, i128: *cast, uuid: *cast}
    uuid: {text: *cast}
    i1: {i64: *cast}
    i64: {i128: *cast, f64: *cast, decimal: *cast, text: *cast}
    i128: {i64: *cast, f64: *cast}
    f32: {f64: *cast}
    f64: {i64: CAST(round($0) AS Nullable($1)), i128: CAST(round($0) AS Nullable($1))}
    decimal: {f64: *cast}
    date: {timestamp: *cast}
    timestamp:
      date: CAST(CAST($0 AS Nullable(DateTime64(6, 'UTC'))) AS Nullable($1))
  days_between: (toInt64(toDate32($0)) - toInt64(toDate32($1)))
  operator:
    add: ($0 + $1)
    sub: ($0 - $1)
    mul: ($0 * $1)
    div: (toFloat64($0) / toFloat64($1))
    mod: ($0 % nullIf($1, 0))
    pow: pow(toFloat64($0), toFloat64($1))
    eq: ($0 = $1)
    ne: ($0 <> $1)
    lt: ($0 < $1)
    le: ($0 <= $1)
    gt: ($0 > $1)
    ge: ($0 >= $1)
  call:
    is_null: ($0 IS NULL)
    is_not_distinct: ($0 IS NOT DISTINCT FROM $1)
    coalesce: coalesce($*)
    nullif: nullIf($*)
    greatest: greatest($*)
    least: least($*)
    # These wrap around, as they do in the original query.
    tinyint: CAST($0 AS Nullable(Int8))
    smallint: CAST($0 AS Nullable(Int16))
    integer: CAST($0 AS Nullable(Int32))
    utinyint: CAST($0 AS Nullable(UInt8))
    usmallint: CAST($0 AS Nullable(UInt16))
    uinteger: CAST($0 AS Nullable(UInt32))
    ubigint: CAST($0 AS Nullable(UInt64))
    abs: abs($0)
    ceil: ceil($0)
    floor: floor($0)
    round: round($*)
    sqrt: sqrt($0)
    exp: exp($0)
    ln: log($0)
    log2: log2($0)
    log10: log10($0)
    like/2: ($0 LIKE replaceAll($1, '\\', '\\\\'))
    ilike/2: ($0 ILIKE replaceAll($1, '\\', '\\\\'))
    starts_with: startsWith($*)
    ends_with: endsWith($*)
    contains: (position($0, $1) > 0)
    time_bucket: >-
      fromUnixTimestamp64Micro(toUnixTimestamp64Micro(toDateTime64($0, 6, 'UTC'))
      - toInt64(positiveModulo(toUnixTimestamp64Micro(toDateTime64($0, 6, 'UTC')), toInt64($1) * 1000)), 'UTC')
  # Of no rows, a nullable argument gives NULL, where another gives 0.
  measure:
    count/0: toInt64(count()$over)
    count: toInt64(count($distinct$0)$over)
    sum: &or_null $name($distincttoNullable($0))$over
    min: *or_null
    max: *or_null
    avg: *or_null
    stddev: stddevPopStable($distincttoNullable(toFloat64($0)))$over
    stdvar: varPopStable($distincttoNullable(toFloat64($0)))$over
    cardinality: toInt64(uniqExact($0)$over)
    quantile: quantileExactInclusive($1)($distincttoNullable(toFloat64($0)))$over
    row_number: &place toInt64($name()$over)
    rank: *place
    dense_rank: *place

families:
  exact.sum: {build: sumSimpleState(toNullable($0)), merge: sumSimpleState($0), sum: $0}
  exact.count:
    build: sumSimpleState(toInt64($0 IS NOT NULL))
    merge: sumSimpleState($0)
    count: toInt64($0)
  exact.min: {build: minSimpleState(toNullable($0)), merge: minSimpleState($0), min: $0}
  exact.max: {build: maxSimpleState(toNullable($0)), merge: maxSimpleState($0), max: $0}
  # Bucket counts, as duckdb.yaml explains. quantileDD does not interpolate between two rows.
  # A row holds 64 neighbouring buckets, since most of an insert's cost is the rows that it writes.
  ddsketch:
    key: >-
      bitShiftRight(toInt32(sign($0) * ceil((greatest(least(log(abs(toFloat64($0))), 800), -750) + 750)
      / log((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)))), 6)
    build: >-
      countResampleState(0, 64, 1)(ifNull(
      bitAnd(toInt32(sign($0) * ceil((greatest(least(log(abs(toFloat64($0))), 800), -750) + 750)
      / log((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)))), 63), 64))
    merge: countResampleMergeState(0, 64, 1)($0)
    quantile:
      - CAST(finalizeAggregation($1) AS Array(Float64))
      - sum(arraySum($2)) OVER ($partition ORDER BY $0 ROWS UNBOUNDED PRECEDING) - arraySum($2)
      - $argument * (sum(arraySum($2)) OVER ($partition) - 1) - $3
      - arrayMap((n, up_to) -> least(up_to, $4 + 1) - greatest(up_to - n, $4), $2, arrayCumSum($2))
      - arrayMap(i -> toInt64(ifNull($0, 0)) * 64 + i, range(64))
      - >-
        sum(if(arrayMax($5) > 0, arraySum(arrayMap((share, bucket) -> if(share > 0, share * sign(bucket)
        * (1 - 999e-3 * $alpha) * exp(abs(bucket) * log((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)) - 750), 0),
        $5, $6)), NULL))
  # Only at this precision does ClickHouse correct the bias of a middling count.
  hll:
    least: {precision: 17}
    most: {precision: 17}
    build: uniqCombined64State($precision)($1)
    merge: uniqCombined64MergeState($precision)($0)
    cardinality: ifNull(finalizeAggregation($0), 0)
  # Each insert's heaviest items, with their exact weights. approx_top_k can lose a heavy item.
  spacesaving:
    key: $items
    build: sumSimpleState(toFloat64($0))
    merge: sumSimpleState($0)
    keep_heaviest: $capacity
    topk: $0
    frequency: coalesce(sumIf($0, $matches), 0)

# Views take every row that is inserted. Those whose time is before a cutoff go to a partition of
# their own, which the backfill replaces. So it disturbs no current row, and late rows still count.
scripts:
  setup.sql:
    - for: source
      sql: |
        CREATE TABLE IF NOT EXISTS $coverage (started Int64, n UInt64, done Bool)
        ENGINE = MergeTree ORDER BY tuple();
        CREATE TABLE IF NOT EXISTS $coverage_cutoff (cutoff Int64) ENGINE = MergeTree ORDER BY tuple();
    - for: level
      tag: &early toUInt8(ifNull($0 < (SELECT minOrNull(cutoff) FROM $coverage_cutoff), 1))
      sql: |
        CREATE TABLE IF NOT EXISTS $panes
        ENGINE = AggregatingMergeTree PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(intDiv(pane + $width + $retention, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
        CREATE MATERIALIZED VIEW IF NOT EXISTS $panes_view TO $panes AS $select;
    - for: source
      sql: &set_cutoff |
        -- The cutoff is later than every row that the views may not have seen.
        INSERT INTO $coverage_cutoff
        SELECT greatest($now, max(toUnixTimestamp64Micro(toDateTime64(s.$time, 6)))) + 60000000
        FROM $table AS s WHERE s.$time >= now();
  backfill.sql:
    - for: source
      sql: |
        -- Until the last statement, queries read only raw rows.
        TRUNCATE TABLE $coverage;
    # Views get a retried insert even if the table drops it, so both must drop it or neither.
    - for: level
      sql: |
        SELECT throwIf(uniqExact(match(engine_full, 'non_replicated_deduplication_window = [1-9]')
            OR match(engine, '^(Replicated|Shared)')
              AND NOT match(engine_full, ' replicated_deduplication_window = 0')) > 1,
          'Give $panes the deduplication window of your table. README.md says how.')
        FROM system.tables WHERE database = currentDatabase() AND name IN ($table_text, '$panes');
    - &count_before
      for: source
      sql: |
        INSERT INTO $coverage SELECT $now, count(), false FROM $table AS s
        WHERE s.$time >= fromUnixTimestamp64Micro($now - $reach)
          AND s.$time < fromUnixTimestamp64Micro((SELECT min(cutoff) FROM $coverage_cutoff));
    - for: level
      sql: |
        ALTER TABLE $panes DROP PARTITION 1;
    - &fill
      for: root
      from: (SELECT max(started) - $retention FROM $coverage)
      before: (SELECT min(cutoff) FROM $coverage_cutoff)
      tag: toUInt8(1)
      sql: |
        INSERT INTO $panes $select;
    - &count_after
      for: source
      sql: |
        -- A row that arrived meanwhile with a time before the cutoff might be counted twice.
        INSERT INTO $coverage
        SELECT (SELECT max(started) FROM $coverage), count(), throwIf(
          count() <> (SELECT max(n) FROM $coverage) OR (SELECT count() FROM $coverage_cutoff) = 0,
          'Older rows arrived during the backfill, or setup.sql did not finish. Run it again.') = 0
        FROM $table AS s
        WHERE s.$time >= fromUnixTimestamp64Micro((SELECT max(started) - $reach FROM $coverage))
          AND s.$time < fromUnixTimestamp64Micro((SELECT min(cutoff) FROM $coverage_cutoff));
  teardown.sql:
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage;
    - for: level
      sql: |
        DROP VIEW IF EXISTS $panes_view;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes;
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage_cutoff;

# Each server's views feed its own panes, which queries read through a Distributed table.
cluster_scripts:
  setup.sql:
    - for: source
      sql: |
        -- Every server has a replica of these two.
        CREATE TABLE IF NOT EXISTS $coverage ON CLUSTER $cluster (started Int64, n UInt64, done Bool)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple() SETTINGS replicated_deduplication_window = 0;
        CREATE TABLE IF NOT EXISTS $coverage_cutoff ON CLUSTER $cluster (cutoff Int64)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple();
    - for: level
      local: true
      tag: *early
      sql: |
        CREATE TABLE IF NOT EXISTS $panes$local ON CLUSTER $cluster
        ENGINE = ReplicatedAggregatingMergeTree('/clickhouse/asap/{shard}/{database}/{table}', '{replica}')
        PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(intDiv(pane + $width + $retention, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
        CREATE TABLE IF NOT EXISTS $panes ON CLUSTER $cluster AS $panes$local
        ENGINE = Distributed($cluster, currentDatabase(), $panes$local, rand());
        CREATE MATERIALIZED VIEW IF NOT EXISTS $panes_view ON CLUSTER $cluster TO $panes$local AS $select;
    - for: source
      sql: *set_cutoff
  backfill.sql:
    - for: source
      sql: |
        -- Until the last statement, queries read only raw rows.
        TRUNCATE TABLE $coverage SETTINGS alter_sync = 2;
    - for: level
      sql: |
        SELECT throwIf(uniqExact(match(engine_full, 'non_replicated_deduplication_window = [1-9]')
            OR match(engine, '^(Replicated|Shared)')
              AND NOT match(engine_full, ' replicated_deduplication_window = 0')) > 1,
          'Give $panes$local the deduplication window of your table. README.md says how.')
        FROM system.tables WHERE database = currentDatabase() AND name IN ($table_text || '$local', '$panes$local');
    - *count_before
    - for: level
      sql: |
        ALTER TABLE $panes$local ON CLUSTER $cluster DROP PARTITION 1 SETTINGS alter_sync = 2;
    - <<: *fill
      sql: |
        INSERT INTO $panes SETTINGS distributed_foreground_insert = 1 $select;
    - *count_after
  teardown.sql:
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage ON CLUSTER $cluster SYNC;
    - for: level
      sql: |
        DROP VIEW IF EXISTS $panes_view ON CLUSTER $cluster SYNC;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes ON CLUSTER $cluster SYNC;
        DROP TABLE IF EXISTS $panes$local ON CLUSTER $cluster SYNC;
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage_cutoff ON CLUSTER $cluster SYNC;

apply: |
  Run these in the database that has your tables, for instance with `clickhouse-client --queries-file`.
  Inserts need not stop.

  1. Run `setup.sql`. From then on, views add each inserted row to the panes. If your table drops
     retried inserts, as a replicated one does, the panes must too, and otherwise they must not. So first
     add your table's window to their `SETTINGS`, as `non_replicated_deduplication_window = 1000`. On a
     cluster they are replicated, and `replicated_deduplication_window = 0` turns that off.
  2. Wait a minute, and until every insert that began before step 1 has ended.
  3. Run `backfill.sql`. It fails if a row from before that minute's end arrives while it runs. Then
     run it again: it is safe to repeat.
  4. Run each rewritten query in place of its original.

  Until a backfill succeeds, the queries read raw rows. Views see only inserts, late ones included. So
  after an update or a deletion, undo the plan and apply it again, and do not use it on a table whose
  engine replaces or collapses rows.
undo: |
  Go back to the original queries, and run `teardown.sql`.
