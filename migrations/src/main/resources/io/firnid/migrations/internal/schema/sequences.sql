SELECT c.oid::regclass::text, format_type(seqtypid, NULL), seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle,
       CASE WHEN has_sequence_privilege(c.oid, 'SELECT, USAGE') AND NOT pg_is_in_recovery() THEN pg_sequence_last_value(c.oid) END,
       pg_has_role(c.relowner, 'USAGE'),
       has_sequence_privilege(c.oid, 'SELECT') AND has_sequence_privilege(c.oid, 'UPDATE'),
       jsonb_build_object('comment', obj_description(c.oid, 'pg_class'), 'grants', coalesce(g.objects, '[]'))::text,
       obj_description(c.oid, 'pg_class'), g.clauses,
       ARRAY(SELECT DISTINCT pg_describe_object(classid, objid, objsubid) FROM pg_depend
             WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND deptype = 'n')
FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid,
LATERAL (SELECT jsonb_agg(jsonb_build_object('grantee', role, 'privilege', privilege_type, 'grantable', is_grantable)),
                array_agg(privilege_type || ' TO ' || role || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END)
         FROM aclexplode(nullif(c.relacl, '{}')), concat(CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END) role
         WHERE grantee <> c.relowner) g(objects, clauses)
WHERE seqrelid = ANY (ARRAY(
  SELECT (SELECT oid FROM pg_class WHERE relname = parts[2]::name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = parts[1]::name))
  FROM unnest(?::text[]) spelling, parse_ident(spelling) parts))
