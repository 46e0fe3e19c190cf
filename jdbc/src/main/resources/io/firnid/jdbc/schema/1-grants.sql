-- Column defaults must work for every role that may write to a table, whatever the default privileges say.
GRANT USAGE ON SCHEMA firnid TO PUBLIC;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA firnid TO PUBLIC;
REVOKE ALL ON FUNCTION firnid._revoke_lease() FROM PUBLIC;
