SELECT p.oid, 0::oid AS host, false AS refreshed,
       p.proowner AS owner, p.pronamespace AS schema, pg_get_functiondef(p.oid) AS definition,
       ARRAY['DROP ROUTINE ' || name] AS take_down,
       array_remove(ARRAY[
         rtrim(pg_get_functiondef(p.oid), E'\n'),
         format('ALTER ROUTINE %s OWNER TO %s', name, p.proowner::regrole),
         'COMMENT ON ROUTINE ' || name || ' IS ' || quote_literal(obj_description(p.oid, 'pg_proc'))], NULL) AS put_back
FROM pg_proc p, LATERAL (SELECT p.oid::regprocedure::text) named(name)
WHERE p.oid = ANY (?::oid[])
