# Spark SQL 4.1. docs/reference/profiles.md explains the keys.
version: 1
name: Spark

# Rough nanoseconds, from timing the statements of test/engines/sql/bench.sh.
costs:
  {op: 2e8, item: 150, select: 60, add: 20, order: 3000, feed: 400, keep: 1000, state: 5e5, stored_state: 1e5,
   kernel: 4}
stored_gb_second: 0.0025

spellings:
  name: '`$0`'
  # Spark replaces ${x} with a variable's value, even between quotes. An unset one splits the two.
  name.escape: {'`': '``', '${': '$${asap}{'}
  text: "'$0'"
  text.escape: {"'": "\\'", '\': '\\', '${': '$\{'}
  text.nul: ' || chr(0) || '
  clock: now()
  instant: timestamp_micros($0)
  micros: unix_micros(CAST($0 AS TIMESTAMP))
  shift:
    months: ($0 + make_ym_interval(0, $1))
    days: ($0 + INTERVAL '$1' DAY)
    micros: ($0 + INTERVAL '0.000001' SECOND * $1L)
  days: CAST($0 AS INT)
  bare_time: $0
  round_down: ($0 DIV $1 * $1)
  date_trunc: {second: &trunc 'date_trunc($*)', minute: *trunc, hour: *trunc, day: *trunc, week: *trunc,
               month: *trunc, quarter: *trunc, year: *trunc}
  date_part: {minute: &part 'date_part($*)', hour: *part, day: *part, doy: *part, week: *part, month: *part,
              quarter: *part, year: *part, isodow: (weekday($1) + 1)}
  never_fails: {time_shift: No row is so far from 1970.}
  zone:
    session: current_timezone()
    is_not_utc: $0 NOT IN ('UTC', 'Etc/UTC', 'GMT', 'Z', '+00:00')
  store:
    # A view of constants, which Spark folds into the query's filters.
    since: &refreshed (SELECT refreshed FROM $coverage)
    until: *refreshed
    zone: (SELECT CASE WHEN zone = current_timezone() THEN 4000000000000000000 ELSE 0 END FROM $coverage)
    # Each pane is a folder, which every statement lists.
    most_panes: 2500
    zone.always: The session's zone places a TIMESTAMP_NTZ on the axis of panes.
    unchanged: >-
      CASE WHEN (SELECT count(*) FROM $table) = (SELECT sum(n) FROM $coverage_rows) THEN 4000000000000000000 ELSE 0 END
    bound: unix_micros(CAST($0 AS TIMESTAMP))
    now: unix_micros(now())
    date:
      micros: (unix_date(CAST($0 AS DATE)) * 86400000000)
      instant: date_from_unix_date(CAST(($0 + 86399999999) DIV 86400000000 AS INT))
      now: (unix_date(CAST(now() AS DATE)) * 86400000000)
  # For a profile with scripts of its own, which reads time in UTC.
  now: >-
    CASE WHEN current_timezone() IN ('UTC', 'Etc/UTC', 'GMT', 'Z', '+00:00') THEN unix_micros(now())
    ELSE raise_error('This plan needs SET TIME ZONE \'UTC\'.') END
  coverage: {since: *refreshed, until: *refreshed}
  query: $0
  query.repeated_names: $0
  step: {inlined: $0 AS ($1), shared: $0 AS ($1)}
  values: (VALUES $0) AS s($1)
  in: ($0 IN ($1))
  tuple: struct($*)
  fail_if: CASE WHEN $0 THEN raise_error($1) ELSE true END
  subquery.scalar: ($0)
  set:
    {union: UNION, union.all: UNION ALL, intersect: INTERSECT, intersect.all: INTERSECT ALL,
     except: EXCEPT, except.all: EXCEPT ALL}
  frame: {rows: ROWS, range: RANGE}
  join:
    {inner: JOIN, cross: JOIN, left: LEFT JOIN, single: LEFT JOIN, right: RIGHT JOIN, full: FULL JOIN,
     semi: LEFT SEMI JOIN, anti: LEFT ANTI JOIN}
  lacks: {window_filter: &fails It fails., window_distinct: *fails, unordered_ranking: *fails}
  type:
    {i1: BOOLEAN, i64: BIGINT, i128: 'DECIMAL(38, 0)', f32: FLOAT, f64: DOUBLE, decimal: 'DECIMAL($0, $1)',
     text: STRING, date: DATE, timestamp: TIMESTAMP}
  cast: CAST($0 AS $1)
  convert:
    constant: {decimal: &cast CAST($0 AS $1), date: *cast, timestamp: *cast, i128: *cast}
    i1: {i64: *cast}
    i64: {i128: *cast, f64: *cast, decimal: *cast, text: *cast}
    i128: {i64: *cast, f64: *cast}
    f32: {f64: *cast}
    f64: {i64: CAST(rint($0) AS $1), i128: CAST(rint($0) AS $1)}
    decimal: {f64: *cast, decimal: *cast}
    date: {timestamp: *cast}
    timestamp: {date: *cast}
  days_between: CAST(datediff($0, $1) AS BIGINT)
  operator:
    add: ($0 + $1)
    sub: ($0 - $1)
    mul: ($0 * $1)
    div: (CAST($0 AS DOUBLE) / $1)
    mod: try_mod($0, $1)
    pow: pow($0, $1)
    eq: ($0 = $1)
    ne: ($0 <> $1)
    lt: ($0 < $1)
    le: ($0 <= $1)
    gt: ($0 > $1)
    ge: ($0 >= $1)
  call:
    tinyint: CAST($0 AS TINYINT)
    smallint: CAST($0 AS SMALLINT)
    integer: CAST($0 AS INTEGER)
    is_null: ($0 IS NULL)
    is_not_distinct: ($0 <=> $1)
    coalesce: coalesce($*)
    nullif: nullif($*)
    greatest: greatest($*, NULL)
    least: least($*, NULL)
    abs: abs($0)
    # Of a double these give a BIGINT, which stops at 2^63. The lambda names $0 once.
    ceil: transform(array($0), v -> CASE WHEN v BETWEEN -9e18 AND 9e18 THEN ceil(v) ELSE v END)[0]
    floor: transform(array($0), v -> CASE WHEN v BETWEEN -9e18 AND 9e18 THEN floor(v) ELSE v END)[0]
    round: round($*)
    sqrt: sqrt($0)
    exp: exp($0)
    ln: ln($0)
    log2: log2($0)
    log10: log10($0)
    like/2: ($0 LIKE replace($1, '\\', '\\\\'))
    ilike/2: ($0 ILIKE replace($1, '\\', '\\\\'))
    starts_with: startswith($*)
    ends_with: endswith($*)
    contains: contains($*)
    epoch: (unix_micros(CAST($0 AS TIMESTAMP)) / 1e6)
    placeholder: ':p$1'
    sample_share: try_divide($0, $0 - 1)
    pair: named_struct('a', $0, 'b', $1)
    first_of: $0.a
    second_of: $0.b
    length: length($0)
    lower: lower($0)
    upper: upper($0)
    replace: replace($*)
    time_bucket: >-
      timestamp_micros(unix_micros(CAST($0 AS TIMESTAMP))
      - pmod(unix_micros(CAST($0 AS TIMESTAMP)), $1 * 1000L))
  measure:
    count/0: count(*)$over
    count: &same $name($distinct$*)$over
    sum: *same
    min: *same
    max: *same
    avg: avg($distinctCAST($0 AS DOUBLE))$over
    bool_and: *same
    bool_or: *same
    stddev_samp: *same
    var_samp: *same
    stddev: stddev_pop($distinct$0)$over
    stdvar: var_pop($distinct$0)$over
    cardinality: count(DISTINCT $0)$over
    quantile: percentile($distinct$0, $1)$over
    quantile_disc: percentile_disc($1) WITHIN GROUP (ORDER BY $distinct$0)$over
    row_number: *same
    rank: *same
    dense_rank: *same
  # A text with a collation is no plain string.
  is_not:
    i1: typeof(first($0)) <> 'boolean'
    i64: typeof(first($0)) NOT LIKE '%int'
    i128: typeof(first($0)) NOT RLIKE '^([a-z]*int|decimal.*,0.)$'
    f32: typeof(first($0)) <> 'float'
    f64: typeof(first($0)) NOT IN ('float', 'double')
    decimal: typeof(first($0)) NOT LIKE 'decimal(%,$1)'
    text: typeof(first($0)) NOT RLIKE '^(string|varchar.[0-9]+.)$'
    date: typeof(first($0)) <> 'date'
    timestamp: typeof(first($0)) NOT IN ('timestamp', 'timestamp_ntz')
  differs:
    alias: {minus: &keyword takes that alias for a keyword, pivot: *keyword, unpivot: *keyword}
    ascending_nulls: sorts NULL first unless the query says NULLS LAST
    backslash: takes a backslash in text for an escape
    call: {log: takes log for the natural logarithm, max_by: &nulls picks a NULL value too, min_by: *nulls}
    cast: {integer: cuts off the fraction in a cast to an integer, decimal: gives a decimal other digits}
    computed_pattern: takes a backslash in a pattern for an escape
    date_difference: gives an interval for the difference of two dates
    decimal_division: rounds a quotient of decimals
    decimal_mean: rounds a mean of decimals
    grouping_sets: gives no total of no rows
    operator: {^: takes ^ for exclusive or}
    quoted_name: takes a name in double quotes for text
    single_float: computes with a single float as a double
    variable: replaces ${x} in text
  translated:
    call:
      {approx_count_distinct: It is an estimate., approx_distinct: &absent It has none.,
       approx_median: *absent, approx_percentile_cont: *absent, percentile_cont: *absent,
       quantile_cont: *absent, time_bucket: *absent, starts_with: *absent, ends_with: *absent,
       quantile_disc: *absent, quantile: *absent}
    distinct_on: *absent
    epoch: *absent

families:
  exact.sum: {build: sum($0), merge: sum($0), sum: $0}
  exact.count: {build: count($0), merge: 'coalesce(sum($0), 0)', count: $0}
  exact.min: {build: min($0), merge: min($0), min: $0}
  exact.max: {build: max($0), merge: max($0), max: $0}
  # As duckdb.yaml explains. The states of a group are merged one after another.
  exact.moments:
    build: array(count($0), coalesce(avg($0), 0), coalesce(var_pop($0) * count($0), 0))
    merge: >-
      aggregate(filter(collect_list($0), p -> p[0] > 0), array(0D, 0D, 0D), (a, b) -> array(a[0] + b[0],
      a[1] + (b[1] - a[1]) * (b[0] / (a[0] + b[0])),
      a[2] + b[2] + if(a[0] = 0, 0, pow(b[1] - a[1], 2) * a[0] * b[0] / (a[0] + b[0]))))
    avg: CASE WHEN $0[0] > 0 THEN $0[1] END
    stdvar: try_divide($0[2], $0[0])
    stddev: sqrt(try_divide($0[2], $0[0]))
  # Bucket counts, as duckdb.yaml explains.
  ddsketch:
    key: >-
      CAST(nanvl(sign($0), 1) * ceil((greatest(least(ln(abs($0)), 800), -750) + 750)
      / ln((1 + 999e-3 * $alpha) / (1 - 999e-3 * $alpha))) AS INT)
    build: count($0)
    merge: sum($0)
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
  # Spark does not interpolate, and reads only constant ranks. So the sketch is read at many, and
  # the two that fall on either side of the quantile are picked once the count is known.
  kll:
    build: kll_sketch_agg_double(CAST($0 AS DOUBLE), $k)
    merge: kll_merge_agg_double($0, $k)
    quantile:
      - nullif(kll_sketch_get_n_double($0), 0)
      - $argument * ($1 - 1)
      - transform(array($ranks), r -> greatest(ceil(round(r * $1, 7)) - 1, 0))
      - CASE WHEN $1 > 0 THEN kll_sketch_get_quantile_double($0, array($ranks)) END
      - $4[greatest(array_position($3, floor($2)) - 1, 0)]
      - $4[greatest(array_position($3, ceil($2)) - 1, 0)]
      - CASE WHEN $5 = $6 THEN $5 ELSE $5 + ($6 - $5) * ($2 - floor($2)) END
  # Hashed first, because the sketch takes few types and ignores the empty string.
  hll:
    most: {precision: 21}
    build: hll_sketch_agg(CASE WHEN $1 IS NOT NULL THEN xxhash64($1) END, $precision)
    merge: hll_union_agg($0)
    cardinality: hll_sketch_estimate($0)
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
    - for: source
      sql: |
        -- When and in what zone the panes were last refreshed, and how many rows each stretch of time had then.
        CREATE VIEW IF NOT EXISTS $coverage AS SELECT 0L AS refreshed, '' AS zone;
        CREATE TABLE IF NOT EXISTS $coverage_rows (start BIGINT, n BIGINT) USING parquet;
        CREATE TABLE IF NOT EXISTS $coverage_counted (start BIGINT, n BIGINT) USING parquet;
    - for: level
      to: '0'
      sql: |
        CREATE TABLE IF NOT EXISTS $panes USING parquet
        OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (pane) AS $select
        LIMIT 0;
  refresh.sql:
    - for: source
      from: greatest(0, $coverage_now - $reach, $coverage_last - $lateness) DIV $grain * $grain
      before: $coverage_now DIV $grain * $grain
      sql: |
        DECLARE OR REPLACE VARIABLE $coverage_last, $coverage_now, $coverage_stale BIGINT;
        SET VARIABLE ($coverage_last, $coverage_now) = (SELECT refreshed,
          CASE WHEN zone IN ('', current_timezone()) THEN greatest($present, refreshed)
          ELSE raise_error('This plan was first refreshed in the time zone ' || zone || '.') END FROM $coverage);
        -- Rows are counted before panes are built, so one that arrives meanwhile shows next time.
        INSERT OVERWRITE $coverage_counted
          SELECT /*+ COALESCE(1) */ $micros DIV $grain * $grain, count(*)
          FROM $table AS s WHERE $within
          GROUP BY 1;
        -- Panes are rebuilt from the last refresh on, or from the first stretch that has grown.
        SET VARIABLE $coverage_stale = least($coverage_last,
          (SELECT min(start) FROM $coverage_counted LEFT ANTI JOIN $coverage_rows USING (start, n)));
    - for: level
      from: greatest($coverage_stale, $coverage_now - $retention)
      to: $coverage_now
      sql: |
        INSERT OVERWRITE $panes BY NAME $select
        DISTRIBUTE BY pane;
    - for: source
      sql: |
        INSERT OVERWRITE $coverage_rows SELECT * FROM $coverage_counted;
        DECLARE OR REPLACE VARIABLE $coverage_zone STRING;
        SET VARIABLE $coverage_zone = current_timezone();
        -- Only now do queries read the new panes.
        EXECUTE IMMEDIATE 'ALTER VIEW $coverage AS SELECT ' || $coverage_now || 'L AS refreshed, \''
          || $coverage_zone || '\' AS zone';
    - sql: |
        -- Panes are dropped an hour late, for the sake of queries that are still running.
    - for: level
      sql: |
        EXECUTE IMMEDIATE 'ALTER TABLE $panes DROP IF EXISTS ' || array_join(transform(sequence(
            greatest(0, $coverage_last - 3600000000 - $retention) DIV $width - 1,
            greatest(0, least($coverage_now - 3600000000 - $retention, $coverage_last)) DIV $width - 1),
          n -> 'PARTITION (pane = ' || n * $width || ')'), ', ');
  teardown.sql:
    - for: source
      sql: |
        DROP VIEW IF EXISTS $coverage;
        DROP TABLE IF EXISTS $coverage_rows;
        DROP TABLE IF EXISTS $coverage_counted;
    - for: level
      sql: |
        DROP TABLE IF EXISTS $panes;

apply: |
  Run these on Spark 4.1 or later, for instance with `spark-sql -f`, in the database that has your
  tables and in the time zone that your queries use. In any other, they read raw rows.

  1. Run `setup.sql` once.
  2. Run `refresh.sql` now, and then about as often as the queries run, never twice at once. It is
     safe to repeat, also after a failure.
  3. Run each rewritten query in place of its original.

  A query reads raw rows for all the time since the last refresh, so a missed refresh only makes it
  slower. A row that arrives late shows after the next refresh. If you break the promise
  `append_only`, undo the plan and apply it again.

  The saving depends on Spark skipping files by time, which it cannot do in Parquet's `INT96`
  timestamps: write your table with `spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS`. A
  long-lived session that does not itself refresh must `REFRESH TABLE` to see rebuilt panes, as it
  must for any Parquet table.
undo: |
  Go back to the original queries, stop running `refresh.sql`, and run `teardown.sql`.
