# ClickHouse 26.7. docs/reference/profiles.md explains the keys.
version: 1
name: ClickHouse

# Rough nanoseconds, from timing the statements of test/engines/sql/bench.sh.
costs:
  {op: 4e6, item: 15, select: 10, add: 5, order: 80, feed: 60, keep: 1000, state: 1e5, stored_state: 1.5e4,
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
  clock: now()
  shift:
    months: addMonths($0, $1)
    days: addDays($0, $1)
    seconds: addSeconds($0, $1)
    micros: addMicroseconds($0, $1)
  days: $0
  bare_time: $0
  round_down: (intDiv($0, $1) * $1)
  date_trunc: {second: &trunc 'date_trunc($*)', minute: *trunc, hour: *trunc, day: *trunc, week: *trunc,
               month: *trunc, quarter: *trunc, year: *trunc}
  date_part: {second: &part 'date_part($*)', minute: *part, hour: *part, day: *part, dow: *part, isodow: *part,
              doy: *part, week: *part, month: *part, quarter: *part, year: *part}
  never_fails:
    time_shift: &wraps It wraps around.
    integer_arithmetic: *wraps
    call: {tinyint: *wraps, smallint: *wraps, integer: *wraps, ln: &nan It gives NaN., log2: *nan, log10: *nan,
           sqrt: *nan}
  store:
    schema: Readers of the user's database have no grant on it.
    # The TTL goes by the real time.
    since: toUnixTimestamp64Micro(now64(6))
    # Views miss attached parts and another replica's inserts. So panes serve a span only if the
    # views have seen as many rows in it as the reader can.
    matched: (SELECT until FROM $panes_matched)
    zone: (SELECT if(zone = timezone() || serverTimezone(), toInt64(4e18), 0) FROM $coverage_zone)
    fixed_lengths: Its times are instants, so an hour is the same in any zone.
    # A date or a text is read in the column's zone or in the session's, as their types have it.
    bound: >-
      toUnixTimestamp64Micro($tightest(toDateTime64($0, 6),
      toDateTime64($0, 6, assumeNotNull((SELECT timezoneOf(assumeNotNull(any(s.$column))) FROM $table AS s WHERE false)))))
    same_buckets: (SELECT timezoneOf(assumeNotNull(any(s.$column))) FROM $table AS s WHERE false) = timezone()
    date:
      micros: (toInt64(toInt32(toDate32(assumeNotNull($0)))) * 86400000000)
      instant: addDays(toDate32('1970-01-01'), intDiv($0 + 86399999999, 86400000000))
    # A view that named a column would fail every insert once that column was renamed.
    matcher: COLUMNS($0)
    pick: tupleElement(tuple(CAST(NULL AS Nullable($2)), $1), 1 + asap_same) AS $0
  # For a profile with scripts of its own. Before a backfill there are no panes at all.
  coverage.since: >-
    (SELECT if(countIf(done) = 0, toInt64(4e18),
    greatest(maxIf(started, done), toUnixTimestamp64Micro(now64(6)) - 300000000)) FROM $coverage)
  # An Enum may have gained values since, and a union of two Enums is a number.
  stored_text: CAST($0, assumeNotNull((SELECT toTypeName(any(s.$column)) FROM $table AS s WHERE false)))
  query: "$0\nSETTINGS join_use_nulls = 1"
  step: {inlined: $0 AS ($1), shared: $0 AS ($1), constant: assumeNotNull((SELECT $1)) AS $0}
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
     text: String, uuid: UUID, date: Date32, timestamp: DateTime64(6)}
  cast: CAST($0 AS Nullable($1))
  convert:
    constant: {decimal: CAST($0 AS $1), date: &cast CAST($0 AS Nullable($1)), timestamp: *cast, i128: *cast, uuid: *cast}
    uuid: {text: *cast}
    i1: {i64: *cast}
    # A sum of no rows is NULL only if its column is Nullable, so these leave that as it is.
    i64: {i128: &widen ($0 + CAST(0 AS $1)), f64: *cast, decimal: *widen, text: *cast}
    i128: {i64: *cast, f64: *cast}
    f32: {f64: *cast}
    f64: {i64: CAST(round($0) AS Nullable($1)), i128: CAST(round($0) AS Nullable($1))}
    decimal: {f64: *cast, decimal: *widen}
    date: {timestamp: *cast}
    timestamp: {date: toDate($0)}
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
    lower: lower($0)
    upper: upper($0)
    epoch: extract(epoch FROM $0)
    placeholder: '{p$1:String}'
    sample_share: ($0 / ($0 - 1))
    pair: tuple($*)
    first_of: tupleElement($0, 1)
    second_of: tupleElement($0, 2)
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
    stddev_samp: stddevSampStable($distincttoFloat64($0))$over
    var_samp: varSampStable($distincttoFloat64($0))$over
    quantile_disc: >-
      arrayElementOrNull(arraySort(groupArray($distinct$0)$over),
      toInt64(greatest(1, ceil($1 * count($distinct$0)$over * (1 - 1e-15)))))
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
    is_not_of_session: timezoneOf($0) <> timezone()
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
    call:
      {log: takes log for the natural logarithm, week: starts a week on Sunday,
       quantile: interpolates a quantile, argmax: &defaults gives a default and not NULL for no rows,
       argmin: *defaults, max_by: *defaults, min_by: *defaults}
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
       quantile_cont: *absent, quantile_disc: *absent, percentile_disc: *absent,
       variance: *absent, time_bucket: *absent, starts_with: *absent, ends_with: *absent,
       contains: *absent, mean: *absent}
    operator: {^: *absent}
    ordered_set: *absent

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
    # A tuple cannot be NULL. The state of no rows starts with 0, so any other beats it.
    pair: {build: 'minSimpleState(tuple(-1, $0))', merge: minSimpleState($0), min: 'tupleElement($0, 2)'}
  exact.max:
    build: [maxSimpleState(toNullable($0)), anySimpleState(defaultValueOfArgumentType($0))]
    merge: [maxSimpleState($0), anySimpleState($1)]
    max: ifNull($0, $1)
    pair: {build: 'maxSimpleState(tuple(1, $0))', merge: maxSimpleState($0), max: 'tupleElement($0, 2)'}
  # Of no rows these are NaN, or NULL if the column is Nullable.
  exact.moments:
    build:
      - varPopStableState(toNullable(toFloat64($0)))
      - avgState(toNullable(toFloat64($0)))
      - anySimpleState(defaultValueOfArgumentType(toFloat64($0)))
    merge: [varPopStableMergeState($0), avgMergeState($1), anySimpleState($2)]
    avg: ifNull(finalizeAggregation($1), $2 * nan)
    stdvar: ifNull(finalizeAggregation($0), $2 * nan)
    stddev: sqrt(ifNull(finalizeAggregation($0), $2 * nan))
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
    quantile_disc:
      - CAST(finalizeAggregation($1) AS Array(Float64))
      - sum(arraySum($2)) OVER ($partition ORDER BY $0 ROWS UNBOUNDED PRECEDING) - arraySum($2)
      - greatest(1, ceil($argument * sum(arraySum($2)) OVER ($partition) * (1 - 1e-15))) - $3
      - if($4 > 0, $0 * 64 + nullIf(arrayFirstIndex(up_to -> up_to >= $4, arrayCumSum($2)), 0) - 1, NULL)
      - >-
        min(sign($5) * (1 - 999e-3 * $alpha)
        * exp(abs($5) * log((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha)) - 750))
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
# All that holds rows is in a database of its own. Readers see it only through views, which show
# nothing once the user's table has a row policy.
scripts:
  hide.sql: &hide
    - sql: |
        -- Even a user who may read every database sees no row of the plan's own.
        CREATE ROW POLICY IF NOT EXISTS $plan_owner $on_cluster ON $plan.* USING 1 TO CURRENT_USER;
        CREATE ROW POLICY IF NOT EXISTS $plan_others $on_cluster ON $plan.* USING 0 TO ALL EXCEPT CURRENT_USER;
        -- To undo: DROP ROW POLICY $plan_owner, $plan_others ON $plan.*
  setup.sql:
    - &check_columns
      for: source
      sql: |
        $checks;
    - &check_table
      for: source
      local: true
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
          $table_text || ' has a row policy, so no query could use its panes.');
    - for: source
      sql: |
        SELECT throwIf(count() > 0, $table_text || ' has replicas, whose inserts need views too: use --cluster.')
        FROM system.tables WHERE engine = 'ReplicatedMergeTree'
          AND database = if($schema_text = '', currentDatabase(), $schema_text) AND name = $table_text;
    - &check_hidden
      sql: |
        SELECT throwIf(if((SELECT countIf(type IN ('local_directory', 'replicated')) FROM system.user_directories) = 0,
          1, (SELECT count() FROM system.row_policies WHERE database = '$plan')) = 0, 'Run hide.sql first.');
    - &check_home
      sql: |
        SELECT throwIf(count() > 0,
          'This plan is applied in another database. Name each table with its database, and export again.')
        FROM system.tables WHERE startsWith(name, '$plan_') AND database NOT IN (currentDatabase(), '$plan');
    - &make_database
      sql: |
        CREATE DATABASE IF NOT EXISTS $plan $on_cluster;
    - for: source
      sql: |
        CREATE TABLE IF NOT EXISTS $plan.$coverage (started Int64, n UInt64) ENGINE = MergeTree ORDER BY tuple();
        CREATE TABLE IF NOT EXISTS $plan.$coverage_cutoff (cutoff Int64) ENGINE = MergeTree ORDER BY tuple();
        -- How many rows the views have seen in each stretch of time. The tag 2 marks a finished backfill.
        CREATE TABLE IF NOT EXISTS $plan.$coverage_rows (start Int64, tag UInt8, n UInt64)
        ENGINE = SummingMergeTree PARTITION BY tag ORDER BY start
        TTL toDateTime(least(intDiv(start + $grain + $reach, 1000000), 4000000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1;
    - &watch_table
      for: source
      local: true
      rows: &watched |-
        (WITH replaceRegexpAll(toTypeName(tuple(0, $matchers)), 'LowCardinality[(]|[)]', '')
            || if($zoned > 0, serverTimezone(), '') || if($zoned > 1, timezone(), '')
            = assumeNotNull((SELECT any(types) FROM $plan.$coverage_setup)) AS asap_same
          SELECT $picks FROM $table WHERE asap_same)
      sql: |
        -- Once a column has another type or name, the views skip every row, and queries read raw rows.
        CREATE TABLE IF NOT EXISTS $plan.$coverage_setup $on_cluster ENGINE = MergeTree ORDER BY tuple() AS
        SELECT now() AS at, timezone() || serverTimezone() AS zone,
          replaceRegexpAll(toTypeName(any(tuple(0, $matchers))), 'LowCardinality[(]|[)]', '')
          || if($zoned > 0, serverTimezone(), '') || if($zoned > 1, timezone(), '') AS types
        FROM $table WHERE false;
        CREATE VIEW IF NOT EXISTS $coverage_zone $on_cluster DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT any(zone) AS zone FROM $plan.$coverage_setup;
        CREATE VIEW IF NOT EXISTS $plan.$coverage_changes $on_cluster AS
        SELECT toUInt64(max(create_time)) AS at FROM system.mutations
        WHERE database = if($schema_text = '', currentDatabase(), $schema_text) AND table = $table_text
          AND (match(command, '^[(]?(UPDATE|DELETE|APPLY PATCHES|(CLEAR|MATERIALIZE) COLUMN)')
            OR match(command, '^[(]?(DROP|RENAME) COLUMN') AND multiSearchAny(translate(command, '`)', '  '),
              arrayMap(name -> ' ' || translate(name, '`)', '  ') || ' ', [$names])));
        -- A view cannot tell which database its reader has in mind, so a policy in any of them counts.
        CREATE VIEW IF NOT EXISTS $plan.$coverage_policies $on_cluster AS
        SELECT if((SELECT count() FROM system.server_settings
            WHERE empty(serverUUID()) AND name = 'config-file' AND value = 'config.xml') > 0, 0,
          (SELECT count() FROM system.row_policies WHERE $schema_text IN ('', database)
            AND (table IN ($table_text, left($table_text, length($table_text) - length('$local')))
              OR table = '' AND NOT startsWith(database, 'asap_')))) AS n;
        CREATE MATERIALIZED VIEW IF NOT EXISTS $plan.$coverage_rows_view $on_cluster TO $plan.$coverage_rows$local
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT t - t % $grain AS start,
          toUInt8(ifNull(t < (SELECT minOrNull(cutoff) FROM $plan.$coverage_cutoff), 1)) AS tag, count() AS n
        FROM (SELECT $micros AS t FROM $rows AS s WHERE $within) WHERE t >= 0
        GROUP BY start, tag;
    - for: level
      tag: &early toUInt8(ifNull($0 < (SELECT minOrNull(cutoff) FROM $plan.$coverage_cutoff), 1))
      sql: |
        CREATE TABLE IF NOT EXISTS $plan.$panes
        ENGINE = AggregatingMergeTree PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(clamp(intDiv(pane + $width + $retention, 1000000), 0, 4000000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
    - &watch_levels
      for: level
      local: true
      tag: *early
      rows: *watched
      sql: |
        CREATE MATERIALIZED VIEW IF NOT EXISTS $plan.$panes_view $on_cluster TO $plan.$panes$local
        DEFINER = CURRENT_USER SQL SECURITY DEFINER AS $select;
    - &show_levels
      for: level
      from: tupleElement(asap_seen, 1)
      before: tupleElement(asap_seen, 2)
      sql: |
        CREATE VIEW IF NOT EXISTS $panes $on_cluster DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT * FROM $plan.$panes WHERE (SELECT n FROM $plan.$coverage_policies) = 0;
        -- An insert may be in the table and not yet in the panes, so the last two minutes are counted apart.
        CREATE VIEW IF NOT EXISTS $panes_seen $on_cluster DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
        SELECT greatest(0, intDiv(toUnixTimestamp64Micro(now64(6)) - 60000000 - $retention + $width - 1, $width)
            * $width) AS oldest,
          greatest(oldest, intDiv(toUnixTimestamp64Micro(now64(6)) - 120000000, $grain) * $grain) AS recent,
          sumIf(n, tag < 2 AND start < recent) AS older, sumIf(n, tag < 2 AND start >= recent) AS newer,
          maxIf(n, tag = 2) > assumeNotNull((SELECT at FROM $plan.$coverage_changes)) AS is_kept_up
        FROM $plan.$coverage_rows WHERE start >= oldest AND (SELECT n FROM $plan.$coverage_policies) = 0;
        -- The time up to which the views have seen as many rows as the reader can.
        CREATE VIEW IF NOT EXISTS $panes_matched $on_cluster SQL SECURITY INVOKER AS
        WITH (SELECT oldest, recent, older, newer, is_kept_up FROM $panes_seen) AS asap_seen
        SELECT multiIf(NOT tupleElement(asap_seen, 5)
            OR tupleElement(asap_seen, 3) <> (SELECT count() FROM $table AS s WHERE $within), toInt64(0),
          tupleElement(asap_seen, 4) <> (SELECT count() FROM $table AS s WHERE $beyond), tupleElement(asap_seen, 2),
          toInt64(4e18)) AS until;
    - &set_cutoff
      for: source
      from: $now
      sql: |
        -- The cutoff is later than every row that the views may not have seen.
        INSERT INTO $plan.$coverage_cutoff
        SELECT greatest($now, ifNull(max($micros), 0)) + 60000000 FROM $table AS s WHERE $within;
  backfill.sql: &backfill
    - for: source
      sql: |
        -- Until the last statement, queries read only raw rows.
        ALTER TABLE $plan.$coverage_rows$local $on_cluster DROP PARTITION 2 SETTINGS alter_sync = 2;
        TRUNCATE TABLE $plan.$coverage SETTINGS alter_sync = 2;
    # Views get a retried insert even if the table drops it, so both must drop it or neither.
    - for: level
      local: true
      sql: |
        SELECT throwIf(uniqExact(match(engine_full, 'non_replicated_deduplication_window = [1-9]')
            OR match(engine, '^(Replicated|Shared)')
              AND NOT match(engine_full, ' replicated_deduplication_window = 0')) > 1,
          'Give $panes$local and $coverage_rows$local the deduplication window of your table. README.md says how.')
        FROM system.tables WHERE (database, name) IN (('$plan', '$panes$local'), ('$plan', '$coverage_rows$local'),
          (if($schema_text = '', currentDatabase(), $schema_text), $table_text));
    - for: source
      from: greatest(0, $now - $reach - 120000000)
      before: &cutoff assumeNotNull((SELECT min(cutoff) FROM $plan.$coverage_cutoff))
      sql: |
        INSERT INTO $plan.$coverage SELECT $now, count() FROM $table AS s WHERE $within;
    - for: level
      sql: |
        ALTER TABLE $plan.$panes$local $on_cluster DROP PARTITION 1 SETTINGS alter_sync = 2;
    - for: source
      from: &counted_since assumeNotNull((SELECT greatest(0, max(started) - $reach - 120000000) FROM $plan.$coverage))
      before: *cutoff
      sql: |
        ALTER TABLE $plan.$coverage_rows$local $on_cluster DROP PARTITION 1 SETTINGS alter_sync = 2;
        INSERT INTO $plan.$coverage_rows SETTINGS distributed_foreground_insert = 1
        SELECT t - t % $grain AS start, 1, count()
        FROM (SELECT $micros AS t FROM $table AS s WHERE $within)
        GROUP BY start;
        SELECT throwIf(replaceRegexpAll(toTypeName(any(tuple(0, $matchers))), 'LowCardinality[(]|[)]', '')
            || if($zoned > 0, serverTimezone(), '') || if($zoned > 1, timezone(), '')
            <> (SELECT any(types) FROM $plan.$coverage_setup),
          'A column or the time zone has changed since setup.sql. Undo the plan and apply it again.')
        FROM $table WHERE false;
    - for: root
      from: assumeNotNull((SELECT greatest(0, max(started) - $retention) FROM $plan.$coverage))
      before: *cutoff
      tag: toUInt8(1)
      sql: |
        INSERT INTO $plan.$panes SETTINGS distributed_foreground_insert = 1 $select;
    - for: source
      from: *counted_since
      before: *cutoff
      sql: |
        -- A row that arrived meanwhile with a time before the cutoff might be counted twice.
        INSERT INTO $plan.$coverage_rows SETTINGS distributed_foreground_insert = 1
        SELECT toInt64(4e18), 2, assumeNotNull((SELECT toUInt64(min(at)) FROM $plan.$coverage_setup)) + throwIf(
          count() <> (SELECT max(n) FROM $plan.$coverage) OR (SELECT count() FROM $plan.$coverage_cutoff) = 0,
          'Older rows arrived during the backfill, or setup.sql did not finish. Run it again.')
        FROM $table AS s WHERE $within;
  teardown.sql: &teardown
    - *check_home
    - for: level
      sql: |
        DROP VIEW IF EXISTS $panes_matched $on_cluster SYNC;
        DROP VIEW IF EXISTS $panes_seen $on_cluster SYNC;
        DROP VIEW IF EXISTS $panes $on_cluster SYNC;
    - for: source
      sql: |
        DROP VIEW IF EXISTS $coverage_zone $on_cluster SYNC;
        DROP VIEW IF EXISTS $plan.$coverage_rows_view $on_cluster SYNC;
    - for: level
      sql: |
        DROP VIEW IF EXISTS $plan.$panes_view $on_cluster SYNC;
    - sql: |
        DROP DATABASE IF EXISTS $plan $on_cluster SYNC;

# Each server's views feed its own panes, which queries read through a Distributed table.
cluster_scripts:
  hide.sql: *hide
  setup.sql:
    - *check_columns
    - *check_table
    - *check_hidden
    - *check_home
    - *make_database
    - for: source
      sql: |
        -- Every server has a replica of these two.
        CREATE TABLE IF NOT EXISTS $plan.$coverage $on_cluster (started Int64, n UInt64)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple() SETTINGS replicated_deduplication_window = 0;
        CREATE TABLE IF NOT EXISTS $plan.$coverage_cutoff $on_cluster (cutoff Int64)
        ENGINE = ReplicatedMergeTree('/clickhouse/asap/{database}/{table}', '{shard}-{replica}')
        ORDER BY tuple();
        -- How many rows the views have seen in each stretch of time. The tag 2 marks a finished backfill.
        CREATE TABLE IF NOT EXISTS $plan.$coverage_rows$local $on_cluster (start Int64, tag UInt8, n UInt64)
        ENGINE = ReplicatedSummingMergeTree('/clickhouse/asap/{shard}/{database}/{table}', '{replica}')
        PARTITION BY tag ORDER BY start
        TTL toDateTime(least(intDiv(start + $grain + $reach, 1000000), 4000000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1;
        CREATE TABLE IF NOT EXISTS $plan.$coverage_rows $on_cluster AS $plan.$coverage_rows$local
        ENGINE = Distributed($cluster, $plan, $coverage_rows$local, rand());
    - *watch_table
    - for: level
      local: true
      tag: *early
      sql: |
        CREATE TABLE IF NOT EXISTS $plan.$panes$local $on_cluster
        ENGINE = ReplicatedAggregatingMergeTree('/clickhouse/asap/{shard}/{database}/{table}', '{replica}')
        PARTITION BY tag ORDER BY (pane$keys)
        TTL toDateTime(clamp(intDiv(pane + $width + $retention, 1000000), 0, 4000000000)) + INTERVAL 10 MINUTE
        SETTINGS allow_nullable_key = 1
        EMPTY AS $select;
        CREATE TABLE IF NOT EXISTS $plan.$panes $on_cluster AS $plan.$panes$local
        ENGINE = Distributed($cluster, $plan, $panes$local, rand());
    - *watch_levels
    - *show_levels
    - *set_cutoff
  backfill.sql: *backfill
  teardown.sql: *teardown

apply: |
  Run these in the database that has your tables, for instance with `clickhouse-client --queries-file`.
  Use one administrator's account that will last, since the views run as that user, and the time zone
  that your queries use. Inserts need not stop.

  1. Run `hide.sql`, unless your ClickHouse cannot create row policies, as chDB cannot.
  2. Run `setup.sql`. It first checks your table, and stops if panes of it would be wrong or unsafe.
     From then on, views add each inserted row to the panes, which are in a database of their own. If your
     table drops retried inserts, as a replicated one does, the panes must too, and otherwise they must not.
     So first add your table's window to their `SETTINGS`, as `non_replicated_deduplication_window = 1000`.
     On a cluster they are replicated, and `replicated_deduplication_window = 0` turns that off.
  3. Wait a minute, and until every insert that began before step 2 has ended.
  4. Run `backfill.sql`. It fails if a row from before that minute's end arrives while it runs, as any row
     of today does where the time column is a date. Then run it again: it is safe to repeat.
  5. Let your readers `SELECT` from the new views in your own database, and from nothing in the new one.
     Run each rewritten query in place of its original.

  Until a backfill succeeds, the queries read raw rows. They also do while the table has a row policy,
  wherever the views have missed a row, after a mutation, and after a column that they read changes its
  type or name. That is right but slow, until you undo the plan and apply it again.
undo: |
  Go back to the original queries, and run `teardown.sql`. The last line of `hide.sql` undoes that file.
