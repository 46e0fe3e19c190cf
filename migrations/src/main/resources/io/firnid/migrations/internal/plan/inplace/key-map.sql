-- Keys are looked up in two sorted arrays in memory if those fit, else through an index.
CREATE TABLE <map>_packed (n bigint, old_keys <old>[], new_keys <new>[]);
ALTER TABLE <map>_packed ALTER old_keys SET STORAGE EXTERNAL, ALTER new_keys SET STORAGE EXTERNAL;
DO $$
DECLARE
  n bigint := (SELECT count(*) FROM <map>);
BEGIN
  IF n <= <entries> THEN
    INSERT INTO <map>_packed
    SELECT n, array_agg(old_key), array_agg(new_key) FROM (SELECT old_key, new_key FROM <map> ORDER BY old_key) sorted;
  END IF;
  IF n * <copies> > <entries> THEN
    CREATE UNIQUE INDEX ON <map> (old_key) INCLUDE (new_key);
    ANALYZE <map> (old_key);
  END IF;
END
$$;
CREATE FUNCTION <map>_fits(copies integer) RETURNS boolean IMMUTABLE LANGUAGE sql
  AS 'SELECT EXISTS (SELECT FROM <map>_packed WHERE n * copies <= <entries>)';
CREATE FUNCTION <map>_old() RETURNS <old>[] IMMUTABLE LANGUAGE sql AS 'SELECT old_keys FROM <map>_packed';
CREATE FUNCTION <map>_new() RETURNS <new>[] IMMUTABLE LANGUAGE sql AS 'SELECT new_keys FROM <map>_packed';
CREATE FUNCTION <map>_probe(key <old>) RETURNS <new> STABLE STRICT LANGUAGE sql
  AS 'SELECT new_key FROM <map> WHERE old_key = key';
CREATE FUNCTION <map>_get(key <old>, copies integer) RETURNS <new> STABLE LANGUAGE sql AS $$
  SELECT CASE WHEN <map>_fits(copies) THEN (<map>_new())[width_bucket(key, <map>_old())]
              ELSE <map>_probe(key) END
$$;
CREATE FUNCTION <map>_find(key <old>, copies integer) RETURNS <new> STABLE LANGUAGE sql AS $$
  SELECT CASE WHEN NOT <map>_fits(copies) THEN <map>_probe(key)
              WHEN (<map>_old())[width_bucket(key, <map>_old())] = key THEN <map>_get(key, copies) END
$$;
CREATE FUNCTION <map>_array(keys <old>[], keep boolean) RETURNS <new>[] STABLE STRICT LANGUAGE sql AS $$
  SELECT ARRAY(SELECT coalesce(<map>_probe(element), CASE WHEN keep THEN <orphan> END)
               FROM unnest(keys) WITH ORDINALITY u(element, place) ORDER BY place)
$$
