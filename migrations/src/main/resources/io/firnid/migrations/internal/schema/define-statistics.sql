SELECT s.oid, s.stxrelid AS host, false AS refreshed,
       s.stxowner AS owner, s.stxnamespace AS schema, '' AS definition,
       ARRAY['DROP STATISTICS ' || name] AS take_down,
       array_remove(ARRAY[
         pg_get_statisticsobjdef(s.oid),
         format('ALTER STATISTICS %s OWNER TO %s', name, s.stxowner::regrole),
         'ALTER STATISTICS ' || name || ' SET STATISTICS ' || nullif(s.stxstattarget, -1),
         'COMMENT ON STATISTICS ' || name || ' IS ' || quote_literal(obj_description(s.oid, 'pg_statistic_ext'))],
         NULL) AS put_back
FROM pg_statistic_ext s, LATERAL format('%s.%I', s.stxnamespace::regnamespace, s.stxname) name
WHERE s.oid = ANY (?::oid[])
