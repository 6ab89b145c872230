#include "test/tools/equivalence/SqlGrammar.h"

namespace asap::test {
namespace {
// clang-format off

/// Over relations with the columns k (text), x and y (integer), f (double) and
/// d (decimal). Doubles are multiples of 1/4, so sums are the same in any order.
const Grammar expressions = {
  {"n", {"0", "1", "2", "3", "-1", "5"}},
  {"small", {"1", "2", "3", "5"}},
  {"word", {"'a'", "'b'", "'ab'", "''", "'c'"}},
  {"real", {"0", "0.5", "1.0", "1", "-1.25", "CAST('NaN' AS DOUBLE)", "CAST('Infinity' AS DOUBLE)"}},
  {"cmp", {"=", "=", "<>", "<", "<=", ">", ">="}},
  {"not", {"", "NOT "}},
  {"dir", {"", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS FIRST"}},
  {"xy", {"x", "y"}},
  {"column", {"k", "x", "y", "f", "d"}},
  {"int", {
    "{t}.x", "{t}.x", "{t}.y", "{t}.y", "{t}.x + {n}", "{t}.y % 2", "coalesce({t}.x, {n})", "nullif({t}.y, {n})",
    "abs({t}.x - {t}.y)", "length({t}.k)", "+CASE WHEN {cond} THEN {int} ELSE {n} END",
    "+CASE {t}.x WHEN {n} THEN {int} END", "+{scalar}"}},
  {"text", {"{t}.k", "{t}.k", "{t}.k", "coalesce({t}.k, {word})", "{t}.k || {word}", "substring({t}.k, 1, 1)", "'a'"}},
  {"scalar", {
    "(SELECT {measure:a} FROM {rel} $a)", "(SELECT {measure:a} FROM {table} $a WHERE {link:a})",
    "(SELECT count(*) + 1 FROM {table} $a WHERE {link:a} AND {cond:a})",
    "(SELECT count(*) FROM {table} $a WHERE {link:a} HAVING count(*) {cmp} {n})",
    "(SELECT count(*) FROM {table} $a WHERE $a.k = {t}.k GROUP BY $a.k)",
    "(SELECT $a.x FROM {table} $a WHERE {link:a} ORDER BY $a.x{dir} LIMIT 1)",
    "(SELECT $a.x FROM p $a WHERE $a.y = {t}.{xy})"}},
  {"link", {
    "{t}.x = {outer}.x", "{t}.y = {outer}.x", "{t}.k = {outer}.k", "{t}.k = {outer}.k AND {t}.x {cmp} {outer}.y",
    "{t}.x {cmp} {outer}.y", "{t}.f = {outer}.f", "{t}.k IS NOT DISTINCT FROM {outer}.k",
    "({t}.x = {outer}.x OR {outer}.y IS NULL)"}},
  {"cond", {
    "{int} {cmp} {n}", "{int} {cmp} {int}", "{t}.x {cmp} {n}", "{t}.k {cmp} {word}", "{t}.f {cmp} {real}",
    "{t}.d {cmp} 1.5", "{t}.x {cmp} 1.5", "{t}.{column} IS {not}NULL", "{t}.x {not}IN ({n}, {n})",
    "{t}.y {not}IN ({n}, NULL)", "{t}.k {not}IN ({word}, {word})", "{t}.k {not}LIKE 'a%'",
    "{t}.y {not}BETWEEN {n} AND {n}", "{t}.x IS {not}DISTINCT FROM {t}.y", "coalesce({t}.x, 0) = 0",
    "+({cond} AND {cond})", "+({cond} AND {cond})", "+({cond} OR {cond})", "+NOT ({cond})", "+({cond}) IS {not}TRUE",
    "+({cond}) IS NULL", "+(({t}.x = {t}.y AND {cond}) OR ({t}.x = {t}.y AND {cond}))",
    "+{subquery}", "+{subquery}", "+{subquery}", "+{subquery}"}},
  {"subquery", {
    "{not}EXISTS (SELECT * FROM {rel} $a WHERE {link:a})",
    "{not}EXISTS (SELECT 1 FROM {table} $a WHERE {link:a} AND {cond:a})",
    "{not}EXISTS (SELECT max($a.x) FROM {table} $a WHERE {link:a})",
    "{t}.{xy} {not}IN (SELECT $a.{xy} FROM {rel} $a)",
    "{t}.{xy} {not}IN (SELECT $a.{xy} FROM {table} $a WHERE {link:a})",
    "{t}.k {not}IN (SELECT $a.k FROM {table} $a WHERE {cond:a})",
    "{t}.x {cmp} ANY (SELECT $a.y FROM {table} $a WHERE {cond:a})",
    "{t}.x {cmp} ALL (SELECT $a.y FROM {table} $a WHERE {link:a})",
    "{t}.y {cmp} {scalar}"}},
  {"measure", {
    "count(*)", "count({t}.{column})", "count(DISTINCT {t}.{column})", "sum({t}.{xy})", "sum(DISTINCT {t}.{xy})",
    "min({t}.{xy})", "max({t}.{xy})", "count(*) FILTER (WHERE {plain})", "sum({t}.x) FILTER (WHERE {plain})",
    "sum(CASE WHEN {plain} THEN 1 ELSE 0 END)", "sum(CASE WHEN {plain} THEN 1 END)",
    "count(CASE WHEN {plain} THEN 1 END)", "count(CASE WHEN {plain} THEN 1 ELSE 0 END)",
    "count(CASE WHEN {plain} THEN {t}.y END)", "sum(CASE WHEN {plain} THEN {t}.y ELSE 0 END)"}},
  {"plain", {"{t}.x {cmp} {n}", "{t}.k = {word}", "{t}.f {cmp} {real}", "{t}.y IS NULL"}},
  {"statistic", {
    "{measure}", "avg({t}.x)", "avg({t}.d)", "sum({t}.d)", "sum({t}.f)", "min({t}.f)", "max({t}.f)", "max({t}.k)",
    "stddev({t}.x)", "var_pop({t}.y)", "quantile_cont({t}.x, 0.5)", "quantile_disc({t}.y, 0.75)", "median({t}.d)",
    "bool_or({plain})", "sum({t}.d) / count(*)"}},
};

const Grammar relations = {
  {"table", {"r", "r", "s", "s", "p", "nothing"}},
  {"rel", {"{table}", "{table}", "+({select})", "+({select})"}},
  {"row", {"{t}.k AS k, {t}.x AS x, {t}.y AS y, {t}.f AS f, {t}.d AS d",
           "{text} AS k, {int} AS x, {t}.y AS y, {t}.f AS f, {t}.d AS d",
           "{t}.k AS k, {t}.y AS x, {int} AS y, {t}.f * 2 AS f, {t}.d + 0.5 AS d"}},
  {"join", {"JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"}},
  {"setop", {"UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"}},
  {"groups", {"{t}.k, {t}.x", "{t}.k, {t}.x", "{t}.x, {t}.k", "ROLLUP ({t}.k, {t}.x)", "CUBE ({t}.k, {t}.x)",
              "GROUPING SETS (({t}.k), ({t}.x), ())", "GROUPING SETS (({t}.k, {t}.x), ({t}.k), ({t}.k))"}},
  {"having", {"", "", " HAVING {measure} {cmp} {n}", " HAVING {t}.k {cmp} {word}", " HAVING {t}.x IS NULL",
              " HAVING {t}.x > {n} AND count(*) > 1"}},
  {"partition", {"", "PARTITION BY {t}.k ", "PARTITION BY {t}.k, {t}.x "}},
  {"total", {"{t}.y{dir}, {t}.x{dir}, {t}.k, {t}.f{dir}, {t}.d", "{t}.f{dir}, {t}.d{dir}, {t}.k, {t}.x, {t}.y"}},
  {"window", {
    "rank() OVER ({partition}ORDER BY {t}.y{dir})", "dense_rank() OVER ({partition}ORDER BY {t}.f{dir})",
    "row_number() OVER ({partition}ORDER BY {total})", "count(*) OVER ({partition})",
    "sum({t}.y) OVER ({partition}ORDER BY {t}.x{dir})", "lag({t}.y) OVER ({partition}ORDER BY {total})",
    "lead({t}.y, 2, 7) OVER ({partition}ORDER BY {total})", "ntile(3) OVER ({partition}ORDER BY {total})",
    "max({t}.y) OVER ({partition}ORDER BY {total} ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING)",
    "count({t}.f) OVER ({partition}ORDER BY {t}.x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING)",
    "last_value({t}.y) OVER ({partition}ORDER BY {total})"}},
  {"select", {
    "SELECT {row:a} FROM {rel} $a WHERE {cond:a}", "SELECT * FROM {rel} $a WHERE {cond:a}",
    "SELECT DISTINCT {row:a} FROM {rel} $a",
    "SELECT {row:ab} FROM {rel} $a {join} {rel} $b ON $a.{xy} = $b.{xy}",
    "SELECT {row:ab} FROM {rel} $a {join} {rel} $b ON $a.k = $b.k AND {plain:ab} WHERE {cond:ab}",
    "SELECT {row:ab} FROM {rel} $a {join} {table} $b ON $a.x = $b.x AND $a.y {cmp} $b.y WHERE {plain:b}",
    "SELECT {row:ab} FROM {rel} $a, {table} $b WHERE $a.x = $b.y AND {cond:ab}",
    "SELECT k, x, $a.y, $b.f, $a.d FROM {rel} $a {join} {rel} $b USING (k, x)",
    "({select}) {setop} ({select})",
    "SELECT * FROM {table} $a WHERE {plain:a} {setop} SELECT * FROM {table} $b WHERE {plain:b}",
    "SELECT $a.k, $a.x, {measure:a} AS y, max($a.f) AS f, sum($a.d) AS d FROM {rel} $a GROUP BY {groups:a}{having:a}",
    "SELECT $a.k, $a.x, grouping($a.k, $a.x) AS y, min($a.f) AS f, min($a.d) AS d FROM {rel} $a GROUP BY {groups:a}",
    "SELECT min($a.k) AS k, {measure:a} AS x, {measure:a} AS y, sum($a.f) AS f, max($a.d) AS d FROM {rel} $a WHERE {cond:a}",
    "SELECT $a.k, $a.x, {window:a} AS y, $a.f, $a.d FROM {rel} $a",
    "SELECT * FROM {rel} $a ORDER BY {total:a} LIMIT {small}{offset}",
    "SELECT k, x, y, f, d FROM (SELECT *, {ranking} OVER ({partition:a}ORDER BY {total:a}) AS place FROM {rel} $a) WHERE place {top}",
    "WITH $b AS ({select}) SELECT {row:ab} FROM $b {join} $b $a ON $a.x = $b.y", "{layered}", "{layered}"}},
  // One op directly over another, which deep nesting seldom gives.
  {"layered", {
    "SELECT {row:ab} FROM {table} $a {join} {table} $b ON ($a.k = $b.k AND {plain:ab}) OR ($a.k = $b.k AND {plain:ab})",
    "SELECT * FROM (SELECT * FROM {table} $a ORDER BY {total:a}) $b WHERE {plain:b}",
    "SELECT * FROM (SELECT $a.k, $a.x, {framed:a} AS y, $a.f, $a.d FROM {table} $a) $b WHERE $b.k {cmp} {word} AND {plain:b}",
    "SELECT $b.k, $b.y AS x, $b.x AS y, $b.f, $b.d FROM (SELECT * FROM {table} $a ORDER BY {total:a}) $b LIMIT {small}{offset}",
    "SELECT $b.k, $b.x, {window:b} AS y, $b.f, $b.d FROM (SELECT $a.k, $a.y AS x, $a.x AS y, $a.f, $a.d FROM {table} $a) $b"}},
  {"framed", {"{window}", "count(*) OVER (PARTITION BY {t}.k)", "sum({t}.y) OVER (PARTITION BY {t}.k ORDER BY {t}.x{dir})"}},
  {"offset", {"", "", "", " OFFSET 1", " OFFSET 3"}},
  {"limit", {"", " LIMIT {small}{offset}"}},
  {"ranking", {"row_number()", "row_number()", "row_number()", "rank()"}},
  {"top", {"<= {small}", "<= {small}", "< 3", "= 1", "= 2", "> 1", "<= 0"}},
  {"source", {"{rel}"}},
  {"relational", {
    "{select}", "{select}", "{layered}", "{layered}", "{handwritten}", "{handwritten}",
    "SELECT * FROM ({select}) $a WHERE {cond:a}", "SELECT * FROM ({select}) $a WHERE {plain:a}",
    "SELECT $a.k, $a.x FROM {=source} $a ORDER BY $a.{column}{dir}{limit}",
    "SELECT $a.x, {cond:a} AS holds, {int:a} AS number FROM {=source} $a",
    "SELECT {statistic:a}, {statistic:a} FROM {=source} $a WHERE {cond:a}",
    "SELECT $a.k, {statistic:a} AS m, {statistic:a} FROM {=source} $a GROUP BY 1 ORDER BY m{dir}{limit}",
    "SELECT $a.k, $a.x, {measure:a} AS m FROM {=source} $a GROUP BY $a.k, $a.x ORDER BY m{dir} LIMIT {small}{offset}",
    "SELECT $a.{=column} FROM {=source} $a GROUP BY 1 ORDER BY count(*){dir} LIMIT {small}",
    "SELECT {collapse}(m) FROM (SELECT $a.k, {collapse}($a.x) AS m FROM {=source} $a GROUP BY $a.k, $a.y)",
    "SELECT k, y FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY y{dir}) AS place FROM {=source} $a) WHERE place {top}",
    "SELECT {entropy} FROM (SELECT {count} * 1.0 / sum(count(*)) OVER () AS p FROM {=source} $a WHERE {plain:a} GROUP BY {=column})",
    "SELECT {norm} FROM (SELECT {count} AS c FROM {=source} $a WHERE {plain:a} GROUP BY {=column}{rare})"}},
  {"collapse", {"sum", "sum", "count", "min", "max", "avg"}},
  {"count", {"count(*)", "count(*)", "count(*)", "count(*)", "count(DISTINCT coalesce(k, ''))", "(1 + count(k))"}},
  {"rare", {"", "", "", " HAVING count(*) > 1"}},
  {"entropy", {"-sum(p * ln(p))", "-sum(p * log2(p))", "sum(-p * ln(p))", "-sum(ln(p) * p)", "sum(p * ln(p))", "-sum(p * ln(p + 1))"}},
  {"norm", {"sqrt(sum(c * c))", "sqrt(sum(CAST(c AS DOUBLE) * CAST(c AS DOUBLE)))", "sqrt(sum(power(c, 2)))",
            "sqrt(sum(c * (c + 1)))", "sqrt(avg(c * c))"}},
};

/// Ops that a .mlir file may hold and the SQL frontend never makes, each with
/// the SQL that means the same.
const Grammar handwritten = {
  {"fields", {"k: text?, x: i64?, y: i64?, f: f64?, d: decimal<9, 2>?"}},
  {"whole", {"!pre.schema<relation ({fields})>"}},
  {"pair", {"!pre.schema<relation (z: i64?, m: text?)>"}},
  {"joined", {"!pre.schema<relation ({fields}, z: i64?, m: text?)>"}},
  {"keyless", {"r", "s", "nothing"}},
  {"both", {"z > 1", "z < 2 and y > 0", "z = 1 or y = 2", "coalesce(y, 0) = 0", "coalesce(z, 0) = 0"}},
  {"desc", {"", " desc"}},
  {"handwritten", {
    "-- op: %$a = pre.scan @{=keyless} table {whole}\n"
    "-- op: %$b = pre.scan @s table {whole}\n"
    "-- op: %$c = pre.project %$b [z = {=xy}, m = k] : {whole}\n"
    "-- op: %$d = pre.join right %$a, %$c on x = z : {whole}, {pair}\n"
    "-- op: %$e = pre.filter %$d where {=both} : {joined}\n"
    "-- result: %$e : {joined}\n"
    "SELECT * FROM {=keyless} RIGHT JOIN (SELECT {=xy} AS z, k AS m FROM s) ON x = z WHERE {=both}",

    "-- op: %$a = pre.scan @r table {whole} where y > 0 and ln(y) > {=n}\n"
    "-- result: %$a : {whole}\n"
    "SELECT * FROM r WHERE y > 0 AND ln(y) > {=n}",

    "-- op: %$a = pre.scan @r table {whole}\n"
    "-- op: %$b = pre.sort %$a [{=xy}{=desc}, k] : {whole}\n"
    "-- op: %$c = pre.project %$b [z = {=xy}, m = k] : {whole}\n"
    "-- op: %$d = pre.limit %$c count {=small} skip 1 : {pair}\n"
    "-- result: %$d : {pair}\n"
    "SELECT {=xy} AS z, k AS m FROM r ORDER BY z{=desc}, m LIMIT {=small} OFFSET 1"}},
};

/// Over `events`, which has `ts` and a positive `v` as well.
const Grammar streams = {
  {"span", {"INTERVAL '5 minutes'", "INTERVAL '15 minutes'", "INTERVAL '1 hour'", "INTERVAL '2' HOUR",
            "INTERVAL '1 hour'", "INTERVAL '450 seconds'", "INTERVAL '1 day'"}},
  {"after", {">", ">="}},
  {"before", {"<", "<="}},
  {"recent", {
    "ts {after} now() - {span}", "ts {after} now() - {span} AND ts {before} now()",
    "ts {after} now() - {span} AND ts {before} now()", "ts BETWEEN now() - {span} AND now()",
    "now() - {span} {before} ts AND now() {after} ts", "ts + {span} {after} now()",
    "ts {after} now() - INTERVAL '3 hours' AND ts {before} now() - {span}",
    "ts {after} current_timestamp - {span} AND ts {before} now() - INTERVAL '1 minute'", "{unusual}"}},
  {"unusual", {
    "(ts {after} now() - {span} OR k = 'a')", "ts {after} now() - INTERVAL '1 month'", "ts {before} now() - {span}",
    "ts {after} now() - {span} AND ts {after} now() - {span}", "ts {after} date_trunc('hour', now())",
    "ts {after} now() - {span} AND ts {before} now() + INTERVAL '2 minutes'", "NOT (ts {before} now() - {span})",
    "ts {after} now() - INTERVAL '300.0005 seconds'", "date_trunc('minute', ts) {after} now() - {span}"}},
  {"slice", {"", "", "", " AND k = {word}", " AND k IN ('a', 'b')", " AND x {cmp} {n}", " AND f {cmp} {real}", " AND k IS NULL"}},
  {"fixed", {
    "ts {after} '2024-02-29 23:00:00' AND ts {before} '2024-03-01 00:00:00'",
    "ts {after} '2024-02-29 21:52:30' AND ts {before} '2024-03-01 00:03:00'",
    "ts BETWEEN '1969-12-31 22:00:00' AND '1970-01-01 00:02:00'"}},
  {"rows", {
    "events WHERE {recent}{=slice}", "events WHERE {recent}{=slice}", "events WHERE {recent}{=slice}",
    "events WHERE {recent}{=slice}", "events WHERE {fixed}{=slice}",
    "(SELECT * FROM events WHERE {recent}) WHERE {recent}{=slice}",
    "(SELECT * FROM events WHERE ts {after} now() - {span}) WHERE ts {before} now(){=slice}"}},
  {"keys", {"k", "k", "x", "k, x", "f"}},
  {"bucket", {"date_trunc('minute', ts)", "date_trunc('hour', ts)", "CAST(ts AS date)", "date_trunc('week', ts)",
              "time_bucket(INTERVAL '5 minutes', ts)", "time_bucket(INTERVAL '7 minutes', ts)"}},
  {"exact", {
    "count(*)", "count(*)", "count({column})", "sum(v)", "sum(v)", "sum(y)", "sum(d)", "sum(f)", "avg(v)", "avg(y)", "avg(d)",
    "min({column})", "max({column})", "max(ts)", "stddev(v)", "var_pop(y)", "count(DISTINCT {column})", "sum(DISTINCT y)",
    "count(*) FILTER (WHERE x > 1)", "sum(v) FILTER (WHERE k = 'a')", "sum(CASE WHEN x > 1 THEN 1 ELSE 0 END)",
    "sum(v * y)", "bool_and(y > -1)"}},
  {"q", {"0.5", "0.9", "0.99", "0.25", "0", "1"}},
  {"measured", {"v", "v", "v", "y", "d", "v - 100"}},
  {"quantile", {
    "quantile_cont({=measured}, {q})", "quantile_cont({=measured}, {q})", "approx_percentile_cont({=measured}, {q})",
    "percentile_cont({q}) WITHIN GROUP (ORDER BY {=measured})", "median({=measured})", "quantile_disc({=measured}, {q})",
    "quantile_cont(v, {q}) FILTER (WHERE x > 0)"}},
  {"cadence", {"every 1m", "every 1m", "every 30s", "every 5m", "every 1m phase 7s", "every 90s"}},
  {"target", {"", " accuracy rank<0.02, 0.01>", " accuracy rank<0.05, 0.01>", " accuracy relative<0.01, 0.01>",
              " accuracy relative<0.05, 0.01>"}},
  {"loose", {" accuracy any<0.05, 0.01>", " accuracy any<0.2, 0.01>"}},
  {"ofNorm", {" accuracy l1<0.05, 0.01>", " accuracy l1<0.2, 0.01>", " accuracy l2<0.2, 0.01>"}},
  {"item", {"v", "v", "k", "x", "f", "d", "ts"}},
  {"streaming", {
    "-- query: {=cadence}{loose}\nSELECT count(DISTINCT {=item}) FROM {rows}",
    "-- query: {=cadence}{loose}\nSELECT y, count(DISTINCT {=item}) FROM {rows} GROUP BY y",
    "-- query: {=cadence}{ofNorm}\nSELECT {=item}, count(*) AS n FROM {rows} GROUP BY 1 ORDER BY n DESC LIMIT 3",
    "-- query: {=cadence}{ofNorm}\nSELECT y, count(*) FILTER (WHERE x = {n}) FROM {rows} GROUP BY y",
    "-- query: {=cadence}{ofNorm}\nSELECT count(*) FROM {rows} AND k = {word}",
    "-- query: {=cadence} accuracy l1<0.1, 0.01>\nSELECT count(*) FROM events WHERE {recent} AND x = {n}",
    "-- query: {=cadence} accuracy absolute<60.0, 0.01>\nSELECT k, avg(v) FROM {rows} GROUP BY k",
    "-- query: {=cadence}\nSELECT {=exact} FROM {rows}",
    "-- query: {=cadence}\nSELECT date_trunc('hour', ts) AS hour, k, y FROM {rows} AND x = 3",
    "-- query: {=cadence}\nSELECT {=keys}, {=exact} FROM {rows} GROUP BY {=keys}",
    "-- query: {=cadence}\nSELECT {=keys}, {=exact}, {exact} FROM {rows} GROUP BY {=keys}",
    "-- query: {=cadence}\nSELECT {=keys}, {=exact} AS m FROM {rows} GROUP BY {=keys} ORDER BY m{dir} LIMIT {small}",
    "-- query: {=cadence}\nSELECT k, {=exact} FROM {rows} GROUP BY k HAVING k <> 'b' AND count(*) > 20",
    "-- query: {=cadence}\nSELECT k, x, {=exact} FROM {rows} GROUP BY ROLLUP (k, x)",
    "-- query: {=cadence}\nSELECT {bucket} AS bucket, {=exact} FROM {rows} GROUP BY 1 ORDER BY 1",
    "-- query: {=cadence}\nSELECT (SELECT sum(v) FROM {rows}) / (SELECT count(*) FROM {rows}) AS ratio",
    "-- query: {=cadence}\nSELECT r.x, sum(v) FROM r JOIN events USING (k) WHERE {recent} GROUP BY 1",
    "-- query: {=cadence}\nSELECT {entropy} FROM (SELECT count(*) * 1.0 / sum(count(*)) OVER () AS p FROM {rows} GROUP BY {=keys})",
    "-- query: {=cadence}{target}\nSELECT {quantile} FROM {rows}",
    "-- query: {=cadence}{target}\nSELECT {=keys}, {quantile} FROM {rows} GROUP BY {=keys}",
    "-- query: {=cadence}{target}\nSELECT {=keys}, {quantile} FROM {rows} GROUP BY {=keys}",
    "-- query: {=cadence}{target}\nSELECT k, count(*), {quantile}, {quantile} FROM {rows} GROUP BY k ORDER BY k",
    "-- query: {=cadence}{target}\nSELECT k FROM {rows} GROUP BY k HAVING quantile_cont(v, 0.5) > 62",
    "-- query: {target}\nSELECT {=keys}, {quantile} FROM events GROUP BY {=keys}"}},
};
// clang-format on
} // namespace

const Grammar &getSqlGrammar() {
  static const Grammar all = [] {
    Grammar grammar = expressions;
    grammar.insert(relations.begin(), relations.end());
    grammar.insert(handwritten.begin(), handwritten.end());
    grammar.insert(streams.begin(), streams.end());
    grammar.insert(getSqlEdgeCases().begin(), getSqlEdgeCases().end());
    grammar.insert(getSqlRollups().begin(), getSqlRollups().end());
    return grammar;
  }();
  return all;
}

} // namespace asap::test
