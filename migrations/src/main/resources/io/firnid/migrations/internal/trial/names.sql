SELECT 't', t.oid, format_type(t.oid, NULL) FROM pg_type t
WHERE t.typtype <> 'p' AND NOT EXISTS (SELECT FROM pg_type e JOIN pg_class c ON c.oid = e.typrelid
                                       WHERE e.oid IN (t.oid, t.typelem) AND c.relkind <> 'c')
UNION ALL SELECT 'o', oid, oprname FROM pg_operator
UNION ALL SELECT 'f', oid, proname FROM pg_proc WHERE oid < 16384
