SELECT c.oid, c.oid AS host, c.relkind = 'm' AND c.relispopulated AS refreshed,
       c.relowner AS owner, c.relnamespace AS schema, pg_get_viewdef(c.oid) AS definition,
       ARRAY[format('DROP %s %s', kind, name)] AS take_down,
       ARRAY[format(E'CREATE %s %s%s%s%s AS\n%s%s', kind, name,
                    (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = c.relam AND amname <> 'heap'),
                    (SELECT ' WITH (' || string_agg(format('%s%I = %L', prefix, option_name, option_value), ', ') || ')'
                     FROM (SELECT '', * FROM pg_options_to_table(c.reloptions)
                           UNION ALL
                           SELECT 'toast.', o.* FROM pg_class t, pg_options_to_table(t.reloptions) o
                           WHERE t.oid = c.reltoastrelid) options(prefix)),
                    (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace WHERE oid = c.reltablespace),
                    rtrim(pg_get_viewdef(c.oid), ';'),
                    CASE c.relkind WHEN 'm' THEN E'\nWITH NO DATA' END),
             format('ALTER %s %s OWNER TO %s', kind, name, c.relowner::regrole)]
       || ARRAY(
         SELECT format('COMMENT ON %s IS %L',
                       CASE objsubid WHEN 0 THEN kind || ' ' || name ELSE format('COLUMN %s.%I', name, attname) END,
                       description)
         FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
         WHERE classoid = 'pg_class'::regclass AND objoid = c.oid
         UNION ALL
         SELECT format('ALTER %s %s ALTER COLUMN %I SET %s', kind, name, a.attname, setting)
         FROM pg_attribute a
         JOIN pg_type t ON t.oid = a.atttypid
         LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum,
         unnest(ARRAY[
           'DEFAULT ' || pg_get_expr(d.adbin, d.adrelid),
           'STATISTICS ' || nullif(a.attstattarget, -1),
           -- Only what a user can set: PostgreSQL 18.7 keeps a pg_attver of its own there, even for a plain view.
           (SELECT '(' || string_agg(o, ', ') || ')' FROM unnest(a.attoptions) o WHERE starts_with(o, 'n_distinct')),
           'COMPRESSION ' || CASE a.attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
           'STORAGE ' || CASE nullif(a.attstorage, t.typstorage)
                           WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED'
                         END]) setting
         WHERE a.attrelid = c.oid AND a.attnum > 0 AND setting IS NOT NULL) AS put_back
FROM pg_class c,
LATERAL (SELECT CASE c.relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END, c.oid::regclass::text) named(kind, name)
WHERE c.oid = ANY (?::oid[])
