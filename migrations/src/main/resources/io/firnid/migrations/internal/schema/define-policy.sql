SELECT p.oid, c.oid AS host, false AS refreshed,
       c.relowner AS owner, NULL::oid AS schema, conditions AS definition,
       ARRAY['DROP POLICY ' || name] AS take_down,
       array_remove(ARRAY[
         format('CREATE POLICY %s AS %s FOR %s TO %s%s', name,
                CASE WHEN p.polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                CASE p.polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE'
                              ELSE 'ALL' END,
                (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
                 FROM unnest(p.polroles) role),
                conditions),
         'COMMENT ON POLICY ' || name || ' IS ' || quote_literal(obj_description(p.oid, 'pg_policy'))], NULL) AS put_back
FROM pg_policy p JOIN pg_class c ON c.oid = p.polrelid,
LATERAL format('%I ON %s', p.polname, c.oid::regclass) name,
LATERAL concat(' USING (' || pg_get_expr(p.polqual, c.oid) || ')',
               ' WITH CHECK (' || pg_get_expr(p.polwithcheck, c.oid) || ')') conditions
WHERE p.oid = ANY (?::oid[])
