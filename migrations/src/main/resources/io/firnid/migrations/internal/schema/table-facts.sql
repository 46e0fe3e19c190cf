SELECT c.oid, c.relowner::regrole::text, pg_has_role(c.relowner, 'USAGE'), has_schema_privilege(c.relnamespace, 'CREATE'),
       has_schema_privilege(c.relowner, c.relnamespace, 'CREATE'),
       has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(c.relnamespace, 'USAGE') AND NOT row_security_active(c.oid),
       c.relrowsecurity, c.relrowsecurity AND c.relforcerowsecurity, c.reloftype <> 0,
       c.oid IN (SELECT srrelid FROM pg_subscription_rel),
       EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = c.oid AND partexprs IS NOT NULL),
       (SELECT e.extname FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid
        WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e'),
       c.relreplident,
       ARRAY(SELECT a.attrelid::regclass || '.' || a.attname
             FROM pg_type t
             JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray) AND d.classid = 'pg_class'::regclass
             JOIN pg_attribute a ON a.attrelid = d.objid AND a.attnum = d.objsubid
             WHERE t.oid = c.reltype AND (SELECT relkind FROM pg_class WHERE oid = a.attrelid) IN ('r', 'p')),
       ARRAY(SELECT ev_enabled::text || rulename FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '2' AND ev_enabled <> 'D'),
       ARRAY(SELECT DISTINCT replace(pg_describe_object(d.classid, d.objid, 0), 'rule _RETURN on ', '')
             FROM pg_constraint k JOIN pg_depend d ON d.refclassid = 'pg_constraint'::regclass AND d.refobjid = k.oid AND d.deptype = 'n'
             WHERE k.conrelid = c.oid AND k.contype = 'p'),
       coalesce(pg_total_relation_size(c.oid), 0),
       CASE c.relkind WHEN 'r' THEN greatest(c.reltuples, 0) ELSE 0 END::bigint,
       pg_has_role(c.relowner, <may_set_role>),
       EXISTS (SELECT FROM pg_seclabel WHERE classoid = 'pg_class'::regclass AND objoid = c.oid),
       coalesce(pg_relation_size(c.oid), 0) = 0
FROM pg_class c
WHERE c.oid IN (SELECT unnest(?::oid[]))
