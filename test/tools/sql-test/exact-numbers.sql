-- RUN: asap-sql-test %s --list-rules | grep ' [1-9][0-9]* plans use AverageAsSumAndCount'

-- No plan rounds an integer or a decimal before the engine would.

CREATE TABLE t (ts timestamp NOT NULL, k text, v decimal(12, 2), fine decimal(38, 18), n bigint);
INSERT INTO t VALUES
  ('2025-01-01 00:10:00', 'zero', 0.10, 0.1, 9223372036854775807), ('2025-01-01 00:15:00', 'zero', 0.20, 0.2, 2),
  ('2025-01-01 00:20:00', 'zero', -0.30, -0.3, -9223372036854775806),
  ('2025-01-01 00:10:00', 'fifth', 0.10, 0.1, 9007199254740993), ('2025-01-01 00:15:00', 'fifth', 0.20, 0.2, 9007199254740994),
  ('2025-01-01 00:20:00', 'fifth', 0.30, 0.3, 9007199254740995), ('2025-01-01 00:20:00', 'none', NULL, NULL, NULL);
-- source: t rows_per_second 50000 distinct [k = 3]
-- deployment: memory_gb_second 0.0001
-- at: 2025-01-01T00:30:00Z

-- query: every 1m
-- returns: zero, true, false; fifth, false, true; none, NULL, NULL
SELECT k, avg(v) = 0 AS balanced, avg(v) = 0.2 AS fifth FROM t WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k;
-- query: every 1m
-- returns: zero, true, false; fifth, false, true; none, NULL, NULL
SELECT k, avg(fine) = 0 AS balanced, avg(fine) = 0.2 AS fifth FROM t WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k;
-- query: every 1m
-- returns: zero, true, false; fifth, false, true; none, NULL, NULL
SELECT k, avg(n) = 1 AS one, avg(n) = 9007199254740994 AS large FROM t WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k;
-- query: every 1m
-- returns: zero, 3; fifth, 27021597764222982; none, NULL
SELECT k, sum(n) FROM t WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k;
-- query: every 1m
-- returns: 9250393634618998791, 9223372036854775807
SELECT sum(n), max(n) FROM t WHERE ts >= now() - INTERVAL '1 hour' AND n > 0;
-- query: every 1m
SELECT k, CAST(var_pop(n) AS text) AS a, CAST(stddev_pop(fine) AS text) AS b, stddev_pop(v) AS c
FROM t WHERE ts >= now() - INTERVAL '1 hour' GROUP BY k;
