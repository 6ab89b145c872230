// The SQL of dashboards and reports: any bound on time, calendar buckets, star
// joins, filtered measures, tenants, and the latest row for a key.

#include "test/tools/equivalence/SqlGrammar.h"

namespace asap::test {

// clang-format off
const Grammar &getSqlRollups() {
  /// `sales` has ts (never the same twice), day, tenant, v and the usual
  /// columns. `orders` has day and those. `p` and `s` are the small sides.
  static const Grammar grammar = {
    {"ago", {"INTERVAL '10 minutes'", "INTERVAL '2 hours'", "INTERVAL '24 hours'", "INTERVAL '7 days'",
             "INTERVAL '1 month'", "INTERVAL '12 months'"}},
    {"unit", {"'hour'", "'day'", "'week'", "'month'", "'quarter'", "'year'"}},
    {"start", {"now() - {ago}", "now() - {ago}", "date_trunc({unit}, now())", "current_date", "current_date - 30",
               "current_date - {ago}", "date_trunc('hour', now()) - {ago}", "'2024-02-01'", "'2024-02-29 21:52:30'"}},
    {"period", {
      "ts {after} {start}", "ts {after} {start}", "ts {after} {start}", "ts {after} now() - {ago}", "true",
      "ts {after} {start} AND ts {before} {start}", "ts {after} {start} AND ts {before} now()", "ts {before} {start}",
      "ts >= current_date - INTERVAL '1 day' AND ts < current_date", "ts >= '2023-12-01' AND ts < '2024-03-01'",
      "date_trunc({unit}, ts) {after} {start}", "CAST(ts AS date) = current_date", "day {after} current_date - 30"}},
    {"calendar", {"date_trunc({unit}, ts)", "date_trunc({unit}, ts)", "CAST(ts AS date)", "extract(hour FROM ts)",
                  "time_bucket(INTERVAL '5 minutes', ts)", "floor(extract(epoch FROM ts) / 300) * 300", "day"}},
    {"dimension", {"k", "k", "x", "tenant", "{calendar}", "{calendar}", "upper(k)", "floor(v / 100) * 100", "x // 2 * 2"}},
    {"narrowed", {"", "", "", " AND k = {word}", " AND x {cmp} {n}", " AND tenant = {tenant}", " AND tenant IN (1, {tenant})"}},
    {"tenant", {"0", "1", "2", "3", "9"}},
    {"flag", {"x > 1", "k = 'a'", "y IS NULL", "v > 100 AND k <> 'b'", "ts {after} {start}", "ts {before} now() - {ago}"}},
    {"salesTotal", {
      "count(*)", "count(y)", "sum(v)", "sum(d)", "sum(y)", "avg(d)", "avg(v)", "min(k)", "max(ts)", "min(d)", "sum(d * x)",
      "sum(x * y - 1)", "avg(d * 1.2)", "sum(d * (1 - d))", "count(DISTINCT x)", "count(DISTINCT k)", "sum(DISTINCT x)",
      "count(*) FILTER (WHERE {flag})", "sum(d) FILTER (WHERE {flag})", "max(v) FILTER (WHERE {flag})",
      "count(DISTINCT x) FILTER (WHERE {flag})", "sum(CASE WHEN {flag} THEN 1 ELSE 0 END)",
      "sum(CASE WHEN {flag} THEN d * x ELSE 0 END)", "avg(CASE WHEN {flag} THEN y END)",
      "count(DISTINCT CASE WHEN {flag} THEN k END)", "bool_or(x > 2)", "arg_max(k, ts)", "arg_min(d, ts)"}},
    {"salesStatistic", {"{salesTotal}", "{salesTotal}", "{salesTotal}", "{salesTotal}", "stddev(v)", "var_samp(y)", "stddev_pop(d)",
                   "stddev(d) FILTER (WHERE {flag})", "arg_max(f, ts) FILTER (WHERE {flag})"}},
    // The small side has the columns id, label, weight and rate.
    {"listing", {"(SELECT y AS id, k AS label, d AS weight, f AS rate FROM p)",
                 "(SELECT x AS id, k AS label, d AS weight, f AS rate FROM s)"}},
    {"pairing", {"x = id", "x = id", "y = id AND label <> 'b'", "k = label", "upper(k) = upper(label) AND x <= id"}},
    {"star", {
      "sales JOIN {listing} ON {pairing} WHERE {period}{=narrowed}", "sales JOIN {listing} ON {pairing} WHERE {period}",
      "sales LEFT JOIN {listing} ON {pairing} WHERE {period}", "{listing} LEFT JOIN sales ON {pairing} AND {period}",
      "(SELECT * FROM sales WHERE {period}) FULL JOIN {listing} ON x = id",
      "sales JOIN {listing} ON x = id JOIN (SELECT y AS other FROM p) ON y = other WHERE {period}"}},
    {"blended", {
      "{salesTotal}", "{salesTotal}", "{salesTotal}", "sum(weight)", "avg(weight)", "sum(d * weight)", "sum(v * rate)", "sum(x * id)",
      "count(label)", "count(DISTINCT label)", "max(rate)", "sum(CASE WHEN label = 'a' THEN d ELSE 0 END)",
      "count(*) FILTER (WHERE label = 'a' AND x > 0)", "sum(y) FILTER (WHERE x > id)"}},
    {"membership", {
      "x IN (SELECT id FROM {listing} WHERE label <> 'b')", "x NOT IN (SELECT y FROM p WHERE y > 0)",
      "EXISTS (SELECT 1 FROM {listing} WHERE id = y)", "NOT EXISTS (SELECT 1 FROM {listing} WHERE label = k)",
      "tenant = (SELECT max(y) FROM p)", "(x IN (SELECT x FROM s) OR k = 'a')"}},
    {"report", {
      "SELECT {salesStatistic} FROM sales WHERE {period}{=narrowed}",
      "SELECT {=dimension}, {=salesStatistic} FROM sales WHERE {=period}{narrowed} GROUP BY 1",
      "SELECT {=calendar}, {=salesTotal} FROM sales WHERE {=period} AND tenant = {tenant} GROUP BY 1",
      "SELECT {dimension}, {salesStatistic}, {salesStatistic} FROM sales WHERE {period} GROUP BY 1",
      "SELECT k, {=calendar}, {salesTotal} FROM sales WHERE {period} GROUP BY ROLLUP (k, {=calendar})",
      "SELECT label, {blended} FROM {star} GROUP BY 1", "SELECT {blended}, {blended} FROM {star}",
      "SELECT label, {dimension}, {blended} FROM {star} GROUP BY 1, 2",
      "SELECT {dimension}, {salesTotal} FROM sales WHERE {period} AND {membership} GROUP BY 1",
      "SELECT y FROM p WHERE EXISTS (SELECT 1 FROM sales WHERE x = p.y AND {period})",
      "SELECT DISTINCT {dimension} FROM sales WHERE {period}{=narrowed}",
      "SELECT DISTINCT ON (k) k, ts, f, d FROM sales WHERE {period}{=narrowed} ORDER BY k, ts{dir}",
      "SELECT DISTINCT ON (tenant) tenant, k FROM sales WHERE {period} ORDER BY tenant, y DESC, ts DESC",
      ("SELECT k, count(*) FROM (SELECT *, row_number() OVER (PARTITION BY x ORDER BY ts DESC) AS place FROM sales "
       "WHERE {period}) WHERE place = 1 GROUP BY k"),
      "SELECT k, sum(gross) FROM (SELECT ts, day, k, d * 1.2 AS gross FROM sales WHERE x > 0) WHERE {period} GROUP BY k",
      ("SELECT b, sum(n) FROM (SELECT date_trunc({unit}, ts) AS b, k, count(*) AS n FROM sales GROUP BY 1, 2) "
       "WHERE b {after} {start} GROUP BY b"),
      "SELECT day, k, sum(d), count(*) FROM orders WHERE day {after} {start} GROUP BY 1, 2",
      "SELECT date_trunc('month', day), avg(y) FROM orders WHERE day {before} current_date GROUP BY 1",
      "SELECT k, sum(d), count(DISTINCT x) FROM r GROUP BY k"}},
    {"rollup", {
      "-- query: every 1m\n{report}", "-- query: every 1m\n{report}", "-- query: every 1m\n{report}",
      "-- query: every 1m\n{report}", "-- query: every 1m\n{report}", "-- query: every 1m\n{report}",
      "-- query: every 1m\n{report}", "-- query: every 1m\n{report}",
      ("-- query: every 1m parameters [\"{tenant}\", \"a\"]\n"
       "SELECT {dimension}, {salesStatistic} FROM sales WHERE {period} AND tenant = $$1 AND k <> $$2 GROUP BY 1"),
      ("-- query: every 1m parameters [\"{tenant}\", \"2024-02-27 10:00:30\"]\n"
       "SELECT label, {blended} FROM sales JOIN {listing} ON x = id WHERE ts >= $$2 AND tenant IN ($$1, 2) GROUP BY 1"),
      ("-- query: every 1m accuracy relative<0.05, 0.01>\n"
       "SELECT k, quantile_disc(v - 100, {q}) FROM sales WHERE {period} GROUP BY k")}},
  };
  return grammar;
}
// clang-format on

} // namespace asap::test
