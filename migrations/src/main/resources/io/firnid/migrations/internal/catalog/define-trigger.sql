-- Partitions get their copies of the trigger back by themselves, but not the copies' states and comments.
SELECT c.relowner AS owner, NULL::oid AS schema, pg_get_triggerdef(t.oid) AS definition,
       ARRAY[format('DROP TRIGGER %I ON %s', t.tgname, c.oid::regclass)] AS take_down,
       pg_get_triggerdef(t.oid) || ARRAY(
         WITH RECURSIVE copies AS (
           SELECT t.oid, t.tgrelid, t.tgname, t.tgenabled
           UNION ALL
           SELECT b.oid, b.tgrelid, b.tgname, b.tgenabled FROM copies JOIN pg_trigger b ON b.tgparentid = copies.oid)
         SELECT statement FROM copies x, unnest(ARRAY[
           'ALTER TABLE ONLY ' || x.tgrelid::regclass
             || CASE x.tgenabled WHEN 'D' THEN ' DISABLE' WHEN 'R' THEN ' ENABLE REPLICA' WHEN 'A' THEN ' ENABLE ALWAYS' END
             || ' TRIGGER ' || quote_ident(x.tgname),
           format('COMMENT ON TRIGGER %I ON %s IS ', x.tgname, x.tgrelid::regclass)
             || quote_literal(obj_description(x.oid, 'pg_trigger'))]) statement
         WHERE statement IS NOT NULL) AS put_back,
       NULL::text[] AS finish
FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid
WHERE t.oid = ?::oid
