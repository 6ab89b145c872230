-- RUN: asap-sql-test --separately --list-rules %s | FileCheck %s
-- CHECK: {{[1-9][0-9]*}} plans use TotalFromSummary
-- CHECK: {{[1-9][0-9]*}} approximate values, 0 outside

-- A discrete quantile is one of the values, so they may have both signs. Here each is twice its
-- neighbour, and a rank that is off by one is far outside the error.

CREATE TABLE t (k text, v double);
INSERT INTO t SELECT 'a', CASE WHEN i < 50 THEN -pow(2, 50 - i) ELSE pow(2, i) END FROM range(100) r(i);
INSERT INTO t VALUES ('none', NULL);
-- deployment: families ["ddsketch"] windows []

-- 0.07 * 100 is a little over 7 in floating point.
-- query: accuracy relative<0.01, 0.01>
SELECT k, quantile_disc(v, 0.07), quantile_disc(v, 0), quantile_disc(v, 1) FROM t GROUP BY k;
-- query: accuracy relative<0.01, 0.01>
SELECT percentile_disc(0.505) WITHIN GROUP (ORDER BY v) FROM t;
