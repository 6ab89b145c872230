-- RUN: asap import %S/Inputs/tables.sql %s | awk -f %S/Inputs/shapes.awk | FileCheck %s --match-full-lines
-- RUN: asap-sql-test --separately %S/Inputs/tables.sql %s

-- Into a scan, through a projection and a sort.
SELECT * FROM (SELECT * FROM e WHERE n > 1) WHERE k = 'a';
-- CHECK: scan @e where k = "a" and n > 1
SELECT * FROM (SELECT x * 2 AS y FROM e) WHERE y > 2;
-- CHECK-NEXT: scan @e where x * 2 > 2 | project [col("x * 2") = x * 2]
SELECT * FROM (SELECT * FROM e ORDER BY n, ts) WHERE n > 4;
-- CHECK-NEXT: scan @e where n > 4 | sort [n, ts]
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour') WHERE n > 4;
-- CHECK-NEXT: scan @e where n > 4 | time_range range 1h ends since
SELECT * FROM e WHERE true;
-- CHECK-NEXT: scan @e

-- Never through a limit or a top-k, though filters above one still merge.
SELECT * FROM (SELECT * FROM (SELECT * FROM e ORDER BY ts, s LIMIT 4) WHERE n > 1) WHERE k = 'a';
-- CHECK-NEXT: scan @e | sort [ts, s] | limit count 4 | filter where k = "a" and n > 1
SELECT * FROM (SELECT * FROM e ORDER BY n DESC LIMIT 3) WHERE k = 'b';
-- CHECK-NEXT: scan @e | aggregate by [] [topk(n, 3)] | filter where k = "b" | sort [n desc]

-- A cast sees no row that it did not see before.
SELECT * FROM (SELECT * FROM e WHERE k = 'a') WHERE CAST(s AS bigint) > 1 AND n > 0;
-- CHECK-NEXT: scan @e where k = "a" and n > 0 | filter where cast(s as i64) > 1
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour') WHERE n + 1 > 5;
-- CHECK-NEXT: scan @e | time_range range 1h ends since | filter where n + 1 > 5
SELECT * FROM (SELECT * FROM e JOIN d ON k = name) WHERE n * 2 > 3;
-- CHECK-NEXT: join inner (scan @e), (scan @d) on k = name | filter where n * 2 > 3
SELECT * FROM (SELECT * FROM (SELECT * FROM e ORDER BY ts, s LIMIT 4) WHERE n > 1) WHERE n * 2 > 3;
-- CHECK-NEXT: scan @e | sort [ts, s] | limit count 4 | filter where n > 1 | filter where n * 2 > 3
SELECT * FROM (SELECT * FROM e WHERE k = 'a') WHERE TRY_CAST(s AS bigint) > 1;
-- CHECK-NEXT: scan @e where k = "a" and try_cast(s as i64) > 1

-- Joins.
SELECT * FROM e, d WHERE k = name AND n > 1 AND m < 2;
-- CHECK-NEXT: join inner (scan @e where n > 1), (scan @d where m < 2) on k = name
SELECT * FROM e JOIN d ON n > 6;
-- CHECK-NEXT: join cross (scan @e where n > 6), (scan @d)
SELECT * FROM e LEFT JOIN d ON k = name AND n > 1 AND m < 2 WHERE x >= 0 AND m IS NULL;
-- CHECK-NEXT: join left (scan @e where x >= 0), (scan @d where m < 2) on k = name and n > 1 | filter where is_null(m)
SELECT * FROM e RIGHT JOIN d ON k = name AND n > 1 AND m < 2 WHERE m > 0 AND n IS NULL;
-- CHECK-NEXT: join left (scan @d where m > 0), (scan @e where n > 1) on k = name and m < 2 | filter where is_null(n) | project [ts = ts, k = k, n = n, x = x, s = s, name = name, m = m]
SELECT * FROM e FULL JOIN d ON k = name AND n > 1 AND m < 2 WHERE m IS NULL AND n IS NOT NULL;
-- CHECK-NEXT: join full (scan @e), (scan @d) on k = name and m < 2 and n > 1 | filter where is_null(m) and not is_null(n)
SELECT * FROM (SELECT * FROM e WHERE EXISTS (SELECT 1 FROM d WHERE name = k AND n > 1 AND m > 1)) WHERE x < 5;
-- CHECK-NEXT: join semi (scan @e where n > 1 and x < 5), (scan @d where m > 1) on name = k
SELECT * FROM (SELECT * FROM e WHERE NOT EXISTS (SELECT 1 FROM d WHERE name = k AND n > 1 AND m > 1)) WHERE x < 5;
-- CHECK-NEXT: join anti (scan @e where x < 5), (scan @d where m > 1) on n > 1 and name = k
SELECT * FROM (SELECT n, EXISTS (SELECT 1 FROM d WHERE name = k AND n > 1) AS has FROM e) WHERE n < 5 AND NOT has;
-- CHECK-NEXT: join mark (scan @e where n < 5), (scan @d) on n > 1 and name = k as mark | filter where not mark | project [n = n, mark = mark]
SELECT * FROM (SELECT n, (SELECT m FROM d WHERE m = n AND x >= 0) AS same FROM e) WHERE n < 6 AND same IS NULL;
-- CHECK-NEXT: join single (scan @e where n < 6), (scan @d) on m = n and x >= 0 | filter where is_null(m) | project [n = n, m = m]

-- What the branches of an OR have in common.
SELECT * FROM e, d WHERE (k = name AND n = 1 AND m = 2) OR (k = name AND n = 4);
-- CHECK-NEXT: join inner (scan @e), (scan @d) on k = name and (m = 2 and n = 1 or n = 4)
SELECT * FROM e WHERE (k = 'a' AND n = 1) OR (k = 'a' AND x > 1);
-- CHECK-NEXT: scan @e where k = "a" and (n = 1 or x > 1)
SELECT * FROM e LEFT JOIN d ON (k = name AND m = 1) OR k = name;
-- CHECK-NEXT: join left (scan @e), (scan @d) on k = name
SELECT * FROM e WHERE (k = 'a' AND n = 1) OR (k = 'a' AND n = 2) OR n = 7;
-- CHECK-NEXT: scan @e where k = "a" and n = 1 or k = "a" and n = 2 or n = 7
SELECT * FROM e WHERE (k = 'a' AND n + 1 = 2) OR (k = 'b' AND n + 1 = 2);
-- CHECK-NEXT: scan @e | filter where k = "a" and n + 1 = 2 or k = "b" and n + 1 = 2

-- Set operations line up by position. A column that is coerced stays behind.
SELECT * FROM (SELECT k, n FROM e UNION ALL SELECT name, m FROM d) WHERE n > 3;
-- CHECK-NEXT: concat (scan @e where n > 3 | project [k = k, n = n]), (scan @d where m > 3)
SELECT * FROM (SELECT k FROM e EXCEPT ALL SELECT name FROM d) WHERE k < 'c';
-- CHECK-NEXT: set_op except all (scan @e where k < "c" | project [k = k]), (scan @d where name < "c" | project [name = name])
SELECT * FROM (SELECT n FROM e INTERSECT SELECT m FROM d) WHERE n * 2 > 3;
-- CHECK-NEXT: set_op intersect (scan @e | project [n = n]), (scan @d | project [m = m]) | filter where n * 2 > 3
SELECT * FROM (SELECT x FROM e UNION ALL SELECT m FROM d) WHERE x > 3;
-- CHECK-NEXT: concat (scan @e | project [x = x]), (scan @d | project [m = m]) | filter where x > 3

-- Groups pass or fail as a whole.
SELECT * FROM (SELECT DISTINCT k FROM e) WHERE k > 'a';
-- CHECK-NEXT: scan @e where k > "a" | project [k = k] | dedup
SELECT * FROM (SELECT k, n, sum(n) OVER (PARTITION BY k) AS t FROM e) WHERE k = 'a' AND n > 1;
-- CHECK-NEXT: scan @e where k = "a" | window sum(n) partition [k] order [] | filter where n > 1 | project [k = k, n = n, col("sum(n)") = col("sum(n)")]
SELECT k, count(*) FROM e GROUP BY k HAVING k < 'c' AND count(*) > 2;
-- CHECK-NEXT: scan @e where k < "c" | aggregate by [k] [count()] | filter where col("count()") > 2
SELECT count(*) FROM e HAVING 1 = 0;
-- CHECK-NEXT: scan @e | aggregate by [] [count()] | filter where 1 = 0
SELECT count(*) FROM e GROUP BY x HAVING x = 0;
-- CHECK-NEXT: scan @e where x = 0 | aggregate by [x] [count()] | project [col("count()") = col("count()")]

-- 0.0 and -0.0 are one group, which such a term would split.
SELECT count(*) FROM e GROUP BY x HAVING abs(1 / x) > 100;
-- CHECK-NEXT: scan @e | aggregate by [x] [count()] | filter where abs(1 / x) > 100 | project [col("count()") = col("count()")]

-- An op with two readers is not copied, and each keeps its own filter.
WITH g AS (SELECT k, count(*) AS c FROM e GROUP BY k) SELECT c FROM g WHERE k = 'a' UNION ALL SELECT c FROM g;
-- CHECK-NEXT: concat (scan @e | aggregate by [k] [count()] | filter where k = "a" | project [col("count()") = col("count()")]), (scan @e | aggregate by [k] [count()] | project [col("count()") = col("count()")])
WITH f AS (SELECT * FROM e WHERE n > 1) SELECT n FROM f WHERE k = 'a' UNION ALL SELECT n FROM f;
-- CHECK-NEXT: concat (scan @e where k = "a" and n > 1 | project [n = n]), (scan @e where n > 1 | project [n = n])
