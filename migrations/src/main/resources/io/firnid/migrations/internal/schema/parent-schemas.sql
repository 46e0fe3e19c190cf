-- The schemas of the tables that some relations inherit from or refer to.
SELECT DISTINCT (SELECT nspname FROM pg_namespace WHERE oid = (SELECT relnamespace FROM pg_class WHERE oid = parent))
FROM unnest(?::oid[]) child,
     unnest(ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = child)
            || ARRAY(SELECT confrelid FROM pg_constraint WHERE conrelid = child AND contype = 'f')) parent
