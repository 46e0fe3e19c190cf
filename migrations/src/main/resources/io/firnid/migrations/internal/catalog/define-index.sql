-- A rewrite rebuilds a plain table's index itself and loses only its statistics targets. It would rename the
-- partitions of a partitioned index, so those are rebuilt here, as are the indexes of a materialised view and those
-- with a cast that a revert may have to remove.
SELECT t.relowner AS owner, t.relnamespace AS schema, pg_get_indexdef(c.oid) AS definition,
       ARRAY(SELECT CASE WHEN k.oid IS NULL THEN 'DROP INDEX ' || name
                         ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', t.oid::regclass, k.conname) END
             WHERE rebuilt AND NOT c.relispartition AND t.relkind <> 'm') AS take_down,
       ARRAY(SELECT statement FROM unnest(ARRAY[
               'SET LOCAL default_tablespace = ' || quote_literal(s.spcname),
               CASE WHEN k.oid IS NULL THEN pg_get_indexdef(c.oid)
                    ELSE format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s', t.oid::regclass, k.conname,
                                pg_get_constraintdef(k.oid)) END,
               CASE WHEN s.oid IS NOT NULL THEN 'SET LOCAL default_tablespace = ''''' END,
               CASE WHEN k.oid IS NOT NULL AND c.relkind = 'i'
                    THEN 'ALTER INDEX ' || name || ' SET (' || array_to_string(c.reloptions, ', ') || ')' END,
               'COMMENT ON INDEX ' || name || ' IS ' || quote_literal(obj_description(c.oid, 'pg_class')),
               'COMMENT ON CONSTRAINT ' || quote_ident(k.conname) || ' ON ' || t.oid::regclass || ' IS '
                 || quote_literal(obj_description(k.oid, 'pg_constraint'))]) statement
             WHERE statement IS NOT NULL AND rebuilt) AS put_back,
       ARRAY(SELECT format('ALTER INDEX %s ATTACH PARTITION %s', inhparent::regclass, name)
             FROM pg_inherits WHERE inhrelid = c.oid
             UNION ALL
             SELECT format('ALTER TABLE %s CLUSTER ON %I', t.oid::regclass, c.relname) WHERE i.indisclustered AND rebuilt
             UNION ALL
             SELECT format('ALTER TABLE ONLY %s REPLICA IDENTITY USING INDEX %I', t.oid::regclass, c.relname)
             WHERE i.indisreplident AND rebuilt
             UNION ALL
             SELECT format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s', name, attnum, attstattarget)
             FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0) AS finish
FROM pg_class c
JOIN pg_index i ON i.indexrelid = c.oid
JOIN pg_class t ON t.oid = i.indrelid
LEFT JOIN pg_constraint k ON k.conindid = c.oid AND k.contype IN ('p', 'u', 'x')
LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace,
LATERAL (SELECT c.oid::regclass::text, c.relkind = 'I' OR c.relispartition OR t.relkind = 'm'
         OR k.oid IS NULL AND strpos(pg_get_indexdef(c.oid), ')::bigint') > 0) named(name, rebuilt)
WHERE c.oid = ?::oid
