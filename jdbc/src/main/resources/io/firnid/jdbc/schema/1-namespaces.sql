CREATE TABLE firnid.schema_version (version integer PRIMARY KEY);
INSERT INTO firnid.schema_version VALUES (1);

-- A namespace is a set of nodes whose IDs must not collide. Times are milliseconds since 1970.
CREATE TABLE firnid.namespaces (
    name            text    PRIMARY KEY CHECK (name ~ '^[a-z0-9][a-z0-9_-]{0,62}$'),
    revision        bigint  NOT NULL DEFAULT 1,
    epoch           bigint  NOT NULL,
    time_bits       integer NOT NULL CHECK (time_bits BETWEEN 2 AND 48),
    datacenter_bits integer NOT NULL CHECK (datacenter_bits BETWEEN 0 AND 20),
    machine_bits    integer NOT NULL CHECK (machine_bits BETWEEN 2 AND 20),
    sequence_bits   integer NOT NULL CHECK (sequence_bits BETWEEN 1 AND 30),
    used            boolean NOT NULL DEFAULT false,
    regions         jsonb   NOT NULL DEFAULT '{}',
    history         text    NOT NULL DEFAULT '',
    fence           bigint  NOT NULL DEFAULT 0,
    reach           bigint  NOT NULL DEFAULT 0,
    CHECK (time_bits + datacenter_bits + machine_bits + sequence_bits <= 64)
);
INSERT INTO firnid.namespaces (name, epoch, time_bits, datacenter_bits, machine_bits, sequence_bits)
VALUES ('default', 946684800000, 41, 0, 10, 12);

GRANT SELECT ON firnid.schema_version, firnid.namespaces TO PUBLIC;

CREATE FUNCTION firnid._millis(at timestamptz) RETURNS bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE
AS $$ SELECT pg_catalog.floor(extract(epoch FROM at) * 1000)::bigint $$;

CREATE FUNCTION firnid._time(millis bigint) RETURNS timestamptz
LANGUAGE sql STABLE STRICT PARALLEL SAFE
AS $$ SELECT pg_catalog.to_timestamp(millis / 1000) + (millis % 1000) * interval '1 millisecond' $$;

CREATE FUNCTION firnid._describe(n firnid.namespaces) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT concat_ws('/', n.time_bits, n.datacenter_bits, n.machine_bits, n.sequence_bits) || '@'
        || replace(to_char(firnid._time(n.epoch) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'), '.000Z', 'Z')
$$;

CREATE FUNCTION firnid._namespace(namespace text) RETURNS firnid.namespaces
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n firnid.namespaces;
BEGIN
    SELECT * INTO n FROM firnid.namespaces WHERE name = namespace;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'Firnid has no layout for the namespace %. Start the application once, or call firnid.use_layout.',
            quote_nullable(namespace) USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN n;
END
$$;

-- Records the layout of a namespace for good, or raises if IDs of another layout may exist.
CREATE FUNCTION firnid.use_layout(
    namespace text, epoch timestamptz,
    time_bits integer, datacenter_bits integer, machine_bits integer, sequence_bits integer
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wanted firnid.namespaces;
    stored firnid.namespaces;
BEGIN
    wanted := ROW(namespace, 1, firnid._millis(epoch), time_bits, datacenter_bits, machine_bits, sequence_bits,
                  true, '{}'::jsonb, '', 0, 0);
    -- A row that is already in use stays unlocked, so a long migration does not hold up lease traffic.
    IF NOT EXISTS (SELECT FROM firnid.namespaces n WHERE n.name = namespace AND n.used) THEN
        INSERT INTO firnid.namespaces AS n SELECT wanted.*
        ON CONFLICT (name) DO UPDATE
            SET revision = n.revision + 1, used = true, epoch = excluded.epoch,
                time_bits = excluded.time_bits, datacenter_bits = excluded.datacenter_bits,
                machine_bits = excluded.machine_bits, sequence_bits = excluded.sequence_bits
            WHERE NOT n.used;
    END IF;
    SELECT * INTO stored FROM firnid.namespaces n WHERE n.name = namespace;
    IF firnid._describe(stored) IS DISTINCT FROM firnid._describe(wanted) THEN
        RAISE EXCEPTION 'The namespace % has the layout %, not %, and their IDs could collide. Use the first.',
            namespace, firnid._describe(stored), firnid._describe(wanted) USING ERRCODE = 'invalid_parameter_value';
    END IF;
END
$$;
