SELECT tgfoid, tgrelid, tgname, array_remove(ARRAY[tgoldtable, tgnewtable]::text[], NULL),
       string_to_array(encode(tgargs, 'escape'), '\000')
FROM pg_trigger WHERE tgrelid IN (SELECT unnest(?::oid[])) AND tgparentid = 0 AND NOT tgisinternal AND tgenabled <> 'D' ORDER BY tgrelid, tgname
