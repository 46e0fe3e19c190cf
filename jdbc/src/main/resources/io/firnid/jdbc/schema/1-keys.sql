-- The last tick handed out by firnid.next_id: milliseconds since 1970, times 2^20, plus a counter. It only moves forward.
CREATE SEQUENCE firnid.ticks AS bigint CACHE 1;

-- The milliseconds from the epoch to a time, which must lie inside the layout.
CREATE FUNCTION firnid._elapsed(n firnid.namespaces, millis bigint) RETURNS bigint
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    span bigint := 1::bigint << least(n.time_bits, 63 - n.datacenter_bits - n.machine_bits - n.sequence_bits);
BEGIN
    IF millis < n.epoch OR millis - n.epoch >= span THEN
        RAISE EXCEPTION '% is outside the layout, which runs from % until %. Use a time inside it, or another layout.',
            firnid._time(millis), firnid._time(n.epoch), firnid._time(n.epoch + span)
            USING ERRCODE = 'datetime_field_overflow';
    END IF;
    RETURN millis - n.epoch;
END
$$;

-- A key for inserts that bypass the application, under a machine ID that no node can hold.
--
-- Every key comes from a value of one sequence, so none repeats whatever the clock does. A value is usable if its
-- millisecond is not past and its counter fits. Otherwise the caller moves the sequence to a later millisecond, under a
-- lock. Sessions outside the lock cannot overtake that move: each takes one unusable value and then queues for the lock,
-- while the next millisecond is more than 900,000 values away.
CREATE FUNCTION firnid.next_id(namespace text DEFAULT 'default', datacenter integer DEFAULT 0) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n        firnid.namespaces;
    capacity bigint;
    now_ms   bigint;
    tick     bigint;
BEGIN
    SELECT * INTO n FROM firnid.namespaces WHERE name = namespace AND used;
    IF NOT FOUND THEN
        UPDATE firnid.namespaces SET used = true, revision = revision + 1 WHERE name = namespace AND NOT used;
        n := firnid._namespace(namespace);
    END IF;
    IF datacenter IS NULL OR datacenter < 0 OR (datacenter >> n.datacenter_bits) <> 0 THEN
        RAISE EXCEPTION 'The datacenter number % does not fit the layout %. Use 0 to %.',
            datacenter, firnid._describe(n), (1 << n.datacenter_bits) - 1 USING ERRCODE = 'invalid_parameter_value';
    END IF;
    capacity := 1::bigint << least(n.sequence_bits, 16);
    now_ms := firnid._millis(clock_timestamp());
    tick := nextval('firnid.ticks');
    IF (tick >> 20) < now_ms OR (tick & 1048575) >= capacity THEN
        -- The block is rolled back at once. That frees the lock and keeps the sequence's new value.
        BEGIN
            PERFORM pg_advisory_xact_lock(1718186606, 2);
            tick := nextval('firnid.ticks');
            IF (tick >> 20) < now_ms THEN
                -- A scattered first counter spreads a quiet table's keys over hash partitions.
                tick := setval('firnid.ticks', (now_ms << 20) | (hashint8(now_ms) & least(15, (capacity - 1) >> 2)));
            ELSIF (tick & 1048575) >= capacity THEN
                IF firnid._millis(clock_timestamp()) = (tick >> 20) THEN
                    PERFORM pg_sleep(0.001);
                END IF;
                tick := setval('firnid.ticks', ((tick >> 20) + 1) << 20);
            END IF;
            RAISE SQLSTATE 'FD000';
        EXCEPTION WHEN SQLSTATE 'FD000' THEN
            NULL;
        END;
    END IF;
    RETURN (firnid._elapsed(n, tick >> 20) << (n.datacenter_bits + n.machine_bits + n.sequence_bits))
         | (datacenter::bigint << (n.machine_bits + n.sequence_bits))
         | (((1::bigint << n.machine_bits) - 2) << n.sequence_bits)
         | (tick & 1048575);
END
$$;

-- When a key was made.
CREATE FUNCTION firnid.id_time(id bigint, namespace text DEFAULT 'default') RETURNS timestamptz
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n       firnid.namespaces := firnid._namespace(namespace);
    elapsed bigint := id >> (n.datacenter_bits + n.machine_bits + n.sequence_bits);
BEGIN
    IF (elapsed >> n.time_bits) <> 0 THEN
        RAISE EXCEPTION '% is not an ID of the layout %.', id, firnid._describe(n)
            USING ERRCODE = 'numeric_value_out_of_range';
    END IF;
    RETURN firnid._time(n.epoch + elapsed);
END
$$;

-- The lowest and the highest key of the millisecond that holds a time.
CREATE FUNCTION firnid.lowest_id(at timestamptz, namespace text DEFAULT 'default') RETURNS bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT firnid._elapsed(n, firnid._millis(at)) << (n.datacenter_bits + n.machine_bits + n.sequence_bits)
    FROM firnid._namespace(namespace) n
$$;

CREATE FUNCTION firnid.highest_id(at timestamptz, namespace text DEFAULT 'default') RETURNS bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT firnid.lowest_id(at, namespace) | ((1::bigint << (n.datacenter_bits + n.machine_bits + n.sequence_bits)) - 1)
    FROM firnid._namespace(namespace) n
$$;
