-- One relation, and whatever forbids rewriting it. The search path is pg_catalog alone.
SELECT n.nspname, c.relname, c.relkind, c.relrowsecurity AND c.relforcerowsecurity AS forced,
       ARRAY(SELECT inhparent::text FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno) AS parents,
       ARRAY(SELECT inhrelid::text FROM pg_inherits WHERE inhparent = c.oid ORDER BY inhrelid::regclass::text) AS children,
       ARRAY(
         SELECT format('belongs to the role %s. Migrate as that role or as a member of it.', c.relowner::regrole)
         WHERE NOT pg_has_role(c.relowner, 'USAGE')
         UNION ALL
         SELECT 'is a foreign table, whose rows live elsewhere. Detach it, and migrate those rows yourself.'
         WHERE c.relkind = 'f'
         UNION ALL
         SELECT format('is a typed table. Free it first: ALTER TABLE %s NOT OF.', c.oid::regclass)
         WHERE c.reloftype <> 0
         UNION ALL
         SELECT format('is in the publication %s, and logical replication does not see a rewrite. '
                       'Take it out of the publication, migrate, then copy it to the subscribers again.', p.pubname)
         FROM pg_publication p
         WHERE p.puballtables AND c.relpersistence = 'p'
            OR EXISTS (SELECT FROM pg_publication_rel r WHERE r.prpubid = p.oid AND r.prrelid = c.oid)
            OR EXISTS (SELECT FROM pg_get_publication_tables(p.pubname::text) t WHERE t.relid = c.oid)
         UNION ALL
         SELECT 'is filled by a subscription, whose changes would still carry the old keys. Migrate the publisher instead.'
         WHERE EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid)
         UNION ALL
         SELECT format('belongs to the extension %s. Take it out with ALTER EXTENSION ... DROP TABLE, or leave it.', e.extname)
         FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid
         WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e'
         UNION ALL
         SELECT format('has the invalid index %s, left by a failed build. Drop it or REINDEX it.', i.indexrelid::regclass)
         FROM pg_index i WHERE i.indrelid = c.oid AND NOT i.indisvalid AND c.relkind = 'r'
         UNION ALL
         SELECT format('lends its row type to the column %s.%s, so PostgreSQL cannot rewrite it. '
                       'Give that column a type of its own, or jsonb.', a.attrelid::regclass, a.attname)
         FROM pg_type t
         JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray)
                         AND d.classid = 'pg_class'::regclass
         JOIN pg_attribute a ON a.attrelid = d.objid AND a.attnum = d.objsubid
         JOIN pg_class holder ON holder.oid = a.attrelid AND holder.relkind IN ('r', 'p')
         WHERE t.oid = c.reltype
       ) AS obstacles
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = ?::oid
