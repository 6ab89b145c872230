// DuckDB's spellings.

#include "passes/target/sql/Profile.h"

/// PromQL's histogram_quantile. SQL has no `let`, so each lambda over a list of
/// one element names a value: the buckets, their sorted bounds, the count at
/// each bound, those counts made monotonic, and the bucket that has the rank.
static constexpr llvm::StringLiteral histogramQuantile = R"(list_transform(
  [list_filter(list(struct_pack(le := TRY_CAST($1 AS DOUBLE), n := CAST($0 AS DOUBLE)))$over,
    lambda x: x.le IS NOT NULL AND x.n IS NOT NULL)], lambda b:
  list_transform([list_sort(list_distinct(list_transform(b, lambda x: x.le)))], lambda u:
  list_transform([list_transform(u, lambda e:
    list_sum(list_transform(b, lambda x: CASE WHEN x.le = e THEN x.n END)))], lambda s:
  list_transform([list_transform(s, lambda x, i: list_max(s[1:i]))], lambda n:
  list_transform([1 + len(list_filter(n, lambda x: x < $2 * n[-1]))], lambda k: CASE
    WHEN coalesce(len(u), 0) = 0 THEN NULL
    WHEN $2 < 0 THEN CAST('-inf' AS DOUBLE)
    WHEN $2 > 1 THEN CAST('inf' AS DOUBLE)
    WHEN u[-1] <> CAST('inf' AS DOUBLE) OR len(u) < 2 OR n[-1] = 0 THEN CAST('nan' AS DOUBLE)
    WHEN k >= len(u) THEN u[-2]
    WHEN k = 1 AND u[1] <= 0 THEN u[1]
    WHEN k = 1 THEN u[1] * ($2 * n[-1] / n[1])
    ELSE u[k - 1] + (u[k] - u[k - 1]) * (($2 * n[-1] - n[k - 1]) / (n[k] - n[k - 1]))
  END)[1])[1])[1])[1])[1])";

const asap::sql::Profile &asap::sql::duckDBProfile() {
  static const Profile profile{
      "DuckDB",
      {
          {"name", "\"$0\""},
          {"name.escape.\"", "\"\""},
          {"text", "'$0'"},
          {"text.escape.'", "''"},
          {"text.nul", " || chr(0) || "},
          // Microseconds since 1970.
          {"instant", "make_timestamp($0)"},
          {"tuple", "row($*)"},
          {"list", "[$*]"},
          // A condition that holds unless $0 does, which fails with message $1.
          {"fail_if", "CASE WHEN $0 THEN error($1) ELSE true END"},
          // $0, or NULL where it fails.
          {"try", "try($0)"},
          // A step that is computed for each reader, or once for all.
          {"step.inlined", "$0 AS NOT MATERIALIZED ($1)"},
          {"step.shared", "$0 AS MATERIALIZED ($1)"},
          {"query", "$0"},
          {"query.repeated_names", "$0"},
          {"values", "(VALUES $0) AS s($1)"},
          {"in", "($0 IN ($1))"},
          {"subquery.scalar", "($0)"},
          {"subquery.exists", "EXISTS ($0)"},
          {"subquery.in", "($0 IN ($1))"},
          {"set.union", "UNION"},
          {"set.union.all", "UNION ALL"},
          {"set.intersect", "INTERSECT"},
          {"set.intersect.all", "INTERSECT ALL"},
          {"set.except", "EXCEPT"},
          {"set.except.all", "EXCEPT ALL"},
          {"frame.rows", "ROWS"},
          {"frame.range", "RANGE"},
          {"frame.groups", "GROUPS"},

          {"type.i1", "BOOLEAN"},
          {"type.i64", "BIGINT"},
          {"type.i128", "HUGEINT"},
          {"type.f32", "FLOAT"},
          {"type.f64", "DOUBLE"},
          {"type.decimal", "DECIMAL($0, $1)"},
          {"type.text", "VARCHAR"},
          {"type.uuid", "UUID"},
          {"type.date", "DATE"},
          {"type.timestamp", "TIMESTAMP"},
          {"type.interval", "INTERVAL"},
          {"type.null", "INTEGER"},
          {"type.list", "$0[]"},
          {"type.struct", "STRUCT($*)"},
          {"type.map", "MAP($0, $1)"},
          {"cast", "CAST($0 AS $1)"},
          {"convert.*", "CAST($0 AS $1)"},
          {"try_cast", "TRY_CAST($0 AS $1)"},
          // An integer that is added to a date.
          {"days", "CAST($0 AS INTEGER)"},

          {"operator.add", "($0 + $1)"},
          {"operator.sub", "($0 - $1)"},
          {"operator.mul", "($0 * $1)"},
          {"operator.div", "($0 / $1)"},
          {"operator.mod", "($0 % $1)"},
          {"operator.pow", "pow($0, $1)"},
          {"operator.atan2", "atan2($0, $1)"},
          {"operator.eq", "($0 = $1)"},
          {"operator.ne", "($0 <> $1)"},
          {"operator.lt", "($0 < $1)"},
          {"operator.le", "($0 <= $1)"},
          {"operator.gt", "($0 > $1)"},
          {"operator.ge", "($0 >= $1)"},
          {"matches", "regexp_full_match($0, $1, 's')"},

          {"join.inner", "JOIN"},
          {"join.cross", "JOIN"},
          {"join.left", "LEFT JOIN"},
          {"join.single", "LEFT JOIN"},
          {"join.right", "RIGHT JOIN"},
          {"join.full", "FULL JOIN"},
          {"join.semi", "SEMI JOIN"},
          {"join.anti", "ANTI JOIN"},
          {"join.mark", "EXISTS (SELECT 1 FROM $0 WHERE $1)"},

          // A function is looked up with its number of arguments, then by name
          // alone, and then as `*`.
          {"call.*", "\"$name\"($*)"},
          {"call.is_null", "($0 IS NULL)"},
          {"call.is_not_distinct", "($0 IS NOT DISTINCT FROM $1)"},
          {"call.coalesce", "coalesce($*)"},
          {"call.round/2", "round($0, CAST($1 AS INTEGER))"},
          {"call.hash", "CAST(hash($*) AS HUGEINT)"},
          {"call.tinyint", "CAST($0 AS TINYINT)"},
          {"call.smallint", "CAST($0 AS SMALLINT)"},
          {"call.integer", "CAST($0 AS INTEGER)"},
          {"call.utinyint", "CAST($0 AS UTINYINT)"},
          {"call.usmallint", "CAST($0 AS USMALLINT)"},
          {"call.uinteger", "CAST($0 AS UINTEGER)"},
          {"call.ubigint", "CAST($0 AS UBIGINT)"},
          {"call.like/2", "($0 LIKE $1)"},
          {"call.like/3", "($0 LIKE $1 ESCAPE $2)"},
          {"call.ilike/2", "($0 ILIKE $1)"},
          {"call.ilike/3", "($0 ILIKE $1 ESCAPE $2)"},
          {"call.append", "($0 || $1)"},
          {"call.interval",
           "(to_months($0) + to_days($1) + to_microseconds($2))"},
          {"call.time_bucket",
           "time_bucket(to_microseconds(CAST($1 AS BIGINT) * 1000), CAST($0 AS "
           "TIMESTAMP), TIMESTAMP '1970-01-01')"},

          // Measures and window functions, likewise. `$over` is the FILTER and
          // OVER clauses.
          {"measure.*", "$name($distinct$*)$over"},
          {"measure.count/0", "count(*)$over"},
          {"measure.cardinality", "count(DISTINCT $0)$over"},
          {"measure.stddev", "stddev_pop($distinct$0)$over"},
          {"measure.stdvar", "var_pop($distinct$0)$over"},
          {"measure.quantile", "quantile_cont($distinct$0, $1)$over"},
          // In a struct, NULL is a value like any other.
          {"measure.entropy",
           "CASE WHEN count(*)$over > 0 THEN entropy($distinct struct_pack(v "
           ":= $0))$over END"},
          {"measure.l2",
           "sqrt(list_sum(list_transform(map_values(histogram($distinct "
           "struct_pack(v := $0))$over), lambda n: CAST(n AS DOUBLE) * n)))"},
          {"measure.histogram_quantile", histogramQuantile},

          // Families whose state is one of the engine's own values: how to
          // build it from a weight, merge it, and read each statistic from it.
          {"state.exact.sum.build", "sum($0)"},
          {"state.exact.sum.merge", "sum($0)"},
          {"state.exact.sum.sum", "$0"},
          {"state.exact.count.build", "count($0)"},
          {"state.exact.count.merge", "CAST(coalesce(sum($0), 0) AS BIGINT)"},
          {"state.exact.count.count", "$0"},
          {"state.exact.min.build", "min($0)"},
          {"state.exact.min.merge", "min($0)"},
          {"state.exact.min.min", "$0"},
          {"state.exact.max.build", "max($0)"},
          {"state.exact.max.merge", "max($0)"},
          {"state.exact.max.max", "$0"},

          // Any other family, through its kernel. A read takes a state, a
          // statistic, its arguments and an item, and gives a row for each
          // result.
          {"kernel.build", "$kernel_build(CAST($0 AS DOUBLE), $1)"},
          {"kernel.merge", "$kernel_merge($0)"},
          {"kernel.read", "unnest($kernel_read($*))"},
          {"kernel.value", "$0.value"},
          {"kernel.item", "$0.item[$1]"},
      }};
  return profile;
}
