SELECT a.attname, a.attnum, format_type(a.atttypid, a.atttypmod) AS type, t.typtype = 'd' AS domain,
       (WITH RECURSIVE under(oid, base) AS (
          SELECT t.oid, t.typbasetype
          UNION ALL SELECT b.oid, b.typbasetype FROM under JOIN pg_type b ON b.oid = under.base)
        SELECT format_type(oid, NULL) FROM under WHERE base = 0) AS base_type,
       a.attnotnull, pg_get_expr(d.adbin, d.adrelid) AS default_value, a.attidentity::text AS identity,
       a.attgenerated <> '' AS generated, a.attinhcount > 0 AS inherited,
       EXISTS (SELECT FROM pg_depend k
               WHERE k.classid = 'pg_class'::regclass AND k.objid = a.attrelid AND k.objsubid = a.attnum
                 AND k.refclassid = k.classid AND k.refobjid = k.objid AND k.deptype = 'i') AS partition_key,
       EXISTS (SELECT FROM pg_constraint k
               WHERE k.conrelid = a.attrelid AND k.contype = 'p' AND a.attnum = ANY (k.conkey)) AS primary_key,
       EXISTS (SELECT FROM pg_index i
               WHERE i.indrelid = a.attrelid AND i.indisunique AND i.indisvalid AND i.indimmediate
                 AND i.indnkeyatts = 1 AND i.indkey[0] = a.attnum AND i.indpred IS NULL) AS is_unique,
       (SELECT s.seqrelid::regclass::text
        FROM (SELECT refobjid FROM pg_depend
              WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass
              UNION ALL
              SELECT objid FROM pg_depend
              WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = a.attrelid
                AND refobjsubid = a.attnum AND deptype IN ('a', 'i')) used(oid)
        JOIN pg_sequence s ON s.seqrelid = used.oid LIMIT 1) AS sequence
FROM pg_attribute a
JOIN pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
WHERE a.attrelid = ?::oid AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attnum
