SELECT i.indrelid, c.oid, c.relname, pg_get_indexdef(c.oid), i.indisunique, i.indisvalid, NOT i.indimmediate, k.condeferred IS TRUE,
       i.indisexclusion, i.indisreplident, i.indisclustered, coalesce(k.contype::text, ''), pg_get_constraintdef(k.oid),
       coalesce((SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid), 0),
       ARRAY(SELECT attname::text FROM pg_attribute
             WHERE attrelid = i.indrelid AND attnum > 0 AND (attnum = ANY (i.indkey) OR attnum = ANY (ARRAY(
               SELECT refobjsubid FROM pg_depend
               WHERE classid = 'pg_class'::regclass AND objid = c.oid AND refclassid = classid AND refobjsubid > 0)))),
       concat_ws(', ', pg_get_expr(i.indexprs, i.indrelid), pg_get_expr(i.indpred, i.indrelid)),
       (SELECT spcname FROM pg_tablespace WHERE oid = c.reltablespace), c.reloptions,
       ARRAY(SELECT attnum || ' SET STATISTICS ' || attstattarget FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0),
       obj_description(c.oid, 'pg_class'), obj_description(k.oid, 'pg_constraint')
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = c.oid AND k.contype IN ('p', 'u', 'x')
WHERE i.indrelid IN (SELECT unnest(?::oid[]))
-- A foreign key binds to the oldest index that suits it.
ORDER BY c.oid
