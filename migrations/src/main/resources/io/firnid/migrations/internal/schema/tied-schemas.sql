-- The schemas of all that is built on some relations, at any depth, and of the relations and functions which that uses.
WITH RECURSIVE dependent(class, oid) AS (
  SELECT 'pg_class'::regclass::oid, unnest(?::oid[])
  UNION
  SELECT next.* FROM dependent d, LATERAL (
    SELECT classid, objid FROM pg_depend WHERE refclassid = d.class AND refobjid = d.oid
    UNION ALL
    SELECT 'pg_class'::regclass, ev_class FROM pg_rewrite WHERE oid = d.oid AND tableoid = d.class AND rulename = '_RETURN'
    OFFSET 0) next),
tied(class, oid) AS (
  TABLE dependent
  UNION
  SELECT used.* FROM dependent d, LATERAL (SELECT refclassid, refobjid FROM pg_depend WHERE classid = d.class AND objid = d.oid OFFSET 0) used)
SELECT nspname FROM pg_namespace n
WHERE <user_schema> AND n.oid = ANY (ARRAY(
  SELECT DISTINCT CASE class WHEN 'pg_class'::regclass THEN (SELECT relnamespace FROM pg_class WHERE oid = tied.oid)
                             WHEN 'pg_proc'::regclass THEN (SELECT pronamespace FROM pg_proc WHERE oid = tied.oid) END
  FROM tied))
