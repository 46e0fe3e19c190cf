WITH asked AS (SELECT ?::regclass[] AS catalogs, ?::oid[] AS oids, ARRAY(SELECT unnest(?::oid[])) AS tables),
object(class, oid) AS (
  SELECT class, oid FROM asked, unnest(catalogs, oids) listed(class, oid) WHERE class <> 'pg_publication_rel'::regclass
  UNION ALL
  SELECT 'pg_class', indexrelid FROM pg_index WHERE indrelid IN (SELECT unnest(tables) FROM asked)
  UNION ALL
  SELECT tableoid, oid FROM pg_constraint WHERE conrelid IN (SELECT unnest(tables) FROM asked) AND contype IN ('c', 'f')
  UNION ALL
  SELECT tableoid, oid FROM pg_trigger WHERE tgrelid IN (SELECT unnest(tables) FROM asked) AND NOT tgisinternal)
SELECT class::text || object.oid, format('(%L, %L::text[], %L::text[], %L)', type, object_names, object_args, <signature>)
FROM object, pg_identify_object_as_address(class, object.oid, 0) address,
     LATERAL (SELECT class AS classid, object.oid AS objid) a
