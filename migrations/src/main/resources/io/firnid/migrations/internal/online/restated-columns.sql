-- Indexed columns that an update can set to themselves with no effect on the row. A unique index would make it take a
-- stronger lock, a domain would be checked again, and a generated column computed again.
SELECT a.attname FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type y ON y.oid = a.atttypid
WHERE a.attrelid = ?::oid AND a.attnum > 0 AND a.attidentity = '' AND y.typtype <> 'd'
  AND (SELECT NOT bool_or(i.indisunique) FROM pg_catalog.pg_index i WHERE i.indrelid = a.attrelid AND a.attnum = ANY (i.indkey))
  AND NOT EXISTS (SELECT FROM pg_catalog.pg_attribute g WHERE g.attrelid = a.attrelid AND g.attgenerated <> '')
ORDER BY a.attnum
