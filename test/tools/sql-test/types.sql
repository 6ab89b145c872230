-- RUN: asap-sql-test --separately %s

CREATE TABLE t (b boolean, v bigint, id uuid, name text);
INSERT INTO t VALUES
  (true, 1, 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'),
  (false, 2, '0beebc99-9c0b-4ef8-bb6d-6bb9bd380a11', NULL), (NULL, 4, NULL, NULL);

-- A bare NULL takes the type of what it is stacked with.
-- returns: true, 1
SELECT b::text, sum(v) FROM t GROUP BY ROLLUP(b) HAVING b::text = 'true';
-- returns: true; false; NULL
SELECT c::text FROM (SELECT NULL AS c UNION SELECT NULL UNION SELECT b FROM t);
-- returns: true; false
SELECT c::text FROM (SELECT b AS c FROM t EXCEPT SELECT NULL);
-- returns: a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11; 0beebc99-9c0b-4ef8-bb6d-6bb9bd380a11; NULL; NULL
SELECT id FROM t GROUP BY ROLLUP(id);

-- A UUID is a number, however it is spelled.
-- returns: 1
SELECT count(*) FROM t WHERE id = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
-- returns: 2
SELECT count(*) FROM t WHERE id IN ('{A0EEBC999C0B4EF8BB6D6BB9BD380A11}', '0BEEBC99-9C0B-4EF8-BB6D-6BB9BD380A11');
-- returns: 2
SELECT count(*) FROM t WHERE id < 'B0000000-0000-0000-0000-000000000000';
-- returns: 1
SELECT count(*) FROM t WHERE id = name::uuid AND id::text <> name;
-- fails:
SELECT count(*) FROM t WHERE id = 'a0ee';
-- fails:
SELECT count(*) FROM t WHERE id LIKE 'a0%';

-- A narrow integer holds only its range.
-- returns: 30; 60; 120
SELECT (v * 30)::tinyint FROM t;
-- fails:
SELECT (v * 300)::tinyint FROM t;
-- fails:
SELECT (v * 30)::tinyint * 2 FROM t;
-- fails:
SELECT CAST(v * 1e4 AS smallint) FROM t;
-- fails:
SELECT CAST(v * 1000000000 AS int) FROM t;
-- fails:
SELECT CAST(v - 2 AS uinteger) FROM t;
-- fails:
SELECT CAST(v - 2 AS ubigint) FROM t;
-- fails:
SELECT '256'::utinyint;
-- A cast gives its width to the arithmetic around it, even if its value always fits.
-- fails:
SELECT (v * 500000000)::int * 2::int FROM t;
-- fails:
SELECT (v * 500000000)::int * k FROM t, (SELECT '2'::int AS k);
-- fails:
SELECT b::tinyint * 100 * 2 FROM t;
-- fails:
SELECT year(now())::int * 2000000;
-- fails:
SELECT (v * 500000000)::int * k FROM t, (VALUES (2), (3)) AS u(k);
-- fails:
SELECT (v * 500000000)::int * k FROM t, (SELECT 2 AS k UNION ALL SELECT 3);
-- fails:
SELECT max((v * 500000000)::int) * 2 FROM t;
-- returns: 1000000000; 2000000000; 4000000000
SELECT (v * 500000000)::int * 2::bigint FROM t;
-- returns: 255, 127, 1
SELECT '255'::utinyint AS a, 127.4::tinyint AS b, true::smallint AS c;
