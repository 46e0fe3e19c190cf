-- One row for each machine ID that was ever claimed. The ceiling, in milliseconds since 1970, outlives every holder.
CREATE TABLE firnid.leases (
    namespace    text        NOT NULL,
    datacenter   integer     NOT NULL,
    machine      integer     NOT NULL,
    token        text        NOT NULL,
    stamp        text        NOT NULL,
    revision     bigint      NOT NULL,
    ceiling      bigint      NOT NULL,
    holder       text        NOT NULL,
    clock_offset bigint      NOT NULL,
    expires_at   timestamptz NOT NULL,
    writer       bytea       NOT NULL, -- a hash of the last writer's secret
    inherited    bigint      NOT NULL, -- the ceiling that this writer found
    PRIMARY KEY (namespace, datacenter, machine)
);
GRANT SELECT ON firnid.leases TO PUBLIC;

-- Deleting a row would forget its ceiling and let the next node repeat IDs. A DELETE revokes the lease instead.
CREATE FUNCTION firnid._revoke_lease() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    UPDATE firnid.leases
    SET token = '', stamp = gen_random_uuid(), revision = revision + 1, expires_at = least(expires_at, clock_timestamp())
    WHERE (namespace, datacenter, machine) = (OLD.namespace, OLD.datacenter, OLD.machine);
    RAISE NOTICE 'The lease on machine ID % is revoked. Its row stays, to keep the ceiling.', OLD.machine;
    RETURN NULL;
END
$$;
CREATE TRIGGER keep_ceiling BEFORE DELETE ON firnid.leases FOR EACH ROW EXECUTE FUNCTION firnid._revoke_lease();

-- Names this copy of the leases. The name changes with a failover or a point-in-time recovery (the timeline), a move
-- to another cluster (its identifier), and a restored dump or a TRUNCATE (the table's file).
CREATE FUNCTION firnid._history(OUT history text, OUT branched_by timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    timeline bigint := 1;
    cluster  bigint := 0;
BEGIN
    IF pg_is_in_recovery() THEN
        RAISE EXCEPTION 'This server is a standby' USING ERRCODE = 'read_only_sql_transaction';
    END IF;
    BEGIN
        timeline := ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint;
        cluster := (pg_control_system()).system_identifier;
        IF timeline > 1 THEN
            branched_by := clock_timestamp();
            IF pg_last_wal_replay_lsn() IS NULL THEN
                branched_by := pg_postmaster_start_time();
            END IF;
            SELECT least(branched_by, min(checkpoint_time) + interval '1 second') INTO branched_by
            FROM pg_control_checkpoint() WHERE timeline_id = timeline;
        END IF;
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state THEN
        NULL; -- Some hosted services hide these functions. What was learnt so far still counts.
    END;
    history := concat_ws(':', cluster, timeline, pg_relation_filenode('firnid.leases'));
END
$$;

-- Every role may call the two writers below, so that an application needs no grant. Neither lets a caller undo what
-- keeps IDs apart: a used layout, a region's number, the fence and another writer's ceiling only stay or rise.

CREATE FUNCTION firnid._write_namespace(seen_history text, expected bigint, next firnid.namespaces) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF seen_history <> (firnid._history()).history THEN
        RETURN false;
    ELSIF expected IS NULL THEN
        INSERT INTO firnid.namespaces SELECT next.* ON CONFLICT DO NOTHING;
    ELSE
        UPDATE firnid.namespaces n
        SET revision = next.revision, epoch = next.epoch, time_bits = next.time_bits,
            datacenter_bits = next.datacenter_bits, machine_bits = next.machine_bits, sequence_bits = next.sequence_bits,
            used = n.used OR next.used, regions = next.regions || n.regions, history = next.history,
            fence = greatest(n.fence, next.fence), reach = greatest(n.reach, next.reach)
        WHERE n.name = next.name AND n.revision = expected
          AND (NOT n.used OR firnid._describe(n) = firnid._describe(next));
    END IF;
    RETURN FOUND;
END
$$;

CREATE FUNCTION firnid._write_lease(
    seen_history text, expected text, secret text, time_to_live bigint,
    new_namespace text, new_datacenter integer, new_machine integer, new_token text, new_stamp text,
    new_revision bigint, new_ceiling bigint, new_holder text, new_clock_offset bigint
) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    caller bytea := sha256(convert_to(secret, 'UTF8'));
    expiry timestamptz := clock_timestamp() + time_to_live * interval '1 millisecond';
BEGIN
    IF seen_history <> (firnid._history()).history THEN
        RETURN false;
    ELSIF expected IS NULL THEN
        INSERT INTO firnid.leases
        VALUES (new_namespace, new_datacenter, new_machine, new_token, new_stamp, new_revision, new_ceiling,
                new_holder, new_clock_offset, expiry, caller, '-9223372036854775808')
        ON CONFLICT DO NOTHING;
    ELSE
        UPDATE firnid.leases l
        SET token = new_token, stamp = new_stamp, revision = new_revision, holder = new_holder,
            clock_offset = new_clock_offset, expires_at = expiry, writer = caller,
            inherited = CASE WHEN l.writer = caller THEN l.inherited ELSE l.ceiling END,
            ceiling = greatest(new_ceiling, CASE WHEN l.writer = caller THEN l.inherited ELSE l.ceiling END)
        WHERE (l.namespace, l.datacenter, l.machine) = (new_namespace, new_datacenter, new_machine)
          AND l.stamp = expected;
    END IF;
    RETURN FOUND;
END
$$;
