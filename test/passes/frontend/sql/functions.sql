-- Every function, operator and declared type that docs/reference/sql.md lists, against DuckDB.
-- RUN: asap-sql-test --separately --require-rows %s

CREATE TABLE t (id integer PRIMARY KEY, g text, s text, n bigint, x double, d decimal(8, 3), b boolean, at1 timestamp, day date);
INSERT INTO t VALUES
  (1, 'a', '  Añb,c ', 7, 2.5, 1.005, true, '2024-02-29 23:59:58.25', '2024-02-29'),
  (2, 'a', 'abcabc', -7, -2.5, -1.005, false, '1969-12-31 00:00:01', '1969-12-31'),
  (3, 'a', '', 0, 0.125, 0, NULL, '2021-01-03 12:30:00', '2021-01-03'),
  (4, 'b', NULL, NULL, NULL, NULL, true, NULL, NULL),
  (5, 'b', '100%_', 7, 1e10, 99999.999, true, '2000-12-31 01:02:03', '2000-12-31');

SELECT g, count(*), count(n), sum(n), sum(d), sum(x), avg(n), avg(d), min(s), max(at1), bool_and(b), bool_or(b) FROM t GROUP BY g;
SELECT g, any_value(g), stddev(x), stddev_samp(n), stddev_pop(x), variance(d), var_samp(x), var_pop(n), corr(n, x), approx_count_distinct(n) FROM t GROUP BY g;
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY x), percentile_cont(0.3) WITHIN GROUP (ORDER BY x DESC), approx_percentile_cont(x, 0.3), quantile_cont(n, 0.3), median(n), median(d) FROM t;
SELECT percentile_disc(0.3) WITHIN GROUP (ORDER BY s), quantile_disc(d, 0.5), quantile(n, 0.9) FROM t;
SELECT sum(DISTINCT n), avg(DISTINCT n), stddev(n) FILTER (WHERE b), min(x) FILTER (WHERE id > 2) FROM t;

SELECT id, row_number() OVER (ORDER BY id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (ORDER BY n);
SELECT id, ntile(2) OVER w, lag(n) OVER w, lead(n, 2, -1) OVER w, first_value(s) OVER w, last_value(s) OVER w, nth_value(n, 2) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
SELECT id, sum(n) OVER (ORDER BY n RANGE BETWEEN 7 PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY n GROUPS 1 PRECEDING), median(x) OVER (PARTITION BY g), count(DISTINCT n) OVER () FROM t;

SELECT coalesce(n, x), ifnull(s, g), nullif(n, 7), if(b, n, d), greatest(n, x), least(d, n, 1) FROM t;
SELECT abs(n), abs(d), sign(x), sign(n), ceil(x), ceil(d), floor(x), floor(n), trunc(x), trunc(d), round(x), round(d, 2), round(n, -1) FROM t;
SELECT mod(n, 4), n % -4, n // 2, n / 2, d % 2, x % 2, n % 0 IS NULL, pow(x, 2), 2 ^ n, exp(n), sin(x), cos(n), tan(d), isnan(x), isinf(x * 1e308) FROM t;
SELECT sqrt(x), ln(x), log(x), log2(x), log10(d + 1), hash(g) FROM t WHERE x > 0;

SELECT length(s), strlen(s), lower(s), upper(s), trim(s), ltrim(s), rtrim(s), trim(s, 'a c'), left(s, 4), right(s, 2), left(s, -1) FROM t;
SELECT substring(s, 2), substring(s, 2, 3), substring(s FROM 2 FOR 3), position('b' IN s), strpos(s, 'c'), replace(s, 'b', 'xx'), split_part(s, 'b', 2) FROM t;
SELECT concat(s, g, n), s || g, starts_with(s, 'ab'), ends_with(s, 'c'), contains(s, 'b'), s LIKE '_b%', s ILIKE '%A%', s NOT LIKE '%c' FROM t;
SELECT regexp_matches(s, 'b.'), regexp_full_match(s, 'b.'), regexp_full_match(s, '(abc)*'), s ~ 'b.', s ~ '.*b.*', regexp_replace(s, 'b(.)', '\1'), regexp_replace(s, 'b', '', 'g') FROM t;

SELECT now(), current_timestamp, current_date FROM t;
SELECT extract(year FROM at1), extract(dow FROM day), extract(epoch FROM at1), date_part('week', at1), date_part('quarter', day), date_part('doy', at1) FROM t;
SELECT year(at1), month(day), day(at1), hour(at1), minute(at1), second(at1), epoch(at1), epoch(day) FROM t;
SELECT date_trunc('month', at1), date_trunc('minute', at1), time_bucket(INTERVAL '90 minutes', at1), time_bucket(INTERVAL '7 days', at1) FROM t;
SELECT at1 + INTERVAL '1 day 12 hours', at1 - INTERVAL '01:30:00', day + INTERVAL '20' MINUTE, day - INTERVAL 5 DAYS, day + 1, day - DATE '2000-01-01', at1 - now() FROM t;

SELECT b IS TRUE, b IS NOT TRUE, b IS NULL, n IS DISTINCT FROM 7, n IS NOT DISTINCT FROM NULL, n NOT IN (7, NULL), n BETWEEN -7 AND d, NOT b, b AND n > 0, b OR n > 0 FROM t;
SELECT CAST(x AS bigint), d::bigint, n::text, x::decimal(20, 1), at1::date, day::timestamp, b::integer, n::real, TRY_CAST(s AS double) IS NULL, CASE n WHEN 7 THEN 'seven' ELSE g END FROM t;

CREATE TABLE kinds (a tinyint, b uinteger, c hugeint, d ubigint, e real, f float, g double precision, h numeric, i varchar(3), j char(3), k string, m json, n interval, o timestamptz, p datetime, q integer[]);
INSERT INTO kinds VALUES (-128, 4294967295, 170141183460469231731687303715884105727, 18446744073709551615, 0.1, 0.2, 0.3, 1.2345, 'a', 'b', 'c', '{"a": 1}', INTERVAL '1 month', '2024-01-01 00:00:00+00', '2024-01-01 00:00:01', [1, NULL]);
SELECT a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q FROM kinds;
