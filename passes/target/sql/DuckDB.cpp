// DuckDB's spellings. Those of single functions and measures are in the
// catalog, unless they depend on the number of arguments.

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"
#include "passes/target/sql/Profile.h"

static asap::sql::Profile makeProfile() {
  asap::sql::Profile profile{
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
          {"call.round/2", "round($0, CAST($1 AS INTEGER))"},
          {"call.like/2", "($0 LIKE $1)"},
          {"call.like/3", "($0 LIKE $1 ESCAPE $2)"},
          {"call.ilike/2", "($0 ILIKE $1)"},
          {"call.ilike/3", "($0 ILIKE $1 ESCAPE $2)"},

          // Measures and window functions, likewise. `$over` is the FILTER and
          // OVER clauses.
          {"measure.*", "$name($distinct$*)$over"},
          {"measure.count/0", "count(*)$over"},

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
  auto add = [&](const std::string &prefix, auto rows) {
    for (const auto &row : rows)
      if (!row.duckDB.written.empty())
        profile.spellings[prefix + std::string(row.name)] = row.duckDB.written;
  };
  add("call.", asap::catalog::functions());
  add("measure.", asap::catalog::measures());
  return profile;
}

const asap::sql::Profile &asap::sql::duckDBProfile() {
  static const Profile profile = makeProfile();
  return profile;
}
