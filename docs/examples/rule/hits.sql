CREATE TABLE hits (path text);
INSERT INTO hits VALUES ('/a'), ('/a'), ('/b'), ('/b'), (NULL);

-- The rule applies.
SELECT DISTINCT path, count(*) FROM hits GROUP BY path;

-- It must not: two paths can have the same count.
SELECT DISTINCT count(*) FROM hits GROUP BY path;
