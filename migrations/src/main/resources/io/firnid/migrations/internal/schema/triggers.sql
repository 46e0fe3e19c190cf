SELECT t.tgrelid, t.oid, t.tgname, pg_get_triggerdef(t.oid), t.tgenabled, t.tgparentid, t.tgfoid,
       (SELECT proname FROM pg_proc WHERE oid = t.tgfoid), (t.tgtype & 3) = 3, (t.tgtype & 16) <> 0,
       ARRAY(SELECT attname::text FROM unnest(t.tgattr) WITH ORDINALITY listed(number, place)
             JOIN pg_attribute ON attrelid = t.tgrelid AND attnum = number ORDER BY place),
       obj_description(t.oid, 'pg_trigger')
FROM pg_trigger t
-- PostgreSQL 14 calls a partition's copy internal.
WHERE t.tgrelid IN (SELECT unnest(?::oid[]))
  AND (NOT t.tgisinternal OR t.tgparentid <> 0 AND t.tgname !~ '_ConstraintTrigger_')
ORDER BY t.tgname
