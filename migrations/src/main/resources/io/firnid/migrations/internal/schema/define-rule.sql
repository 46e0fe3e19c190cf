SELECT r.oid, c.oid AS host, false AS refreshed,
       c.relowner AS owner, NULL::oid AS schema, pg_get_ruledef(r.oid) AS definition,
       ARRAY['DROP RULE ' || name] AS take_down,
       array_remove(ARRAY[
         rtrim(pg_get_ruledef(r.oid), ';'),
         'ALTER TABLE ' || c.oid::regclass
           || CASE r.ev_enabled WHEN 'D' THEN ' DISABLE' WHEN 'R' THEN ' ENABLE REPLICA' WHEN 'A' THEN ' ENABLE ALWAYS' END
           || ' RULE ' || quote_ident(r.rulename),
         'COMMENT ON RULE ' || name || ' IS ' || quote_literal(obj_description(r.oid, 'pg_rewrite'))], NULL) AS put_back
FROM pg_rewrite r JOIN pg_class c ON c.oid = r.ev_class,
LATERAL format('%I ON %s', r.rulename, c.oid::regclass) name
WHERE r.oid = ANY (?::oid[])
