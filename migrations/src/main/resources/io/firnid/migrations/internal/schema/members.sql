-- The relations and functions of some schemas. Their catalogs have no index by schema, and pg_depend has.
WITH member AS MATERIALIZED (
  SELECT d.classid, d.objid
  FROM pg_namespace n, LATERAL (SELECT * FROM pg_depend WHERE refclassid = n.tableoid AND refobjid = n.oid OFFSET 0) d
  WHERE n.nspname = ANY (?::name[]))
SELECT ARRAY(SELECT objid FROM member WHERE classid = 'pg_class'::regclass
             UNION ALL
             SELECT unnest(ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = objid)) FROM member WHERE classid = 'pg_class'::regclass
             UNION ALL
             SELECT (SELECT typrelid FROM pg_type WHERE oid = objid) FROM member WHERE classid = 'pg_type'::regclass)::text,
       ARRAY(SELECT objid FROM member WHERE classid = 'pg_proc'::regclass)::text
