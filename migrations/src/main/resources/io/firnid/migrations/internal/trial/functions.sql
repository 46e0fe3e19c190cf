SELECT p.oid, coalesce(pg_get_function_sqlbody(p.oid), p.prosrc),
       (SELECT substr(setting, 13) FROM unnest(p.proconfig) setting WHERE starts_with(setting, 'search_path=')),
       pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), format_type(p.prorettype, NULL),
       (SELECT typrelid FROM pg_type WHERE oid = p.prorettype),
       coalesce(p.proargnames, '{}'), coalesce(p.proargmodes::text[], '{}'),
       ARRAY(SELECT format_type(type, NULL) FROM unnest(coalesce(p.proallargtypes, p.proargtypes::oid[])) type)
FROM pg_proc p WHERE p.oid IN (SELECT unnest(?::oid[]))
