-- Spelling a default locks its table for a moment, so that and the other details are read only where they are wanted.
WITH RECURSIVE asked(detailed) AS (SELECT ?::boolean),
relations(oid) AS (SELECT unnest(?::oid[])),
domains(oid, base, plain) AS (
  SELECT oid, oid, true FROM pg_type
  WHERE typtype = 'd' AND oid = ANY (ARRAY(SELECT DISTINCT atttypid FROM pg_attribute WHERE attrelid IN (TABLE relations)))
  UNION ALL
  SELECT d.oid, t.typbasetype,
         d.plain AND NOT t.typnotnull AND t.typdefault IS NULL AND NOT EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid)
  FROM domains d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd')
SELECT a.attrelid, a.attname, a.attnum::int, format_type(a.atttypid, a.atttypmod),
       CASE WHEN a.attcollation = 0 OR a.attcollation = (SELECT typcollation FROM pg_type WHERE oid = a.atttypid) THEN ''
         ELSE ' COLLATE ' || a.attcollation::regcollation END, format_type(coalesce(y.base, a.atttypid), NULL),
       y.oid IS NOT NULL, y.plain IS NOT FALSE,
       a.attnotnull AND (a.attrelid, a.attnum) NOT IN (
         SELECT conrelid, conkey[1] FROM pg_constraint WHERE conrelid IN (TABLE relations) AND contype = 'n' AND NOT convalidated),
       a.atthasdef OR a.attidentity <> '',
       CASE WHEN detailed THEN pg_get_expr(d.adbin, d.adrelid) END,
       a.attidentity, a.attgenerated <> '', a.attinhcount > 0,
       CASE WHEN detailed OR coalesce(y.base, a.atttypid) IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype) THEN (
         SELECT used.oid::regclass::text
         FROM (SELECT refobjid FROM pg_depend
               WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass
               UNION ALL
               SELECT objid FROM pg_depend
               WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = a.attrelid
                 AND refobjsubid = a.attnum AND deptype IN ('a', 'i')) used(oid)
         WHERE (SELECT relkind FROM pg_class WHERE oid = used.oid) = 'S' LIMIT 1) END,
       CASE WHEN detailed THEN ARRAY(
         SELECT objid::regclass::text FROM pg_depend
         WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = a.attrelid
           AND refobjsubid = a.attnum AND deptype = 'a' AND (SELECT relkind FROM pg_class WHERE oid = objid) = 'S') END,
       CASE WHEN detailed THEN col_description(a.attrelid, a.attnum) END,
       CASE WHEN detailed THEN array_remove(ARRAY[
         'STATISTICS ' || nullif(a.attstattarget, -1),
         (SELECT '(' || string_agg(o, ', ') || ')' FROM unnest(a.attoptions) o WHERE starts_with(o, 'n_distinct')),
         'COMPRESSION ' || CASE a.attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
         'STORAGE ' || CASE nullif(a.attstorage, (SELECT typstorage FROM pg_type WHERE oid = a.atttypid))
                         WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END], NULL) END,
       CASE WHEN detailed THEN ARRAY(
         SELECT privilege_type || ' TO ' || CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
                  || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
         FROM aclexplode(a.attacl)) END
FROM asked, pg_class c
JOIN pg_attribute a ON a.attrelid = c.oid
LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
LEFT JOIN (SELECT d.* FROM domains d JOIN pg_type b ON b.oid = d.base AND b.typtype <> 'd') y ON y.oid = a.atttypid
WHERE c.oid IN (TABLE relations) AND c.relkind IN ('r', 'p', 'f', 'v', 'm') AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
