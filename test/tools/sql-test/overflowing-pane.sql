-- RUN: asap-sql-test %s --list-rules | grep ' [1-9][0-9]* plans use StoreAtIngestion'

-- A sum overflows in a pane that is stored, but that no window reads.

CREATE TABLE t (ts timestamp NOT NULL, v hugeint);
INSERT INTO t VALUES
  ('2025-01-01 10:20:00', 5), ('2025-01-01 11:45:00', 170141183460469231731687303715884105727),
  ('2025-01-01 11:45:01', 170141183460469231731687303715884105727);
-- source: t rows_per_second 50000
-- deployment: memory_gb_second 0.0001
-- at: 2025-01-01T11:40:00Z 2025-01-01T11:55:00Z 2025-01-01T12:00:00Z

-- query: every 1m
-- returns: 5
SELECT sum(v) FROM t WHERE ts >= now() - INTERVAL '3 hours' AND ts < now() - INTERVAL '1 hour';
