SELECT p.oid, n.nspname, p.proname, p.oid::regprocedure::text, (SELECT lanname FROM pg_language WHERE oid = p.prolang), p.prosrc,
       ARRAY(SELECT format_type(type, NULL) FROM unnest(p.proargtypes) type)
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE <user_schema> AND <scope> AND p.oid >= 16384 AND p.prokind IN ('f', 'p')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
ORDER BY 4
