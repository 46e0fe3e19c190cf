-- Runs a command and then a query, in one round trip and without an error in the server's log. Unless it is to be kept, the
-- command is undone. A failure that says nothing about the SQL, such as a timeout, is not caught.
CREATE FUNCTION pg_temp.firnid_try(command text, query text, keep boolean, OUT refusal text, OUT result text[])
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE command;
  EXECUTE 'SELECT ARRAY(' || query || ')::text[]' INTO result;
  IF NOT keep THEN
    RAISE SQLSTATE 'FN104';
  END IF;
EXCEPTION
  WHEN SQLSTATE 'FN104' THEN
    NULL;
  WHEN syntax_error_or_access_rule_violation OR data_exception OR feature_not_supported OR invalid_schema_name
    OR program_limit_exceeded OR plpgsql_error THEN
    refusal := SQLERRM;
END $$
