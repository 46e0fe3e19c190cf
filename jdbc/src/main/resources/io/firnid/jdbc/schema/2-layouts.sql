-- Each namespace's layout is also kept as the value of a sequence of its own, which is never advanced. firnid.next_id
-- reads that value far faster than a row, sees it whatever its snapshot, and can set it without holding anyone up.
--
-- From the top, the value holds the epoch (43 bits, signed) and the widths of the time (6 bits), the datacenter, the
-- machine ID and the sequence (5 bits each). An epoch outside 1831 to 2108 does not fit. It is left out, with the
-- time's width, and is read from the row.
CREATE FUNCTION firnid._pack(n firnid.namespaces) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE WHEN abs(n.epoch) >> 42 = 0 THEN (n.epoch << 21) | (n.time_bits << 15) ELSE 0 END
         | (n.datacenter_bits << 10) | (n.machine_bits << 5) | n.sequence_bits
$$;

-- A hash, because a namespace's name alone can fill an identifier.
CREATE FUNCTION firnid._layout_sequence(namespace text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT 'firnid.layout_' || CASE namespace WHEN 'default' THEN namespace ELSE to_hex(hashtextextended(namespace COLLATE "C", 0)) END
$$;

-- A namespace's record with the layout in its sequence, if it has one. Every field is null if there is neither.
CREATE FUNCTION firnid._find_namespace(namespace text) RETURNS firnid.namespaces
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n        firnid.namespaces;
    sequence regclass;
    packed   bigint;
BEGIN
    SELECT * INTO n FROM firnid.namespaces WHERE name = namespace;
    IF n.used THEN
        RETURN n;
    END IF;
    sequence := to_regclass(firnid._layout_sequence(namespace));
    IF sequence IS NOT NULL THEN
        -- Not pg_sequence_last_value, whose lock would keep _publish_layout waiting until this transaction ends.
        EXECUTE format('SELECT last_value FROM %s WHERE is_called', sequence) INTO packed;
    END IF;
    IF (packed >> 15) & 63 = 0 THEN
        RAISE EXCEPTION 'The layout of the namespace % was recorded after this transaction began. Run it again.', namespace
            USING ERRCODE = 'serialization_failure';
    ELSIF packed IS NOT NULL THEN
        SELECT namespace, true, packed >> 21, (packed >> 15) & 63, (packed >> 10) & 31, (packed >> 5) & 31, packed & 31
        INTO n.name, n.used, n.epoch, n.time_bits, n.datacenter_bits, n.machine_bits, n.sequence_bits;
    END IF;
    RETURN n;
END
$$;
GRANT EXECUTE ON FUNCTION firnid._layout_sequence(text), firnid._find_namespace(text) TO PUBLIC;

CREATE OR REPLACE FUNCTION firnid._namespace(namespace text) RETURNS firnid.namespaces
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n firnid.namespaces := firnid._find_namespace(namespace);
BEGIN
    IF n.name IS NULL THEN
        RAISE EXCEPTION 'Firnid has no layout for the namespace %. Start the application once, or call firnid.use_layout.',
            quote_nullable(namespace) USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN n;
END
$$;

CREATE FUNCTION firnid._refuse_layout(stored firnid.namespaces, wanted firnid.namespaces) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF stored.used AND firnid._describe(stored) IS DISTINCT FROM firnid._describe(wanted) THEN
        RAISE EXCEPTION 'The namespace % has the layout %, not %, and their IDs could collide. Use the first.',
            wanted.name, firnid._describe(stored), firnid._describe(wanted) USING ERRCODE = 'invalid_parameter_value';
    END IF;
END
$$;

-- Gives a namespace its sequence, and the sequence its value once the layout is in use. The caller has locked the row.
CREATE FUNCTION firnid._publish_layout(n firnid.namespaces) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    sequence text := firnid._layout_sequence(n.name);
BEGIN
    IF to_regclass(sequence) IS NULL THEN
        EXECUTE format('CREATE SEQUENCE %1$s MINVALUE -9223372036854775808; GRANT SELECT ON SEQUENCE %1$s TO PUBLIC;
                        COMMENT ON SEQUENCE %1$s IS %2$L', sequence, 'The layout of the namespace ' || n.name);
    ELSIF n.used AND pg_sequence_last_value(sequence::regclass) IS NULL THEN
        -- This gives the sequence a new file, so that its value is rolled back with the transaction. Until that ends
        -- the layout is undecided, and a first next_id waits.
        EXECUTE format('ALTER SEQUENCE %s CACHE 1', sequence);
    END IF;
    IF n.used AND pg_sequence_last_value(sequence::regclass) IS NULL THEN
        PERFORM setval(sequence::regclass, firnid._pack(n));
    ELSIF pg_sequence_last_value(sequence::regclass) <> firnid._pack(n) THEN
        RAISE EXCEPTION 'firnid.next_id has just made keys in the namespace % with another layout than %. Use the first.',
            n.name, firnid._describe(n) USING ERRCODE = 'invalid_parameter_value';
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION firnid.use_layout(
    namespace text, epoch timestamptz,
    time_bits integer, datacenter_bits integer, machine_bits integer, sequence_bits integer
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wanted firnid.namespaces := ROW(namespace, 1, firnid._millis(epoch), time_bits, datacenter_bits, machine_bits,
                                    sequence_bits, true, '{}'::jsonb, '', 0, 0);
BEGIN
    PERFORM firnid._refuse_layout(firnid._find_namespace(namespace), wanted);
    -- A row that is already in use stays unlocked, so a long migration does not hold up lease traffic.
    IF NOT EXISTS (SELECT FROM firnid.namespaces n WHERE n.name = namespace AND n.used) THEN
        INSERT INTO firnid.namespaces AS n SELECT wanted.*
        ON CONFLICT (name) DO UPDATE
            SET revision = n.revision + 1, used = true, epoch = excluded.epoch,
                time_bits = excluded.time_bits, datacenter_bits = excluded.datacenter_bits,
                machine_bits = excluded.machine_bits, sequence_bits = excluded.sequence_bits
            WHERE NOT n.used;
        PERFORM firnid._refuse_layout(firnid._find_namespace(namespace), wanted);
        PERFORM firnid._publish_layout(wanted);
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION firnid._write_namespace(seen_history text, expected bigint, next firnid.namespaces) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    before  firnid.namespaces := firnid._find_namespace(next.name);
    written firnid.namespaces;
BEGIN
    IF seen_history <> (firnid._history()).history THEN
        RETURN false;
    ELSIF expected IS NULL THEN
        INSERT INTO firnid.namespaces SELECT next.* ON CONFLICT DO NOTHING RETURNING * INTO written;
    ELSE
        UPDATE firnid.namespaces n
        SET revision = next.revision, epoch = next.epoch, time_bits = next.time_bits,
            datacenter_bits = next.datacenter_bits, machine_bits = next.machine_bits, sequence_bits = next.sequence_bits,
            used = n.used OR next.used, regions = next.regions || n.regions, history = next.history,
            fence = greatest(n.fence, next.fence), reach = greatest(n.reach, next.reach)
        WHERE n.name = next.name AND n.revision = expected
          AND (NOT n.used OR firnid._describe(n) = firnid._describe(next))
        RETURNING * INTO written;
    END IF;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    PERFORM firnid._refuse_layout(before, written);
    PERFORM firnid._publish_layout(written);
    RETURN true;
END
$$;

-- The first next_id of a namespace must mark its row as used, but a row lock would hold others up until the caller
-- commits. So it leaves a note here, and the row is marked at the commit. The table is empty between transactions.
CREATE UNLOGGED TABLE firnid.first_keys (namespace text NOT NULL);

CREATE FUNCTION firnid._mark_used() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    DELETE FROM firnid.first_keys WHERE ctid = NEW.ctid;
    BEGIN
        UPDATE firnid.namespaces SET used = true, revision = revision + 1
        WHERE name = (SELECT name FROM firnid.namespaces WHERE name = NEW.namespace AND NOT used FOR UPDATE SKIP LOCKED);
    EXCEPTION WHEN serialization_failure THEN
        NULL; -- Another has marked it.
    END;
    RETURN NULL;
END
$$;
REVOKE ALL ON FUNCTION firnid._mark_used() FROM PUBLIC;
CREATE CONSTRAINT TRIGGER mark_used AFTER INSERT ON firnid.first_keys INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION firnid._mark_used();

-- The layout for a next_id that found none in the sequence. The first such call settles it.
CREATE FUNCTION firnid._settle_layout(namespace text) RETURNS firnid.namespaces
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    sequence regclass := to_regclass(firnid._layout_sequence(namespace));
    packed   bigint := pg_sequence_last_value(sequence); -- Its lock keeps _publish_layout out from here on.
    n        firnid.namespaces := firnid._namespace(namespace);
BEGIN
    IF NOT n.used THEN
        INSERT INTO firnid.first_keys VALUES (namespace);
    END IF;
    IF packed IS NULL THEN
        PERFORM setval(sequence, firnid._pack(n));
    END IF;
    RETURN n;
END
$$;

PERFORM firnid._publish_layout(n) FROM firnid.namespaces n;
-- next_id names this sequence, so a copy of the schema without its rows needs it too.
PERFORM firnid._publish_layout(ROW('default', 1, 0, 0, 0, 0, 0, false, '{}', '', 0, 0))
WHERE pg_catalog.to_regclass('firnid.layout_default') IS NULL;
