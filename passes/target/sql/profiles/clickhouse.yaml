# ClickHouse 26.7. docs/reference/profiles.md explains the keys.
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
  # Before a backfill there are no panes at all, and after it the TTL, which goes by the real time,
  # may have taken the oldest.
  coverage.since: >-
    (SELECT if(countIf(done) = 0, toInt64(4e18),
    greatest(maxIf(started, done), toUnixTimestamp64Micro(now64(6)) - 300000000)) FROM $coverage)
  # Views miss attached parts and another replica's inserts, and know nothing of the reader's row
  # policy. So panes serve a span only if the views have seen as many rows in it as the reader can.
  coverage.matched: (SELECT until FROM $panes_matched)
  # An Enum may have gained values since, and a union of two Enums is a number.
  stored_text: CAST($0, assumeNotNull((SELECT toTypeName(any(s.$column)) FROM $table AS s WHERE false)))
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
  # Unlike =, it takes a text that an Enum lacks.
  in.text: ($0 IN ($1))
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
    like/2: (toString($0) LIKE replaceAll($1, '\\', '\\\\'))
    ilike/2: (toString($0) ILIKE replaceAll($1, '\\', '\\\\'))
    starts_with: startsWith(toString($0), $1)
    ends_with: endsWith(toString($0), $1)
    contains: (position(toString($0), $1) > 0)
    time_bucket: >-
      fromUnixTimestamp64Micro(toUnixTimestamp64Micro(toDateTime64($0, 6, 'UTC'))
      - toInt64(positiveModulo(toUnixTimestamp64Micro(toDateTime64($0, 6, 'UTC')), toInt64($1) * 1000)), 'UTC')
  measure:
    count/0: toInt64(count()$over)
    count: toInt64(count($distinct$0)$over)
    sum: &same $name($distinct$0)$over
    min: *same
    max: *same
    avg: *same
    stddev: stddevPopStable($distincttoFloat64($0))$over
    stdvar: varPopStable($distincttoFloat64($0))$over
    cardinality: toInt64(uniqExact($0)$over)
    quantile: quantileExactInclusive($1)($distincttoFloat64($0))$over
    row_number: &place toInt64($name()$over)
    rank: *place
    dense_rank: *place
  # A time in 1970 stands for its zone, which is probed in January and July of 2025.
  zone:
    session: toDateTime(0)
    column: defaultValueOfArgumentType(assumeNotNull(any($0)))
    is_not_utc: >-
      (timeZoneOffset(addSeconds($0, 1735689600)), timeZoneOffset(addSeconds($0, 1751328000))) <> (0, 0)
    has_summer_time: timeZoneOffset(addSeconds($0, 1735689600)) <> timeZoneOffset(addSeconds($0, 1751328000))
    splits_hours: >-
      (timeZoneOffset(addSeconds($0, 1735689600)) % 3600, timeZoneOffset(addSeconds($0, 1751328000)) % 3600) <> (0, 0)
  is_not:
    i1: NOT match(toTypeName(any($0)), '^(Nullable.)?(Bool|UInt8)')
    i64: NOT match(toTypeName(any($0)), '^(Nullable.)?U?Int(8|16|32|64)')
    i128: NOT match(toTypeName(any($0)), '^(Nullable.)?U?Int(8|16|32|64|128)')
    f32: NOT match(toTypeName(any($0)), '^(Nullable.)?Float32')
    f64: NOT match(toTypeName(any($0)), '^(Nullable.)?Float')
    decimal: NOT match(toTypeName(any($0)), '^(Nullable.)?Decimal.[0-9]+, $1[)]')
    text: NOT match(toTypeName(any($0)), '^(Nullable.)?(String|FixedString|Enum|UUID|IPv)')
    uuid: NOT match(toTypeName(any($0)), '^(Nullable.)?UUID')
    date: NOT match(toTypeName(any($0)), '^(Nullable.)?Date(32)?[)]?$')
    timestamp: NOT match(toTypeName(any($0)), '^(Nullable.)?DateTime')
  differs:
    alias:
      {final: &keyword takes that alias for a keyword, sample: *keyword, prewhere: *keyword,
       paste: *keyword, format: *keyword, settings: *keyword}
    alias_of_column: lets an alias hide the column of that name
    backslash: takes a backslash in text for an escape
    call: {log: takes log for the natural logarithm}
    cast:
      integer: cuts off the fraction in a cast to an integer
      decimal: cuts off digits in a cast to a decimal
      timestamp: cuts off the fraction of a second in a cast to a timestamp
    computed_pattern: takes a backslash in a pattern for an escape
    decimal_column_division: cuts a quotient of decimals to the dividend's digits
    filtered_measure: gives 0 and not NULL where a FILTER leaves no row
    framed_ranking: applies a frame to a ranking
    grouping_sets: gives a subtotal's keys their defaults and not NULL
    null_in_list: ignores NULL in a list
    outer_join: fills an outer join with defaults and not NULL
    single_float: computes with a single float as a double
    sorted_union: sorts and limits only the last SELECT of a union
    tested_fraction: takes a constant such as 0.1 for a double
  translated:
    call:
      {median: It is an estimate., approx_count_distinct: &absent It has none., approx_distinct: *absent,
       approx_median: *absent, approx_percentile_cont: *absent, percentile_cont: *absent,
       quantile_cont: *absent, time_bucket: *absent, starts_with: *absent, ends_with: *absent,
       contains: *absent, mean: *absent}
    operator: {^: *absent}

# Of no rows, an aggregate is its type's default: NULL only if the column is Nullable.
families:
  exact.sum: {build: sumSimpleState($0), merge: sumSimpleState($0), sum: $0}
  exact.count:
    build: sumSimpleState(toInt64($0 IS NOT NULL))
    merge: sumSimpleState($0)
    count: toInt64($0)
  exact.min:
    build: [minSimpleState(toNullable($0)), anySimpleState(defaultValueOfArgumentType($0))]
    merge: [minSimpleState($0), anySimpleState($1)]
    min: ifNull($0, $1)
  exact.max:
    build: [maxSimpleState(toNullable($0)), anySimpleState(defaultValueOfArgumentType($0))]
    merge: [maxSimpleState($0), anySimpleState($1)]
    max: ifNull($0, $1)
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
  # Only at this precision does ClickHouse correct the bias of a middling count. Items are hashed,
  # so that the state's type outlives a change to the column's.
  hll:
    least: {precision: 17}
    most: {precision: 17}
    build: uniqCombined64State($precision)(cityHash64(toNullable($1)))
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
    - &check_columns
      for: source
      sql: |
        $checks;
    - &check_table
      for: source
      sql: |
        SELECT throwIf(count() = 0,
          $table_text || ' must be a plain MergeTree: other engines change rows, or hide inserts from views.')
        FROM system.tables
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND name = $table_text
          AND engine IN ('MergeTree', 'SharedMergeTree', 'ReplicatedMergeTree');
        SELECT throwIf(count() > 0, $table_text || ' is not append_only: a TTL changes rows that queries read.')
        FROM system.tables
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND name = $table_text
          AND (match(splitByString(') ENGINE = ', create_table_query)[1], ' TTL ')
            OR arrayExists(ttl -> toInt64(ttl[2]) * 1000000 * transform(ttl[1],
                ['Second', 'Minute', 'Hour', 'Day', 'Week', 'Month', 'Quarter', 'Year'],
                [1, 60, 3600, 86400, 604800, 2419200, 7689600, 31536000], 0) < $reach,
              extractAllGroups(extract(engine_full, ' TTL .*'),
                'toInterval([A-Za-z]+)[(]([0-9]+)[)](?:,| WHERE| GROUP| DELETE| SETTINGS)')));
        SELECT throwIf(count() > 0,
          $table_text || ' is not append_only: system.mutations has an UPDATE or DELETE of the last week.')
        FROM system.mutations
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND table = $table_text
          AND match(command, '^[(]?(UPDATE|DELETE) ') AND create_time > now() - INTERVAL 7 DAY;
        -- An embedded ClickHouse with no configuration has one user, who may not list policies.
        SELECT throwIf(if(
          (SELECT countIf(params <> '{}') FROM system.user_directories) = 0
            AND (SELECT countIf(name = 'config-file' AND value <> 'config.xml') FROM system.server_settings) = 0,
          0, (SELECT count() FROM system.row_policies WHERE table IN ('', $table_text)
              AND database = if($schema_text = '', currentDatabase(), $schema_text))) > 0,
          $table_text || ' has a row policy, and its panes would show the rows that it hides.');
    - for: source
      sql: |
        SELECT throwIf(count() > 0, $table_text || ' has replicas, whose inserts need views too: use --cluster.')
        FROM system.tables WHERE engine = 'ReplicatedMergeTree'
          AND database = if($schema_text = '', currentDatabase(), $schema_text) AND name = $table_text;
    - for: source
      sql: |
        -- Once a column has another type, the views skip every row, and queries read raw rows.
        CREATE TABLE IF NOT EXISTS $coverage_setup ENGINE = MergeTree ORDER BY tuple() AS
        SELECT now() AS at, toTypeName(any(tuple($columns))) AS types FROM $table AS s WHERE false;
        CREATE VIEW IF NOT EXISTS $coverage_changes DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT count() AS n FROM system.mutations
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND table = $table_text
          AND match(command, '^[(]?(UPDATE|DELETE|APPLY PATCHES|(CLEAR|MATERIALIZE) COLUMN)')
          AND create_time >= (SELECT min(at) FROM $coverage_setup);
        CREATE TABLE IF NOT EXISTS $coverage (started Int64, n UInt64, done Bool)
        ENGINE = MergeTree ORDER BY tuple();
        CREATE TABLE IF NOT EXISTS $coverage_cutoff (cutoff Int64) ENGINE = MergeTree ORDER BY tuple();
        -- How many rows the views have seen in each stretch of time.
        CREATE TABLE IF NOT EXISTS $coverage_rows (start Int64, tag UInt8, n UInt64)
        ENGINE = SummingMergeTree PARTITION BY tag ORDER BY start
        TTL toDateTime(intDiv(start + $grain + $reach, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1;
        CREATE MATERIALIZED VIEW IF NOT EXISTS $coverage_rows_view TO $coverage_rows
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT t - t % $grain AS start, toUInt8(ifNull(t < (SELECT minOrNull(cutoff) FROM $coverage_cutoff), 1)) AS tag,
          count() AS n
        FROM (SELECT toUnixTimestamp64Micro(toDateTime64(assumeNotNull(s.$time), 6, 'UTC')) AS t FROM $table AS s
          WHERE s.$time IS NOT NULL AND toTypeName(tuple($columns)) = (SELECT any(types) FROM $coverage_setup))
        GROUP BY start, tag;
    - for: level
      tag: &early toUInt8(ifNull($0 < (SELECT minOrNull(cutoff) FROM $coverage_cutoff), 1))
      only_if: &same_types toTypeName(tuple($columns)) = (SELECT any(types) FROM $coverage_setup)
      sql: |
        CREATE TABLE IF NOT EXISTS $panes
        ENGINE = AggregatingMergeTree PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(intDiv(pane + $width + $retention, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
        CREATE MATERIALIZED VIEW IF NOT EXISTS $panes_view TO $panes
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS $select;
    - for: level
      sql: |
        -- The time up to which the views have seen as many rows as the reader can. An insert
        -- may be in the table and not yet in the panes, so the last two minutes are counted apart.
        CREATE VIEW IF NOT EXISTS $panes_matched SQL SECURITY INVOKER AS
        WITH assumeNotNull((SELECT intDiv(greatest(max(started), toUnixTimestamp64Micro(now64(6)) - 360000000)
            - $retention + $width - 1, $width) * $width FROM $coverage)) AS asap_oldest,
          assumeNotNull((SELECT intDiv(toUnixTimestamp64Micro(now64(6)) - 120000000, $width) * $width)) AS asap_recent
        SELECT multiIf(
          (SELECT n FROM $coverage_changes) > 0
            OR (SELECT sum(n) FROM $coverage_rows WHERE start >= asap_oldest AND start < asap_recent)
            <> (SELECT count() FROM $table AS s WHERE s.$time >= fromUnixTimestamp64Micro(asap_oldest)
                AND s.$time < fromUnixTimestamp64Micro(asap_recent)), toInt64(0),
          (SELECT sum(n) FROM $coverage_rows WHERE start >= asap_recent)
            <> (SELECT count() FROM $table AS s WHERE s.$time >= fromUnixTimestamp64Micro(asap_recent)),
          asap_recent, toInt64(4e18)) AS until;
    - for: source
      sql: &set_cutoff |
        -- The cutoff is later than every row that the views may not have seen.
        INSERT INTO $coverage_cutoff
        SELECT greatest($now, ifNull(max(toUnixTimestamp64Micro(toDateTime64(s.$time, 6))), 0)) + 60000000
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
          'Give $panes and $coverage_rows the deduplication window of your table. README.md says how.')
        FROM system.tables WHERE (database, name) IN ((currentDatabase(), '$panes'),
          (currentDatabase(), '$coverage_rows'), (if($schema_text = '', currentDatabase(), $schema_text), $table_text));
    - &count_before
      for: source
      sql: |
        INSERT INTO $coverage SELECT $now, count(), false FROM $table AS s
        WHERE s.$time >= fromUnixTimestamp64Micro($now - $reach)
          AND s.$time < fromUnixTimestamp64Micro((SELECT min(cutoff) FROM $coverage_cutoff));
    - for: level
      sql: |
        ALTER TABLE $panes DROP PARTITION 1;
    - for: source
      sql: |
        ALTER TABLE $coverage_rows DROP PARTITION 1;
    - &fill_counts
      for: source
      sql: |
        INSERT INTO $coverage_rows SELECT t - t % $grain AS start, 1, count()
        FROM (SELECT toUnixTimestamp64Micro(toDateTime64(assumeNotNull(s.$time), 6, 'UTC')) AS t FROM $table AS s
          WHERE s.$time >= fromUnixTimestamp64Micro((SELECT max(started) - $reach FROM $coverage))
            AND s.$time < fromUnixTimestamp64Micro((SELECT min(cutoff) FROM $coverage_cutoff))
            AND toTypeName(tuple($columns)) = (SELECT any(types) FROM $coverage_setup))
        GROUP BY start SETTINGS distributed_foreground_insert = 1;
    - &fill
      for: root
      from: (SELECT max(started) - $retention FROM $coverage)
      before: (SELECT min(cutoff) FROM $coverage_cutoff)
      tag: toUInt8(1)
      only_if: *same_types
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
        DROP VIEW IF EXISTS $coverage_rows_view;
        DROP VIEW IF EXISTS $coverage_changes;
    - for: level
      sql: |
        DROP VIEW IF EXISTS $panes_view;
        DROP VIEW IF EXISTS $panes_matched;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes;
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage_rows;
        DROP TABLE IF EXISTS $coverage_cutoff;
        DROP TABLE IF EXISTS $coverage_setup;

# Each server's views feed its own panes, which queries read through a Distributed table.
cluster_scripts:
  setup.sql:
    - *check_columns
    - {<<: *check_table, local: true}
    - for: source
      sql: |
        -- Every server has a replica of these two.
        CREATE TABLE IF NOT EXISTS $coverage ON CLUSTER $cluster (started Int64, n UInt64, done Bool)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple() SETTINGS replicated_deduplication_window = 0;
        CREATE TABLE IF NOT EXISTS $coverage_cutoff ON CLUSTER $cluster (cutoff Int64)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple();
    - for: source
      local: true
      sql: |
        -- Once a column has another type, the views skip every row, and queries read raw rows.
        CREATE TABLE IF NOT EXISTS $coverage_setup ON CLUSTER $cluster ENGINE = MergeTree ORDER BY tuple() AS
        SELECT now() AS at, toTypeName(any(tuple($columns))) AS types FROM $table AS s WHERE false;
        CREATE VIEW IF NOT EXISTS $coverage_changes ON CLUSTER $cluster
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT count() AS n FROM system.mutations
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND table = $table_text
          AND match(command, '^[(]?(UPDATE|DELETE|APPLY PATCHES|(CLEAR|MATERIALIZE) COLUMN)')
          AND create_time >= (SELECT min(at) FROM $coverage_setup);
        -- How many rows the views have seen in each stretch of time.
        CREATE TABLE IF NOT EXISTS $coverage_rows$local ON CLUSTER $cluster (start Int64, tag UInt8, n UInt64)
        ENGINE = ReplicatedSummingMergeTree('/clickhouse/asap/{shard}/{database}/{table}', '{replica}')
        PARTITION BY tag ORDER BY start
        TTL toDateTime(intDiv(start + $grain + $reach, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1;
        CREATE TABLE IF NOT EXISTS $coverage_rows ON CLUSTER $cluster AS $coverage_rows$local
        ENGINE = Distributed($cluster, currentDatabase(), $coverage_rows$local, rand());
        CREATE MATERIALIZED VIEW IF NOT EXISTS $coverage_rows_view ON CLUSTER $cluster TO $coverage_rows$local
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT t - t % $grain AS start, toUInt8(ifNull(t < (SELECT minOrNull(cutoff) FROM $coverage_cutoff), 1)) AS tag,
          count() AS n
        FROM (SELECT toUnixTimestamp64Micro(toDateTime64(assumeNotNull(s.$time), 6, 'UTC')) AS t FROM $table AS s
          WHERE s.$time IS NOT NULL AND toTypeName(tuple($columns)) = (SELECT any(types) FROM $coverage_setup))
        GROUP BY start, tag;
    - for: level
      local: true
      tag: *early
      only_if: *same_types
      sql: |
        CREATE TABLE IF NOT EXISTS $panes$local ON CLUSTER $cluster
        ENGINE = ReplicatedAggregatingMergeTree('/clickhouse/asap/{shard}/{database}/{table}', '{replica}')
        PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(intDiv(pane + $width + $retention, 1000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
        CREATE TABLE IF NOT EXISTS $panes ON CLUSTER $cluster AS $panes$local
        ENGINE = Distributed($cluster, currentDatabase(), $panes$local, rand());
        CREATE MATERIALIZED VIEW IF NOT EXISTS $panes_view ON CLUSTER $cluster TO $panes$local
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS $select;
    - for: level
      sql: |
        -- The time up to which the views have seen as many rows as the reader can. An insert
        -- may be in the table and not yet in the panes, so the last two minutes are counted apart.
        CREATE VIEW IF NOT EXISTS $panes_matched ON CLUSTER $cluster SQL SECURITY INVOKER AS
        WITH assumeNotNull((SELECT intDiv(greatest(max(started), toUnixTimestamp64Micro(now64(6)) - 360000000)
            - $retention + $width - 1, $width) * $width FROM $coverage)) AS asap_oldest,
          assumeNotNull((SELECT intDiv(toUnixTimestamp64Micro(now64(6)) - 120000000, $width) * $width)) AS asap_recent
        SELECT multiIf(
          (SELECT n FROM $coverage_changes) > 0
            OR (SELECT sum(n) FROM $coverage_rows WHERE start >= asap_oldest AND start < asap_recent)
            <> (SELECT count() FROM $table AS s WHERE s.$time >= fromUnixTimestamp64Micro(asap_oldest)
                AND s.$time < fromUnixTimestamp64Micro(asap_recent)), toInt64(0),
          (SELECT sum(n) FROM $coverage_rows WHERE start >= asap_recent)
            <> (SELECT count() FROM $table AS s WHERE s.$time >= fromUnixTimestamp64Micro(asap_recent)),
          asap_recent, toInt64(4e18)) AS until;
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
          'Give $panes$local and $coverage_rows$local the deduplication window of your table. README.md says how.')
        FROM system.tables WHERE (database, name) IN ((currentDatabase(), '$panes$local'),
          (currentDatabase(), '$coverage_rows$local'),
          (if($schema_text = '', currentDatabase(), $schema_text), $table_text || '$local'));
    - *count_before
    - for: level
      sql: |
        ALTER TABLE $panes$local ON CLUSTER $cluster DROP PARTITION 1 SETTINGS alter_sync = 2;
    - for: source
      sql: |
        ALTER TABLE $coverage_rows$local ON CLUSTER $cluster DROP PARTITION 1 SETTINGS alter_sync = 2;
    - *fill_counts
    - <<: *fill
      sql: |
        INSERT INTO $panes SETTINGS distributed_foreground_insert = 1 $select;
    - *count_after
  teardown.sql:
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage ON CLUSTER $cluster SYNC;
        DROP VIEW IF EXISTS $coverage_rows_view ON CLUSTER $cluster SYNC;
        DROP VIEW IF EXISTS $coverage_changes ON CLUSTER $cluster SYNC;
    - for: level
      sql: |
        DROP VIEW IF EXISTS $panes_view ON CLUSTER $cluster SYNC;
        DROP VIEW IF EXISTS $panes_matched ON CLUSTER $cluster SYNC;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes ON CLUSTER $cluster SYNC;
        DROP TABLE IF EXISTS $panes$local ON CLUSTER $cluster SYNC;
    - for: source
      sql: |
        DROP TABLE IF EXISTS $coverage_rows ON CLUSTER $cluster SYNC;
        DROP TABLE IF EXISTS $coverage_rows$local ON CLUSTER $cluster SYNC;
        DROP TABLE IF EXISTS $coverage_cutoff ON CLUSTER $cluster SYNC;
        DROP TABLE IF EXISTS $coverage_setup ON CLUSTER $cluster SYNC;

apply: |
  Run these in the database that has your tables, for instance with `clickhouse-client --queries-file`.
  Inserts need not stop.

  1. Run `setup.sql`, as an administrator whose account will last: its views run as that user. It first
     checks your table, and stops if panes of it would be wrong or unsafe.
     From then on, views add each inserted row to the panes. If your table drops
     retried inserts, as a replicated one does, the panes must too, and otherwise they must not. So first
     add your table's window to their `SETTINGS`, as `non_replicated_deduplication_window = 1000`. On a
     cluster they are replicated, and `replicated_deduplication_window = 0` turns that off.
  2. Wait a minute, and until every insert that began before step 1 has ended.
  3. Run `backfill.sql`. It fails if a row from before that minute's end arrives while it runs. Then
     run it again: it is safe to repeat.
  4. Let your readers `SELECT` from the new tables, and run each rewritten query in place of its original.

  Until a backfill succeeds, the queries read raw rows. They also do wherever the views have missed a
  row, after a mutation, and after a column that they read changes its type. That is right but slow,
  until you undo the plan and apply it again. Undo it before you rename such a column, or give the
  table a row policy.
undo: |
  Go back to the original queries, and run `teardown.sql`.
