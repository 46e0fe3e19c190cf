SET LOCAL statement_timeout = 0;
SET LOCAL timezone = 'UTC';
SET LOCAL row_security = off;
SET LOCAL jit = off;
SET LOCAL check_function_bodies = off;
SET LOCAL default_tablespace = '';
SET LOCAL default_table_access_method = heap;
SET LOCAL standard_conforming_strings = on;
SET LOCAL client_min_messages = notice;
DO $$
BEGIN
  PERFORM set_config(name, greatest(setting::bigint, 131072)::text, true)
  FROM pg_settings WHERE name IN ('work_mem', 'maintenance_work_mem');
  -- If the client dies, the server gives the locks back at once. Not every platform can tell.
  BEGIN
    SET LOCAL client_connection_check_interval = 1000;
  EXCEPTION WHEN invalid_parameter_value THEN NULL;
  END;
END
$$
