-- A table's place in a publication that lists its columns or filters its rows.
SELECT r.oid, r.prrelid AS host, false AS refreshed, p.pubowner AS owner, NULL::oid AS schema,
       concat(pg_get_expr(r.prqual, r.prrelid)) AS definition,
       ARRAY[format('ALTER PUBLICATION %I DROP TABLE ONLY %s', p.pubname, r.prrelid::regclass)] AS take_down,
       ARRAY[format('ALTER PUBLICATION %I ADD TABLE ONLY %s%s%s', p.pubname, r.prrelid::regclass,
                    (SELECT ' (' || string_agg(quote_ident(attname), ', ' ORDER BY attnum) || ')'
                     FROM pg_attribute WHERE attrelid = r.prrelid AND attnum = ANY (r.prattrs)),
                    ' WHERE (' || pg_get_expr(r.prqual, r.prrelid) || ')')] AS put_back
FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid
WHERE r.oid = ANY (?::oid[])
