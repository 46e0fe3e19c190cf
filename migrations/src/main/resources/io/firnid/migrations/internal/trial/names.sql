-- Every type but the row types of tables and views, which are far more.
SELECT 't', type, format_type(type, NULL)
FROM (SELECT oid, typarray FROM pg_type WHERE typrelid = 0 AND typtype <> 'p' AND (typelem = 0 OR typarray <> 0)
      UNION ALL
      SELECT oid, typarray FROM pg_type WHERE oid = ANY (ARRAY(SELECT reltype FROM pg_class WHERE relkind = 'c'))) named,
     unnest(ARRAY[oid, typarray]) type
WHERE type <> 0
UNION ALL SELECT 'o', oid, oprname FROM pg_operator
UNION ALL SELECT 'f', oid, proname FROM pg_proc WHERE oid < 16384
