-- The privileges of a view or a function, and of a view's columns, in the order in which they were given.
WITH subject(class, oid) AS (SELECT ?::regclass, ?::oid),
list(name, owner, acl, column_name, number) AS (
  SELECT 'TABLE ' || c.oid::regclass, c.relowner, c.relacl, NULL, 0
  FROM subject s JOIN pg_class c ON s.class = 'pg_class'::regclass AND c.oid = s.oid
  UNION ALL
  SELECT 'TABLE ' || c.oid::regclass, c.relowner, a.attacl, a.attname::text, a.attnum
  FROM subject s JOIN pg_class c ON s.class = 'pg_class'::regclass AND c.oid = s.oid
  JOIN pg_attribute a ON a.attrelid = c.oid
  UNION ALL
  SELECT 'ROUTINE ' || p.oid::regprocedure, p.proowner, p.proacl, NULL, 0
  FROM subject s JOIN pg_proc p ON s.class = 'pg_proc'::regclass AND p.oid = s.oid
)
SELECT format('REVOKE ALL ON %s FROM PUBLIC, %s', name, owner::regrole) AS statement, NULL AS grantor, true AS may,
       -1 AS number, 0 AS place
FROM list WHERE number = 0 AND acl IS NOT NULL
UNION ALL
SELECT format('GRANT %s ON %s TO %s%s',
              string_agg(privilege_type || coalesce(' (' || quote_ident(column_name) || ')', ''), ', ' ORDER BY place),
              name, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
              CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END),
       nullif(grantor, owner)::regrole::text, pg_has_role(session_user, grantor, 'MEMBER'), number, min(place)
FROM list, aclexplode(nullif(acl, '{}')) WITH ORDINALITY a(grantor, grantee, privilege_type, is_grantable, place)
GROUP BY name, owner, number, grantor, grantee, is_grantable
ORDER BY number, place
