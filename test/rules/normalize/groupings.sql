-- RUN: asap import %S/Inputs/tables.sql %s | awk -f %S/Inputs/shapes.awk | FileCheck %s
-- RUN: asap-sql-test --separately %S/Inputs/tables.sql %s

SELECT sum(CASE WHEN ts >= now() - INTERVAL '1 hour' THEN n END) FROM e;
-- CHECK: scan @e | aggregate by [] [sum(n) where ts >= now() - interval(0, 0, 3600000000) as
SELECT k, arg_min(n, ts) FROM e GROUP BY k;
-- CHECK-NEXT: = pair(case(not is_null(n) and not is_null(ts), -1, 0), pair(ts, n))] | aggregate by [k] [min(
-- Only the columns that are read are carried.
SELECT DISTINCT ON (k) k, n FROM e ORDER BY k, ts DESC;
-- CHECK-NEXT: = pair(ts, n), k = k] | aggregate by [k] [max(
SELECT k, ts FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY ts) AS r FROM e) WHERE r = 1;
-- CHECK-NEXT: {{^}}scan @e | aggregate by [k] [min(ts) as
