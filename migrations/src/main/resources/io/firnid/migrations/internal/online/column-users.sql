-- What uses a column and has no twin: dropping the column would fail, or take it along unseen.
SELECT DISTINCT CASE WHEN r.rulename = '_RETURN' THEN pg_describe_object('pg_class'::regclass, r.ev_class, 0)
                     ELSE pg_describe_object(d.classid, d.objid, d.objsubid) END
FROM pg_depend d
LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
LEFT JOIN pg_trigger t ON d.classid = 'pg_trigger'::regclass AND t.oid = d.objid
WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = ?::oid AND d.refobjsubid = ?::int
  AND d.classid <> 'pg_constraint'::regclass
  AND NOT (d.classid = 'pg_class'::regclass AND d.objsubid = 0)
  AND NOT (d.classid = 'pg_attrdef'::regclass AND d.deptype = 'a')
  AND (t.tgname ~ '^[!~]firnid_') IS NOT TRUE
ORDER BY 1
