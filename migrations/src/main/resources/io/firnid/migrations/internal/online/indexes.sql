SELECT c.relname, pg_get_indexdef(c.oid) AS definition, i.indisunique, i.indisvalid, i.indimmediate, i.indisreplident,
       i.indisclustered, coalesce(k.contype::text, '') AS backs, s.spcname,
       pg_get_expr(i.indpred, i.indrelid) AS predicate,
       concat_ws(', ', pg_get_expr(i.indexprs, i.indrelid), pg_get_expr(i.indpred, i.indrelid)) AS computed,
       obj_description(c.oid, 'pg_class') AS comment, obj_description(k.oid, 'pg_constraint') AS constraint_comment
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
LEFT JOIN pg_constraint k ON k.conindid = c.oid AND k.contype IN ('p', 'u', 'x')
LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
WHERE i.indrelid = ?::oid
ORDER BY c.relname
