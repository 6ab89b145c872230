-- RUN: asap-sql-test %s
-- RUN: asap import %s | FileCheck %s --implicit-check-not='pre.scan{{.*}}{{cast.val|ln.n}}'

-- An expression that can fail never runs on a row that its query does not read: one of
-- another key, of another time, or that another term excludes.

CREATE TABLE t (ts timestamp NOT NULL, kind text, val text NOT NULL, n bigint);
INSERT INTO t VALUES
  ('2025-01-01 09:59:00', 'a', 'too old', -1), ('2025-01-01 10:30:00', 'a', '9', 3),
  ('2025-01-01 10:40:00', 'note', 'n/a', 0), ('2025-01-01 10:50:00', NULL, '?', NULL),
  ('2025-01-01 11:30:00', 'b', '20', 9223372036854775807), ('2025-01-01 12:00:01', 'b', 'too new', -1);
-- source: t rows_per_second 50000 distinct [kind = 3]
-- deployment: memory_gb_second 0.0001
-- at: 2025-01-01T11:59:30Z 2025-01-01T12:00:00Z

-- Panes and donors are built from scans, so no scan has such a term.
-- CHECK: pre.filter {{.*}} where cast(val as i64) > 1

-- query: every 1m
-- returns: 1
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '2 hours' AND kind = 'a' AND CAST(val AS bigint) > 1;
-- query: every 1m
-- returns: 1
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '2 hours' AND kind = 'b' AND CAST(val AS bigint) > 1;
-- query: every 1m
-- returns: 0
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '2 hours' AND kind = 'c' AND CAST(val AS bigint) > 1;

-- A lookup in a sketch would count the rows of every kind.
-- query: every 1m accuracy l1<0.1, 0.01>
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '2 hours' AND kind = 'a' AND ln(n) > 0;

-- Ranges that meet would share one scan.
-- query: every 1m
-- returns: 1
SELECT count(*) FROM t WHERE ts >= '2025-01-01 10:00:00' AND ts < '2025-01-01 10:35:00' AND CAST(val AS bigint) > 1;
-- query: every 1m
-- fails:
SELECT count(*) FROM t WHERE ts >= '2025-01-01 10:35:00' AND ts < '2025-01-01 11:00:00' AND CAST(val AS bigint) > 1;

-- A guard holds wherever it sorts among the terms.
-- returns: 2
SELECT count(*) FROM t WHERE regexp_matches(val, '^[0-9]+$') AND CAST(val AS bigint) > 1;
-- returns: 4
SELECT count(*) FROM t WHERE n <= 0 OR ln(n) > 1;
-- returns: 2
SELECT count(CASE WHEN regexp_matches(val, '^[0-9]+$') AND CAST(val AS bigint) > 1 THEN 1 END) FROM t;
-- returns: 2
SELECT count(*) FROM (SELECT * FROM t WHERE regexp_matches(val, '^[0-9]+$')) WHERE CAST(val AS bigint) > 1;
-- The guard can fail too.
-- returns: 3
SELECT count(*) FROM t WHERE (n - 1 > 0 AND ln(n) > 1) OR kind = 'note';
-- A padded row meets none of its side's conditions.
-- returns: 2
SELECT count(*) FROM (VALUES ('a'), ('z')) v(k) LEFT JOIN (SELECT * FROM t WHERE n > 0) ON k = kind
WHERE coalesce(n, 7) - 1 > 0;

-- Each query that does read such a row fails, alone.
-- query: every 1m
-- fails:
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '3 hours' AND kind = 'a' AND CAST(val AS bigint) > 1;
-- query: every 1m
-- fails:
SELECT count(*) FROM t WHERE ts >= now() - INTERVAL '2 hours' AND n * n > 0;
-- A FILTER does not guard its argument, in any plan.
-- query: every 1m
-- fails:
SELECT sum(CAST(val AS bigint)) FILTER (WHERE kind = 'a') FROM t WHERE ts >= now() - INTERVAL '2 hours';
