-- What depends on some columns of a table, or on a whole view or function.
WITH subject(class, oid, columns) AS (SELECT ?::regclass, ?::oid, nullif(?::int[], '{}')),
dependency AS (
  SELECT d.classid, d.objid, d.objsubid, d.deptype
  FROM subject s JOIN pg_depend d ON d.refclassid = s.class AND d.refobjid = s.oid
  WHERE s.columns IS NULL OR d.refobjsubid = ANY (s.columns)
  UNION
  -- A view's row type goes with the view. A table's stays, but no stored row of that type may.
  SELECT d.classid, d.objid, d.objsubid, d.deptype
  FROM subject s
  JOIN pg_class c ON s.class = 'pg_class'::regclass AND c.oid = s.oid
  JOIN pg_type t ON t.oid = c.reltype
  JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray) AND d.deptype = 'n'
  WHERE s.columns IS NULL
     OR d.classid = 'pg_class'::regclass AND (SELECT relkind FROM pg_class WHERE oid = d.objid) IN ('v', 'm')
  UNION
  -- A use of the whole row, as in to_json(orders), is recorded against no column.
  SELECT d.classid, d.objid, d.objsubid, d.deptype
  FROM subject s
  JOIN pg_depend d ON d.refclassid = s.class AND d.refobjid = s.oid AND d.classid = 'pg_rewrite'::regclass
  JOIN pg_rewrite r ON r.oid = d.objid
  WHERE strpos(r.ev_action::text, ':varattno 0 ') > 0
), classified AS (
  SELECT CASE
           WHEN r.rulename = '_RETURN' OR c.relkind IN ('v', 'm') THEN 'VIEW'
           WHEN r.oid IS NOT NULL THEN 'RULE'
           WHEN d.classid = 'pg_trigger'::regclass THEN
             (SELECT CASE WHEN tgparentid = 0 AND NOT tgisinternal THEN 'TRIGGER' END FROM pg_trigger WHERE oid = d.objid)
           WHEN d.classid = 'pg_policy'::regclass THEN 'POLICY'
           WHEN d.classid = 'pg_statistic_ext'::regclass THEN 'STATISTICS'
           WHEN d.classid = 'pg_proc'::regclass THEN
             (SELECT CASE WHEN prokind IN ('f', 'p') THEN 'FUNCTION' ELSE 'OTHER' END FROM pg_proc WHERE oid = d.objid)
           WHEN i.indrelid = s.oid THEN 'INDEX'
           WHEN k.conrelid = s.oid AND k.contype IN ('p', 'u', 'x') THEN 'INDEX'
           -- A rewrite carries checks over by itself, but a revert may have to remove a cast from one.
           WHEN k.conrelid = s.oid AND k.contype = 'c' AND strpos(pg_get_constraintdef(k.oid), ')::bigint') > 0
            AND strpos(concat(obj_description(k.oid, 'pg_constraint')), '"firnid": ') = 0
            AND NOT EXISTS (SELECT FROM pg_inherits WHERE s.oid IN (inhrelid, inhparent)) THEN 'CHECK'
           WHEN s.columns IS NOT NULL AND (k.oid IS NOT NULL OR c.relkind = 'S') THEN NULL
           WHEN d.classid = 'pg_type'::regclass AND d.deptype = 'i' THEN NULL
           WHEN c.relkind = 't' OR d.classid = 'pg_publication_rel'::regclass THEN NULL
           WHEN a.adrelid = s.oid AND (s.columns IS NULL OR a.adnum = ANY (s.columns)) THEN NULL
           WHEN a.adrelid = s.oid OR c.oid = s.oid THEN 'GENERATED'
           ELSE 'OTHER'
         END AS kind,
         CASE WHEN r.rulename = '_RETURN' THEN r.ev_class ELSE coalesce(nullif(k.conindid, 0), d.objid) END AS oid,
         CASE WHEN r.rulename = '_RETURN' THEN pg_describe_object('pg_class'::regclass, r.ev_class, 0)
              WHEN a.oid IS NOT NULL THEN pg_describe_object('pg_class'::regclass, a.adrelid, a.adnum)
              WHEN c.relkind IN ('v', 'm') THEN pg_describe_object(d.classid, d.objid, 0)
              WHEN k.conindid <> 0 THEN pg_describe_object('pg_class'::regclass, k.conindid, 0)
              ELSE pg_describe_object(d.classid, d.objid, d.objsubid)
         END AS label
  FROM subject s, dependency d
  LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
  LEFT JOIN pg_class c ON d.classid = 'pg_class'::regclass AND c.oid = d.objid
  LEFT JOIN pg_index i ON i.indexrelid = c.oid
  LEFT JOIN pg_constraint k ON d.classid = 'pg_constraint'::regclass AND k.oid = d.objid
  LEFT JOIN pg_attrdef a ON d.classid = 'pg_attrdef'::regclass AND a.oid = d.objid
)
SELECT DISTINCT kind, c.oid, label FROM classified c, subject s
WHERE kind IS NOT NULL AND NOT (kind = 'VIEW' AND s.class = 'pg_class'::regclass AND c.oid = s.oid)
ORDER BY label
