-- A foreign key to a partitioned table has a hidden copy per referenced partition; those are left out.
-- Foreign keys act in the order of their creation, so they are listed, and made again, in that order.
SELECT k.oid, k.conname, k.conrelid, k.confrelid, k.conparentid <> 0 AS inherited,
       ARRAY(SELECT attname::text FROM unnest(k.conkey) WITH ORDINALITY u(number, place)
             JOIN pg_attribute ON attrelid = k.conrelid AND attnum = number ORDER BY place) AS child_columns,
       ARRAY(SELECT attname::text FROM unnest(k.confkey) WITH ORDINALITY u(number, place)
             JOIN pg_attribute ON attrelid = k.confrelid AND attnum = number ORDER BY place) AS parent_columns
FROM pg_constraint k
LEFT JOIN pg_constraint above ON above.oid = k.conparentid
WHERE k.contype = 'f' AND above.conrelid IS DISTINCT FROM k.conrelid
ORDER BY (SELECT count(*) FROM pg_partition_ancestors(k.conrelid)) DESC, k.oid
