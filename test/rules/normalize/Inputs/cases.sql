-- CountOfColumn fires.
SELECT k, count(n) FROM e GROUP BY k;
-- CountOfColumn must not count repeats.
SELECT count(DISTINCT k) FROM e;
-- SumOfFlags fires.
SELECT k, sum(CASE WHEN n > 4 THEN 1 ELSE 0 END) FROM e GROUP BY k;
-- SumOfFlags must not turn the NULL of no rows into 0.
SELECT sum(CASE WHEN n > 4 THEN 1 ELSE 0 END) FROM e WHERE n > 100;
-- ConditionOfCase fires.
SELECT count(CASE WHEN x > 1 THEN n END) FROM e;
-- ConditionOfCase must not take a cast out from under its guard.
SELECT count(CASE WHEN k = 'a' THEN CAST(s AS bigint) END) FROM e;

-- Entropy fires.
SELECT -SUM(p * LN(p)) FROM (SELECT COUNT(*) / SUM(COUNT(*)) OVER () AS p FROM e GROUP BY k);
-- Entropy must not take a running total for the total.
SELECT -SUM(p * LN(p)) FROM (SELECT COUNT(*) / SUM(COUNT(*)) OVER (ORDER BY k) AS p FROM e GROUP BY k);
-- FoldSign fires.
SELECT -(x * 2) FROM e;
-- FoldSign must not change which integers overflow.
SELECT -(n * 2) FROM e;
-- L2Norm fires.
SELECT SQRT(SUM(POW(c, 2))) FROM (SELECT COUNT(*) AS c FROM e GROUP BY k);
-- L2Norm must not take cubes for squares.
SELECT SQRT(SUM(POW(c, 3))) FROM (SELECT COUNT(*) AS c FROM e GROUP BY k);

-- DropTrueFilter fires.
SELECT * FROM (SELECT n FROM e ORDER BY ts, s LIMIT 4) WHERE true;
-- DropTrueFilter must not drop a constant that is not true.
SELECT * FROM (SELECT n FROM e ORDER BY ts, s LIMIT 4) WHERE false;
-- FactorFilter fires.
SELECT * FROM e WHERE (k = 'a' AND n = 1) OR (k = 'a' AND x > 1);
-- FactorFilter must not take a term that one branch lacks.
SELECT * FROM e WHERE (k = 'a' AND n = 1) OR (k = 'a' AND n = 2) OR n = 7;
-- FactorJoinCondition fires.
SELECT * FROM e FULL JOIN d ON (k = name AND m = 1) OR (k = name AND n = 4);
-- FactorJoinCondition must not take a term that one branch lacks.
SELECT * FROM e FULL JOIN d ON (k = name AND m = 1) OR (k = name AND n = 4) OR m = 5;
-- MergeFilters fires.
SELECT * FROM (SELECT * FROM (SELECT * FROM e ORDER BY ts, s LIMIT 4) WHERE n > 1) WHERE k = 'a';
-- MergeFilters must not put a cast beside the condition that guards it.
SELECT * FROM (SELECT * FROM (SELECT * FROM e ORDER BY ts, s LIMIT 7) WHERE k = 'a') WHERE CAST(s AS bigint) > 1;
-- FilterIntoScan fires.
SELECT * FROM (SELECT * FROM e WHERE n > 1) WHERE k = 'a';
-- FilterIntoScan must not change the rows that a limit picks from.
SELECT count(*) FROM (SELECT * FROM e LIMIT 3) WHERE n > 4;
-- FilterIntoJoin fires.
SELECT * FROM (SELECT * FROM e JOIN d ON k = name) WHERE n > m;
-- FilterIntoJoin must not let an outer join pad the rows that fail.
SELECT * FROM (SELECT * FROM e LEFT JOIN d ON k = name) WHERE n > m;
-- FilterIntoLeftSide fires.
SELECT * FROM e LEFT JOIN d ON k = name WHERE n > 1;
-- FilterIntoLeftSide must not filter a side that is padded.
SELECT * FROM e FULL JOIN d ON k = name WHERE n IS NULL;
-- JoinConditionIntoLeftSide fires.
SELECT * FROM e JOIN d ON k = name AND n > 1;
-- JoinConditionIntoLeftSide must not drop rows that are output unmatched.
SELECT * FROM e LEFT JOIN d ON k = name AND n > 1;
-- JoinConditionIntoRightSide fires.
SELECT * FROM e LEFT JOIN d ON k = name AND m > 1;
-- JoinConditionIntoRightSide must not drop rows that are output unmatched.
SELECT * FROM e FULL JOIN d ON k = name AND m > 1;
-- FilterThroughProject fires.
SELECT * FROM (SELECT y FROM (SELECT x * 2 AS y FROM e ORDER BY y, ts)) WHERE y > 2;
-- FilterThroughProject must not lose the type that NOT gives to NULL.
SELECT * FROM (SELECT b FROM (SELECT NOT NULL AS b FROM d ORDER BY b)) WHERE NOT b;
-- FilterThroughSort fires.
SELECT * FROM (SELECT * FROM e ORDER BY n, ts) WHERE n > 4;
-- FilterThroughSort must not copy a sort that has another reader.
WITH o AS (SELECT * FROM e ORDER BY n, ts) SELECT * FROM o WHERE n > 4 UNION ALL SELECT * FROM o;
-- FilterThroughTimeRange fires.
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour') WHERE n > 4;
-- FilterThroughTimeRange must not show a cast the rows outside the window.
SELECT * FROM (SELECT * FROM e WHERE ts BETWEEN now() - INTERVAL '2 hours' AND now() - INTERVAL '30 minutes') WHERE CAST(s AS bigint) > 1;
-- FilterThroughConcat fires.
SELECT * FROM (SELECT k, n FROM e UNION ALL SELECT name, m FROM d) WHERE n > 3;
-- FilterThroughConcat must not test a column before it is coerced.
SELECT * FROM (SELECT x FROM e UNION ALL SELECT m FROM d) WHERE x > 3;
-- FilterThroughSetOp fires.
SELECT * FROM (SELECT k FROM e EXCEPT ALL SELECT name FROM d) WHERE k < 'c';
-- FilterThroughSetOp must not show a term that can fail the rows that are dropped.
SELECT * FROM (SELECT n FROM e INTERSECT SELECT m FROM d) WHERE n * 2 > 3;
-- FilterThroughDedup fires.
SELECT * FROM (SELECT DISTINCT k FROM e) WHERE k > 'a';
-- FilterThroughDedup must not tell 0.0 from -0.0.
SELECT count(*) FROM (SELECT DISTINCT x FROM e) WHERE abs(1 / x) > 100;
-- FilterThroughWindow fires.
SELECT * FROM (SELECT k, sum(n) OVER (PARTITION BY k) AS t FROM e) WHERE k = 'a';
-- FilterThroughWindow must not drop part of a partition.
SELECT * FROM (SELECT n, sum(n) OVER (PARTITION BY k) AS t FROM e) WHERE n > 1;
-- FilterThroughAggregate fires.
SELECT k, count(*) FROM e GROUP BY k HAVING k < 'c';
-- FilterThroughAggregate must not leave the row that no input gives.
SELECT count(*) FROM e HAVING 1 = 0;

-- MergeProjects fires.
SELECT y + 1 FROM (SELECT x * 2 AS y FROM e ORDER BY y);
-- MergeProjects must not lose the type that NOT gives to NULL.
SELECT NOT b FROM (SELECT NOT NULL AS b FROM d);
-- AggregateThroughProject fires.
SELECT k, sum(CASE WHEN n > 4 THEN 1 ELSE 0 END), max(x) FROM e GROUP BY k;
-- AggregateThroughProject must not skip what computes its argument.
SELECT sum(x * 2) FROM e WHERE n < 4;
-- WindowThroughProject fires.
SELECT t, sum(c) OVER () FROM (SELECT k AS t, count(n) AS c FROM e GROUP BY k);
-- WindowThroughProject must not skip what computes its argument.
SELECT sum(v) OVER () FROM (SELECT n + 1 AS v FROM e);
-- DropUnreadWindow fires.
SELECT k FROM (SELECT k, sum(n) OVER () AS t FROM e);
-- DropUnreadWindow must not drop what an expression reads.
SELECT k, t + 1 FROM (SELECT k, sum(n) OVER () AS t FROM e);

-- TopKOfLimit fires.
SELECT x FROM e ORDER BY x DESC LIMIT 2;
-- TopKOfLimit must not put NULLs last.
SELECT n FROM e ORDER BY n DESC NULLS FIRST LIMIT 2;
-- TopKOfRowNumber fires.
SELECT k, n FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY n DESC) AS r FROM e) WHERE r <= 2;
-- TopKOfRowNumber must not cut through ties that a rank keeps.
SELECT n FROM (SELECT *, rank() OVER (ORDER BY k) AS r FROM e) WHERE r <= 2;

-- TrailingWindow fires.
SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour';
-- TrailingWindow must not give a month a length.
SELECT * FROM e WHERE ts >= now() - INTERVAL '1 month';
-- NarrowWindow fires.
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour') WHERE ts < now();
-- NarrowWindow must not take a fixed time for one that moves.
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 hour') WHERE ts < TIMESTAMP '2024-02-29 23:45:00';
-- IntersectWindows fires.
SELECT * FROM (SELECT * FROM e WHERE ts BETWEEN now() - INTERVAL '1 day' AND now()) WHERE ts > now() - INTERVAL '1 hour';
-- IntersectWindows must not narrow the rows that a limit picks from.
SELECT * FROM (SELECT * FROM e WHERE ts >= now() - INTERVAL '1 day' ORDER BY ts, s LIMIT 3) WHERE ts > now() - INTERVAL '1 hour';
-- TimeBucket fires.
SELECT date_trunc('hour', ts) FROM e;
-- TimeBucket must not start weeks on the Thursday that 1970 did.
SELECT date_trunc('week', ts) FROM e;

-- TimeCaseAsFilter fires.
SELECT sum(CASE WHEN ts >= now() - INTERVAL '1 hour' THEN n ELSE 0 END) FROM e;
-- TimeCaseAsFilter must not drop another branch's value.
SELECT sum(CASE WHEN ts >= now() - INTERVAL '1 hour' THEN n ELSE 1 END) FROM e;
-- ArgumentOfExtreme fires.
SELECT k, arg_max(n, ts) FROM e GROUP BY k;
-- ArgumentOfExtreme must not rank intervals, of which unlike ones are equal.
SELECT arg_max(n, INTERVAL '1 day' * n) FROM e;
-- FirstRowOfLimit fires.
SELECT DISTINCT ON (k) k, n FROM e ORDER BY k, ts DESC;
-- FirstRowOfLimit must not rank by keys of both directions.
SELECT DISTINCT ON (k) k, n FROM e ORDER BY k, ts DESC, n;
-- FirstRowOfTopK fires.
SELECT k, n FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY ts) AS r FROM e) WHERE r = 1;
-- FirstRowOfTopK must not keep one row for two.
SELECT k, n FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY ts) AS r FROM e) WHERE r <= 2;
