-- Names and types by turns: a type under its domain, then the fields that it has as a row.
WITH RECURSIVE under(oid, base, relation, kind) AS (
  SELECT oid, typbasetype, typrelid, typtype FROM pg_type WHERE oid = to_regtype(<type>)
  UNION ALL
  SELECT t.oid, t.typbasetype, t.typrelid, t.typtype FROM under JOIN pg_type t ON t.oid = under.base)
SELECT unnest(ARRAY[name, type]) FROM (
  SELECT '', format_type(oid, NULL), 0 FROM under WHERE kind NOT IN ('d', 'p')
  UNION ALL
  SELECT attname::text, format_type(atttypid, atttypmod), attnum FROM under JOIN pg_attribute ON attrelid = relation
  WHERE attnum > 0 AND NOT attisdropped
  ORDER BY 3) parts(name, type, place)
