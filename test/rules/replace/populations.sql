-- RUN: asap-sql-test --list-rules %s | FileCheck %s
-- Two queries, each planned twice.
-- CHECK: {{[1-9][0-9]*}} plans use TablePopulation, which fired 4 times
-- CHECK: {{[1-9][0-9]*}} plans use SharedPopulation

-- A quantile and a ranking of the same rows read one population.

CREATE TABLE t (job text, latency double NOT NULL, size double);
INSERT INTO t VALUES ('a', 1, 1), ('a', 2, NULL), ('a', 4, 3), ('b', 7, 4), (NULL, 5, 5), (NULL, 9, 6);

-- returns: a, 2.0; b, 7.0; NULL, 7.0
SELECT job, percentile_cont(0.5) WITHIN GROUP (ORDER BY latency) FROM t GROUP BY job;
-- returns: a, 4.0; a, 2.0; b, 7.0; NULL, 9.0; NULL, 5.0
SELECT job, latency FROM (SELECT *, row_number() OVER (PARTITION BY job ORDER BY latency DESC) AS place FROM t)
WHERE place <= 2;

-- A population holds no NULL.
SELECT job, median(size) FROM t GROUP BY job;
