-- A partition's copy of a foreign key goes with the key above it. It is put back first, to keep its name, and then adopted.
SELECT c.relowner AS owner, NULL::oid AS schema, 
       CASE k.contype WHEN 'c' THEN pg_get_constraintdef(k.oid) ELSE '' END AS definition,
       ARRAY(SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', c.oid::regclass, k.conname)
             WHERE k.conparentid = 0) AS take_down,
       array_remove(ARRAY[
         format('ALTER TABLE %s ADD CONSTRAINT %I %s', c.oid::regclass, k.conname, pg_get_constraintdef(k.oid)),
         format('COMMENT ON CONSTRAINT %I ON %s IS ', k.conname, c.oid::regclass)
           || quote_literal(obj_description(k.oid, 'pg_constraint'))], NULL) AS put_back,
       NULL::text[] AS finish
FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
WHERE k.oid = ?::oid
