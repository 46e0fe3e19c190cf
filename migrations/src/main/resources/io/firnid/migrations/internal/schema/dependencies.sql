-- What is built on some relations and functions, other than a relation's own indexes, constraints and sequences.
WITH subject(class, oid) AS (
  SELECT 'pg_class'::regclass, unnest(?::oid[]) UNION ALL SELECT 'pg_proc'::regclass, unnest(?::oid[])),
dependency AS MATERIALIZED (
  SELECT s.class, s.oid AS base, d.refobjsubid AS number, d.classid, d.objid, d.objsubid, d.deptype, false AS by_type
  FROM subject s, LATERAL (SELECT * FROM pg_depend WHERE refclassid = s.class AND refobjid = s.oid OFFSET 0) d
  WHERE d.deptype <> 'i' OR d.classid = 'pg_attrdef'::regclass
  UNION ALL
  SELECT s.class, s.oid, 0, d.classid, d.objid, d.objsubid, d.deptype, true
  FROM subject s,
       LATERAL (SELECT t.oid, t.typarray FROM pg_class c JOIN pg_type t ON t.oid = c.reltype WHERE c.oid = s.oid AND s.class = c.tableoid OFFSET 0) t,
       LATERAL (SELECT * FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND refobjid IN (t.oid, t.typarray) AND deptype = 'n' OFFSET 0) d
),
classified AS (
  SELECT d.base, d.class = 'pg_proc'::regclass AS on_function,
         (SELECT attname FROM pg_attribute WHERE attrelid = d.base AND attnum = d.number) AS name,
         -- A use of the whole row, as in to_json(orders), is recorded against no column.
         by_type AND c.relkind IN ('v', 'm') OR NOT by_type AND strpos(r.ev_action::text, ':varattno 0 ') > 0 AS whole_row,
         CASE
           WHEN r.rulename = '_RETURN' OR c.relkind IN ('v', 'm') THEN 'VIEW'
           WHEN r.oid IS NOT NULL THEN 'RULE'
           WHEN d.classid = 'pg_trigger'::regclass
             THEN (SELECT CASE WHEN tgparentid = 0 AND NOT tgisinternal THEN 'TRIGGER' END FROM pg_trigger WHERE oid = d.objid)
           WHEN d.classid = 'pg_policy'::regclass THEN 'POLICY'
           WHEN d.classid = 'pg_statistic_ext'::regclass THEN 'STATISTICS'
           WHEN d.classid = 'pg_publication_rel'::regclass THEN (
             SELECT CASE WHEN coalesce(to_jsonb(p) ->> 'prqual', to_jsonb(p) ->> 'prattrs') IS NOT NULL THEN 'PUBLICATION' END
             FROM pg_publication_rel p WHERE oid = d.objid)
           WHEN d.classid = 'pg_proc'::regclass
             THEN (SELECT CASE WHEN prokind IN ('f', 'p') THEN 'FUNCTION' ELSE 'OTHER' END FROM pg_proc WHERE oid = d.objid)
           WHEN by_type OR d.class = 'pg_proc'::regclass THEN 'OTHER'
           WHEN d.classid = 'pg_constraint'::regclass OR c.relkind IN ('i', 'I', 'S', 't') THEN NULL
           WHEN a.adrelid = d.base AND a.adnum = d.number THEN NULL
           WHEN a.adrelid = d.base OR c.oid = d.base THEN 'GENERATED'
           WHEN d.number = 0 AND c.relkind IN ('r', 'p', 'f') THEN NULL
           ELSE 'OTHER'
         END AS kind,
         CASE WHEN r.rulename = '_RETURN' THEN r.ev_class ELSE d.objid END AS oid,
         CASE WHEN r.rulename = '_RETURN' OR a.oid IS NOT NULL THEN 'pg_class'::regclass ELSE d.classid END AS label_class,
         CASE WHEN r.rulename = '_RETURN' THEN r.ev_class ELSE coalesce(a.adrelid, d.objid) END AS label_oid,
         CASE WHEN c.relkind IN ('v', 'm') THEN 0 ELSE coalesce(a.adnum, d.objsubid) END AS label_column
  FROM dependency d
  LEFT JOIN LATERAL (SELECT * FROM pg_rewrite WHERE d.classid = 'pg_rewrite'::regclass AND oid = d.objid OFFSET 0) r ON true
  LEFT JOIN LATERAL (SELECT * FROM pg_class WHERE d.classid = 'pg_class'::regclass AND oid = d.objid OFFSET 0) c ON true
  LEFT JOIN LATERAL (SELECT * FROM pg_attrdef WHERE d.classid = 'pg_attrdef'::regclass AND oid = d.objid OFFSET 0) a ON true
)
SELECT DISTINCT base, on_function, name, whole_row IS TRUE, kind, oid, pg_describe_object(label_class, label_oid, label_column) AS label
FROM classified
WHERE kind IS NOT NULL AND NOT (kind = 'VIEW' AND NOT on_function AND oid = base)
ORDER BY label
