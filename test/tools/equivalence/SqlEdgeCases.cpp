// The SQL in which a plan most easily changes a meaning: expressions that can
// fail, booleans and bare NULLs, and numbers that a double would round.

#include "test/tools/equivalence/SqlGrammar.h"

namespace asap::test {

// clang-format off
const Grammar &getSqlEdgeCases() {
  /// `edge` and `events` also have b (boolean), g (bigint, near 2^63), u (uuid)
  /// and s (text). s is a number where k starts with 'a', but for old events.
  static const Grammar grammar = {
    {"huge", {"9223372036854775807", "9223372036854775806", "-9223372036854775807", "9007199254740993",
              "9007199254740992", "9223372036854775807e0", "9007199254740992.5", "9223372036854775808", "0"}},
    {"uuid", {"'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
              "'0beebc999c0b4ef8bb6d6bb9bd380a11'"}},
    {"mean", {"0", "0.1", "0.8", "1.5", "-0.375", "3.55"}},
    {"narrow", {"tinyint", "smallint", "integer", "utinyint", "ubigint"}},
    {"parses", {"CAST(s AS bigint) {cmp} {n}", "CAST(s AS double) {cmp} {n}", "CAST(s AS tinyint) + 1 {cmp} {n}"}},
    // Each guard keeps the rows on which its term fails away from it.
    {"guarded", {
      "k = 'a' AND {=parses}", "k = 'ab' AND {=parses}", "k = 'a' AND x = {n} AND {=parses}",
      "CASE WHEN k LIKE 'a%' THEN {=parses} END", "s <> 'n/a' AND {=parses}",
      "(s = 'n/a' OR {=parses})", "(regexp_matches(s, '^[0-9]') AND {=parses} OR y = {n})",
      "y > 0 AND ln(y) {cmp} 1", "y = 2 AND ln(y) {cmp} 1", "y >= 0 AND sqrt(y) {cmp} 1", "(y <= 0 OR ln(y) > 1)",
      "(y + 1 > 1 AND ln(y) > 0.5 OR x = {n})", "g < 0 AND g + 5 < 0", "g = 9007199254740993 AND g + 5 > 0"}},
    {"unguarded", {"{=parses}", "g + {small} > 0", "ln(y) > 0", "CAST(y * 50 AS {narrow}) > 60"}},
    {"delicate", {"g {cmp} {huge}", "g IN ({huge}, {huge})", "u {cmp} {uuid}", "u = {uuid}", "b", "NOT b", "b IS NULL",
                  "{guarded}", "{guarded}", "{guarded}"}},
    {"precise", {
      "count(*)", "sum(g)", "sum(g) % 10", "sum(g) {cmp} {huge}", "avg(g)", "min(g)", "max(g) {cmp} {huge}", "var_pop(g)",
      "count(DISTINCT g)", "count(DISTINCT u)", "min(u)", "max(b)", "avg(d) {cmp} {mean}", "avg(d) = {mean}",
      "avg(y) = {mean}", "avg(d) - 0.1 = 0", "sum(g + d)", "avg(g + d)", "sum(CAST(b AS integer))",
      "sum(CASE WHEN s <> 'n/a' THEN CAST(s AS bigint) END)", "count(*) FILTER (WHERE g {cmp} {huge})"}},
    {"risky", {"sum(CAST(s AS bigint))", "sum(g + y)", "avg(ln(y))", "sum(g + y) FILTER (WHERE g < 0)",
               "max(CAST(x * 60 AS {narrow}))"}},
    {"typed", {"b", "b", "u", "g", "d", "k", "x > 1"}},
    {"absent", {"NULL", "NULL", "{=typed}"}},
    {"sets", {"ROLLUP ({=typed})", "CUBE ({=typed}, y)", "GROUPING SETS ((), ({=typed}), ())", "ROLLUP (y, {=typed})"}},
    {"stacked", {
      "SELECT {=typed} AS c FROM edge {setop} SELECT {absent} FROM edge WHERE {delicate}",
      "SELECT NULL AS c FROM {table} {setop} SELECT {=typed} FROM edge",
      "SELECT NULL AS c UNION ALL SELECT {absent} FROM edge {setop} SELECT {=typed} FROM edge",
      "SELECT {=typed} AS c FROM edge GROUP BY {sets}"}},
    {"edgy", {
      "SELECT CAST(c AS text) AS t, c FROM ({stacked})", "SELECT c FROM ({stacked}) WHERE CAST(c AS text) IN ('true', '1', 'a')",
      "SELECT CAST({=typed} AS text) AS t, {precise} FROM edge GROUP BY {sets}",
      "SELECT k, {precise}, {precise} FROM edge WHERE {delicate} GROUP BY k",
      "SELECT {=precise} FROM edge WHERE {delicate}", "SELECT s, g, u FROM edge WHERE {delicate}",
      "SELECT s, m FROM edge JOIN (SELECT y AS m FROM p) ON x = m WHERE {guarded}",
      "SELECT s, m FROM (SELECT y AS m FROM p) LEFT JOIN edge ON x = m AND {guarded}",
      "-- fails: maybe\nSELECT count(*) FROM edge WHERE x = {n} AND {unguarded}",
      "-- fails: maybe\nSELECT y, {risky} FROM edge WHERE k = {word} GROUP BY y"}},
    // Only a window of a day reaches the old events.
    {"lately", {"ts {after} now() - INTERVAL '1 hour'", "ts {after} now() - INTERVAL '15 minutes' AND ts {before} now()",
                "ts {after} now() - INTERVAL '2 hours'", "ts >= '2024-02-29 23:00:00' AND ts < '2024-03-01 00:00:00'"}},
    {"edgyStreaming", {
      "-- query: {=cadence}\nSELECT {=precise} FROM events WHERE {lately} AND {delicate}",
      "-- query: {=cadence}\nSELECT count(*) FROM events WHERE {lately} AND {guarded}",
      "-- query: {=cadence}\nSELECT {=typed}, {=precise} FROM events WHERE {lately} GROUP BY 1",
      "-- query: {=cadence}\nSELECT k, x, {=precise} FROM events WHERE {lately} AND {delicate} GROUP BY k, x",
      "-- query: {=cadence}\nSELECT CAST({=typed} AS text) AS t, {=precise} FROM events WHERE {lately} GROUP BY {sets}",
      "-- query: {=cadence}{loose}\nSELECT count(*) FROM events WHERE {lately} AND {guarded}",
      "-- query: {=cadence}{loose}\nSELECT count(DISTINCT {=typed}) FROM events WHERE {lately}",
      "-- query: {=cadence}\n-- fails: maybe\nSELECT count(*) FROM events WHERE ts > now() - {span} AND k = {word} AND {=unguarded}",
      "-- query: {=cadence}\n-- fails: maybe\nSELECT {=risky} FROM events WHERE ts > now() - {span} AND k = {word}"}},
  };
  return grammar;
}
// clang-format on

} // namespace asap::test
