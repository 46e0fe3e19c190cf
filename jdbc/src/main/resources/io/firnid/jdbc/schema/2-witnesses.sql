-- What the server tells of itself. Some hosted services hide these functions; a hidden value is null.
CREATE FUNCTION firnid._server(OUT cluster bigint, OUT timeline bigint, OUT promoted_by timestamptz)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    BEGIN
        cluster := (pg_control_system()).system_identifier;
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state OR undefined_function THEN
        NULL;
    END;
    timeline := ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint;
    IF timeline > 1 THEN
        promoted_by := clock_timestamp();
        IF pg_last_wal_replay_lsn() IS NULL THEN
            promoted_by := pg_postmaster_start_time();
        END IF;
        SELECT least(promoted_by, min(checkpoint_time) + interval '1 second') INTO promoted_by
        FROM pg_control_checkpoint() WHERE timeline_id = timeline;
    END IF;
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state OR undefined_function THEN
    NULL;
END
$$;

-- Where the leases are. `server` is spelt as revision 1 spelt a history, so that an upgrade is not taken for a loss.
-- A copy of the database has another `objects`, even on a server that hides all else.
CREATE FUNCTION firnid._location(OUT server text, OUT objects text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    SELECT concat_ws(':', coalesce(cluster, 0), coalesce(timeline, 1), pg_relation_filenode('firnid.leases')) INTO server
    FROM firnid._server();
    SELECT concat_ws(':', oid, 'firnid.namespaces'::regclass::oid, 'firnid.leases'::regclass::oid) INTO objects
    FROM pg_database WHERE datname = current_database();
END
$$;

-- One row, whose presence shows that no lease write has been lost since it was written. It needs no privilege:
--   the table is unlogged, so a promotion or any other recovery empties it, and a clean restart does not;
--   a schema-only dump and logical replication leave the row behind;
--   a restored dump or a copied database has the row, but in another location or written by another transaction.
CREATE UNLOGGED TABLE firnid.history_marker (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    name        text,                -- what sets this history apart from earlier ones in the same location
    branched_by timestamptz,         -- a time by which any earlier history had ended
    location    text NOT NULL,
    written_by  xid                  -- the row's own xmin
);

CREATE FUNCTION firnid._begin_history(new_name text, new_branched_by timestamptz) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    INSERT INTO firnid.history_marker (name, branched_by, location)
    VALUES (new_name, new_branched_by, firnid._location()::text)
    ON CONFLICT (only_row) DO UPDATE
        SET name = excluded.name, branched_by = excluded.branched_by, location = excluded.location;
    UPDATE firnid.history_marker SET written_by = xmin;
$$;

-- Names this copy of the leases. Whatever cannot be shown to be the same history gets a new name.
CREATE OR REPLACE FUNCTION firnid._history(OUT history text, OUT branched_by timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    here record;
BEGIN
    IF pg_is_in_recovery() THEN
        RAISE EXCEPTION 'This server is a standby' USING ERRCODE = 'read_only_sql_transaction';
    END IF;
    here := firnid._location();
    FOR pass IN 1..3 LOOP
        SELECT concat_ws(':', here.server, m.name), m.branched_by INTO history, branched_by
        FROM firnid.history_marker m WHERE m.location = here::text AND m.written_by = m.xmin;
        IF FOUND THEN
            RETURN;
        ELSIF pass = 1 THEN
            -- Of the nodes that arrive together, one names the history and the others read that name.
            PERFORM pg_advisory_xact_lock(1718186606, 3);
        ELSE
            PERFORM firnid._begin_history(gen_random_uuid()::text, clock_timestamp());
        END IF;
    END LOOP;
    RAISE EXCEPTION 'firnid.history_marker does not keep its row. Remove any trigger, rule or policy from it.';
END
$$;

-- Which of the server's own witnesses answer to the owner of this schema. It writes nothing, and runs on a standby.
CREATE FUNCTION firnid._witnesses(OUT timeline boolean, OUT cluster boolean, OUT marker boolean)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE WHEN pg_is_in_recovery()
                THEN has_function_privilege('pg_current_wal_lsn()', 'EXECUTE')
                     AND has_function_privilege('pg_walfile_name(pg_lsn)', 'EXECUTE')
                ELSE s.timeline IS NOT NULL END,
           s.cluster IS NOT NULL,
           (SELECT relpersistence = 'u' FROM pg_class WHERE oid = 'firnid.history_marker'::regclass)
    FROM firnid._server() s
$$;
GRANT EXECUTE ON FUNCTION firnid._witnesses() TO PUBLIC;

-- Declares that lease writes may have been lost, and returns the earliest time at which new leases can start.
-- The first node to see the new history moves the fence on again, and so covers namespaces that have no record.
CREATE FUNCTION firnid.raise_fence() RETURNS timestamptz
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
    SELECT firnid._history();
    SELECT firnid._begin_history(gen_random_uuid()::text, clock_timestamp());
    UPDATE firnid.namespaces SET revision = revision + 1, fence = greatest(fence, firnid._millis(clock_timestamp()) + reach)
    WHERE history <> '';
    SELECT greatest(firnid._time(max(fence)), clock_timestamp()) FROM firnid.namespaces;
$$;

-- Whoever may write a namespace's record can raise its fence already. Nobody else gains that right.
REVOKE ALL ON FUNCTION firnid.raise_fence() FROM PUBLIC;
DECLARE
    writer text;
BEGIN
    FOR writer IN
        SELECT CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE a.grantee::pg_catalog.regrole::text END
        FROM pg_catalog.pg_proc p, pg_catalog.aclexplode(coalesce(p.proacl, pg_catalog.acldefault('f', p.proowner))) a
        WHERE p.oid = 'firnid._write_namespace'::pg_catalog.regproc
    LOOP
        EXECUTE 'GRANT EXECUTE ON FUNCTION firnid.raise_fence() TO ' || writer;
    END LOOP;
END;

-- A first installation starts a history. An upgrade carries one on only if revision 1 can vouch for it; otherwise the
-- marker stays empty, and the first node raises the fence.
PERFORM firnid._begin_history(NULL, s.promoted_by)
FROM firnid._server() s, firnid._location() here
WHERE installed = 0
   OR s.timeline IS NOT NULL
      AND EXISTS (SELECT FROM firnid.schema_version)
      AND NOT EXISTS (SELECT FROM firnid.namespaces n WHERE n.history NOT IN ('', here.server));
