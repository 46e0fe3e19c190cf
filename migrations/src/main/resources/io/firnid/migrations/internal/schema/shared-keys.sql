-- Whether one of some schemas has a sequence or a recorded reference in common with any other schema.
WITH pair(one, other) AS (
  SELECT t.relnamespace::regnamespace::text, s.relnamespace::regnamespace::text
  FROM pg_attrdef a
  JOIN pg_class t ON t.oid = a.adrelid
  JOIN pg_depend d ON d.classid = a.tableoid AND d.objid = a.oid AND d.refclassid = t.tableoid
  JOIN pg_class s ON s.oid = d.refobjid AND s.relkind = 'S'
  UNION ALL
  SELECT k.connamespace::regnamespace::text, quote_ident(other)
  FROM pg_constraint k,
       LATERAL (SELECT description FROM pg_description
                WHERE classoid = k.tableoid AND objoid = k.oid AND description ~ '^[{].*"firnid": [0-9]+[,}]' OFFSET 0) record,
       LATERAL (SELECT (parse_ident(description::jsonb ->> 'sequence'))[1]
                UNION ALL
                SELECT value ->> 'schema' FROM jsonb_array_elements(description::jsonb -> 'references')) named(other)
  WHERE k.contype = 'c')
SELECT EXISTS (SELECT FROM pair WHERE one <> other AND ARRAY[one, other] && ARRAY(SELECT quote_ident(unnest(?::text[]))))
