-- Indexes and sequences are here too, since they take up names.
SELECT c.oid, n.nspname, c.relname, CASE WHEN n.nspname = ? THEN '' ELSE n.nspname || '.' END || c.relname, c.relkind, c.relispartition,
       ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid AND c.relkind IN ('r', 'p', 'f') ORDER BY inhseqno),
       ARRAY(SELECT attname::text FROM pg_constraint k JOIN pg_attribute ON attrelid = c.oid AND attnum = ANY (k.conkey)
             WHERE k.conrelid = c.oid AND k.contype = 'p' ORDER BY array_position(k.conkey, attnum)),
       ARRAY(SELECT attname::text FROM pg_index i JOIN pg_attribute ON attrelid = c.oid AND attnum = i.indkey[0]
             WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indimmediate AND i.indnkeyatts = 1 AND i.indpred IS NULL),
       ARRAY(SELECT attname::text FROM pg_depend k JOIN pg_attribute ON attrelid = c.oid AND attnum = k.objsubid
             WHERE c.relkind = 'p' AND k.classid = 'pg_class'::regclass AND k.objid = c.oid
               AND k.refclassid = k.classid AND k.refobjid = k.objid AND k.deptype = 'i' ORDER BY attnum)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE <user_schema> AND <scope>
ORDER BY n.nspname, c.relname
