WITH commented AS MATERIALIZED (
  SELECT k.conrelid, k.conname, a.attname, d.description, (SELECT relname FROM pg_class WHERE oid = k.conrelid)
  FROM pg_constraint k
  JOIN pg_description d ON d.classoid = 'pg_constraint'::regclass AND d.objoid = k.oid
  JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1] AND a.attinhcount = 0
  WHERE k.conrelid IN (SELECT unnest(?::oid[])) AND k.contype = 'c' AND d.description ~ '^[{].*"firnid": [0-9]+[,}]'
    AND EXISTS (SELECT FROM pg_constraint WHERE conrelid = k.conrelid AND contype = 'p')),
-- LIKE ... INCLUDING COMMENTS copies a record to a table of another name. The check is named after the original, or else that is the older.
original AS (
  SELECT *, first_value(relname) OVER (
    PARTITION BY conname, description::jsonb ->> 'at'
    ORDER BY regexp_replace(conname, '_(snowflake|uuid_v7)_key[0-9]*$', '') <> relname, conrelid) AS first_name
  FROM commented)
SELECT conrelid, conname, attname, part, number, key, value
FROM original,
  LATERAL (SELECT description::jsonb, (description::jsonb ->> 'identity_sequence')::jsonb) parsed(record, identity),
LATERAL (
  SELECT '', 0::bigint, record || jsonb_build_object('identity_comment', identity -> 'comment')
  UNION ALL
  SELECT 'references', number, object FROM jsonb_array_elements(record -> 'references') WITH ORDINALITY r(object, number)
  UNION ALL
  -- A role that has been dropped since is passed over.
  SELECT 'grants', number, object FROM jsonb_array_elements(identity -> 'grants') WITH ORDINALITY g(object, number)
  WHERE object ->> 'grantee' IN (SELECT oid::regrole::text FROM pg_roles UNION SELECT 'PUBLIC')) parts(part, number, object),
jsonb_each_text(object)
WHERE value IS NOT NULL AND relname = first_name
ORDER BY conrelid::regclass::text
