-- A foreign key to a partitioned table has a hidden copy for each referenced partition; those are left out.
-- Foreign keys act in the order of their creation.
SELECT k.conrelid, k.oid, k.conname, k.contype, regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', ''),
       CASE k.contype WHEN 'c' THEN pg_get_expr(k.conbin, k.conrelid)
                      WHEN 'n' THEN (SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = k.conkey[1]) || ' IS NOT NULL'
                      ELSE '' END,
       k.convalidated, k.conparentid <> 0 OR NOT k.conislocal,
       ARRAY(SELECT attname::text FROM unnest(k.conkey) WITH ORDINALITY u(number, place)
             JOIN pg_attribute ON attrelid = k.conrelid AND attnum = number ORDER BY place),
       k.confrelid,
       ARRAY(SELECT attname::text FROM unnest(k.confkey) WITH ORDINALITY u(number, place)
             JOIN pg_attribute ON attrelid = k.confrelid AND attnum = number ORDER BY place),
       k.conindid, k.condeferrable, k.condeferred, k.confdeltype, obj_description(k.oid, 'pg_constraint')
FROM pg_constraint k
WHERE k.contype::text = ANY (?::text[]) AND k.conrelid IN (SELECT unnest(?::oid[]))
  AND (SELECT conrelid FROM pg_constraint WHERE oid = k.conparentid) IS DISTINCT FROM k.conrelid
ORDER BY k.oid
