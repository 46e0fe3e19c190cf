-- For each trigger of a foreign key that is not plainly enabled: an expression that spells the statement which restores
-- its state. The new trigger will have another name, so it is found by its constraint, table and function.
-- A key to a partitioned table has a hidden copy, with triggers, for each partition.
WITH RECURSIVE up AS (
  SELECT t.oid AS trigger, k.oid, k.conrelid, k.conname, k.conparentid
  FROM pg_trigger t JOIN pg_constraint k ON k.oid = t.tgconstraint
  WHERE t.tgrelid IN (SELECT unnest(?::oid[])) AND t.tgenabled <> 'O' AND k.contype = 'f'
  UNION ALL
  SELECT up.trigger, k.oid, k.conrelid, k.conname, k.conparentid
  FROM up JOIN pg_constraint k ON k.oid = up.conparentid AND k.conrelid = up.conrelid)
SELECT c.oid, format($$(WITH RECURSIVE copies AS (
    SELECT oid, conrelid FROM pg_constraint WHERE conrelid = %L::regclass AND conname = %L
    UNION ALL
    SELECT k.oid, k.conrelid FROM copies c JOIN pg_constraint k ON k.conparentid = c.oid AND k.conrelid = c.conrelid)
  SELECT %L || quote_ident(tgname) FROM copies JOIN pg_trigger ON tgconstraint = copies.oid
  WHERE tgrelid = %L::regclass AND tgfoid = %L::regproc)$$,
  c.conrelid::regclass, c.conname,
  format('ALTER TABLE ONLY %s %s TRIGGER ', t.tgrelid::regclass,
         CASE t.tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END),
  t.tgrelid::regclass, t.tgfoid::regproc)
FROM up c JOIN pg_trigger t ON t.oid = c.trigger
ORDER BY t.oid
