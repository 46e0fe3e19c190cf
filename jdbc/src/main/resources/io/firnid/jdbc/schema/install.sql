-- Installs version {version} of the firnid schema, or upgrades an older one. It is safe to run twice, and from many nodes at once.
DO $install$
DECLARE
    installed integer := 0;
BEGIN
PERFORM pg_catalog.pg_advisory_xact_lock(1718186606, 1);
-- Reading a catalog makes this session notice what the previous holder of the lock has committed.
PERFORM FROM pg_catalog.pg_namespace LIMIT 1;
IF pg_catalog.to_regnamespace('firnid') IS NULL THEN
    CREATE SCHEMA firnid;
    COMMENT ON SCHEMA firnid IS 'Machine ID leases and key functions of Firnid. Include it in every dump.';
ELSIF pg_catalog.to_regclass('firnid.schema_version') IS NOT NULL THEN
    -- A snapshot older than the installation sees the table but not its row.
    installed := coalesce((SELECT max(version) FROM firnid.schema_version), {version});
END IF;
IF installed > {version} THEN
    RAISE EXCEPTION 'The firnid schema has version %, but this script knows only versions up to {version}. Upgrade Firnid.', installed;
ELSIF installed = {version} THEN
    RETURN;
END IF;

{steps}

UPDATE firnid.schema_version SET version = {version};

-- Column defaults must work for every role that may write to a table, whatever the default privileges say.
GRANT USAGE ON SCHEMA firnid TO PUBLIC;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA firnid TO PUBLIC;
REVOKE ALL ON FUNCTION firnid._revoke_lease() FROM PUBLIC;
END
$install$;
