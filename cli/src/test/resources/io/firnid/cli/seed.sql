-- Gives every table of any schema twelve rows. Row n holds n in every column, so it refers to row n of each parent.
-- Polymorphic references lead to notes.
-- Times fall as n rises, from a different start in each table, so the new keys change the order and no two tables share one.
SET session_replication_role = replica;
DO $$
DECLARE
  target record;
BEGIN
  FOR target IN
    SELECT c.oid::regclass AS name,
           string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) AS columns,
           string_agg(format('(%s)::%s', CASE
             WHEN t.typcategory = 'S' AND a.attname LIKE '%\_type' THEN '''Note'''
             WHEN t.typcategory = 'N' OR t.typcategory = 'S' THEN 'n'
             WHEN t.typcategory = 'D' THEN format('date ''2020-01-01'' + %s - n', abs(hashtext(c.relname) % 1000))
             WHEN t.typcategory = 'E' THEN format('enum_first(NULL::%s)', t.oid::regtype)
             WHEN t.typcategory = 'B' THEN 'false'
             WHEN t.typcategory = 'T' THEN 'n * interval ''1 day'''
             WHEN t.typname = 'inet' THEN '''10.0.0.'' || n'
             WHEN t.typname = 'uuid' THEN 'md5(n::text)'
             WHEN t.typname = '_int4' THEN 'ARRAY[n, 1, n]'
             ELSE '''{}''' END, format_type(a.atttypid, a.atttypmod)), ', ' ORDER BY a.attnum) AS row
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
    WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r'
      AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
    GROUP BY c.oid
  LOOP
    EXECUTE format('INSERT INTO %s (%s) SELECT %s FROM generate_series(1, 12) n ON CONFLICT DO NOTHING',
                   target.name, target.columns, target.row);
  END LOOP;
  PERFORM setval(oid, 12) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'S';
END $$;
