CREATE PROCEDURE pg_temp.firnid_undo_default_grants(created anyelement) LANGUAGE plpgsql AS $$
-- ALTER DEFAULT PRIVILEGES applies to whatever is created, but a rebuilt object must get only what it had.
DECLARE
  command text;
BEGIN
  FOR command IN
    SELECT DISTINCT format('REVOKE ALL ON %s %s FROM %s', kind, created,
                           CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM (SELECT 'TABLE', relowner, relacl FROM pg_class
          WHERE pg_typeof(created) = 'regclass'::regtype AND oid = created::oid
          UNION ALL
          SELECT 'ROUTINE', proowner, proacl FROM pg_proc
          WHERE pg_typeof(created) = 'regprocedure'::regtype AND oid = created::oid) object(kind, owner, acl),
         aclexplode(nullif(acl, '{}'))
    WHERE grantee <> owner AND (kind = 'TABLE' OR grantee <> 0)
  LOOP
    EXECUTE command;
  END LOOP;
END
$$
