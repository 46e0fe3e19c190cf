-- Setting search_path costs more than all the rest of a call, so next_id and _next_tick run under the caller's. Every
-- function, operator, type and collation in them must therefore name its schema. `bigint`, `integer` and `least` are
-- keywords, and need not. All OPERATOR(...) forms bind alike, from left to right.

-- Every key comes from a value of firnid.ticks, so none repeats whatever the clock does. A value is usable if its
-- millisecond is not past and its counter fits. Otherwise the caller moves the sequence to a later millisecond, under a
-- lock. Sessions outside the lock cannot overtake that move: each takes one unusable value and then waits for the lock,
-- while the next millisecond is more than 900,000 values away.
CREATE FUNCTION firnid._next_tick(sequence_bits integer) RETURNS bigint
LANGUAGE plpgsql
AS $$
DECLARE
    now_ms bigint;
    tick   bigint;
    tries  integer;
BEGIN
    -- A queue would hand the lock to a sleeping process, and on a busy server all others would then queue behind that
    -- one. So spin while the holder may be running, then nap, and only at last join the queue.
    WHILE NOT pg_catalog.pg_try_advisory_xact_lock(1718186606, 2) LOOP
        tries := coalesce(tries, 0) OPERATOR(pg_catalog.+) 1;
        IF tries OPERATOR(pg_catalog.>) 100 THEN
            PERFORM pg_catalog.pg_advisory_xact_lock(1718186606, 2);
        ELSIF tries OPERATOR(pg_catalog.>) 20 THEN
            PERFORM pg_catalog.pg_sleep(0.001);
        END IF;
    END LOOP;
    -- Read after the wait, so that the millisecond that this call opens is still good for the calls behind it.
    now_ms := pg_catalog.floor(pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1000);
    tick := pg_catalog.nextval('firnid.ticks');
    IF tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.<) now_ms THEN
        -- A scattered first counter, in the lowest quarter and below 16, spreads a quiet table's keys over hash partitions.
        tick := pg_catalog.setval('firnid.ticks', now_ms OPERATOR(pg_catalog.<<) 20 OPERATOR(pg_catalog.|) (
            pg_catalog.hashint8(now_ms) OPERATOR(pg_catalog.&) (15 OPERATOR(pg_catalog.>>) (6 OPERATOR(pg_catalog.-) least(sequence_bits, 6)))));
    ELSIF tick OPERATOR(pg_catalog.&) 1048575 OPERATOR(pg_catalog.>>) least(sequence_bits, 16) OPERATOR(pg_catalog.<>) 0 THEN
        IF tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.=) now_ms THEN
            PERFORM pg_catalog.pg_sleep(0.001);
        END IF;
        tick := pg_catalog.setval('firnid.ticks', tick OPERATOR(pg_catalog.|) 1048575 OPERATOR(pg_catalog.+) 1);
    END IF;
    -- Rolling the block back frees the lock and keeps the sequence's new value.
    RAISE SQLSTATE 'FD000';
EXCEPTION WHEN SQLSTATE 'FD000' THEN
    RETURN tick;
END
$$;

-- A key made from the namespace's row. It serves the first call and an epoch that does not pack, and words every refusal.
CREATE FUNCTION firnid._next_id(namespace text, datacenter integer) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    n    firnid.namespaces := firnid._settle_layout(namespace);
    tick bigint;
BEGIN
    IF datacenter IS NULL OR (datacenter >> n.datacenter_bits) <> 0 THEN
        RAISE EXCEPTION 'The datacenter number % does not fit the layout %. Use 0 to %.',
            datacenter, firnid._describe(n), (1 << n.datacenter_bits) - 1 USING ERRCODE = 'invalid_parameter_value';
    END IF;
    tick := firnid._next_tick(n.sequence_bits);
    RETURN (firnid._elapsed(n, tick >> 20) << (n.datacenter_bits + n.machine_bits + n.sequence_bits))
         | (datacenter::bigint << (n.machine_bits + n.sequence_bits))
         | (((1::bigint << n.machine_bits) - 2) << n.sequence_bits)
         | (tick & 1048575);
END
$$;

-- A key for inserts that bypass the application, under a machine ID that no node can hold. It reads no table.
CREATE OR REPLACE FUNCTION firnid.next_id(namespace text DEFAULT 'default', datacenter integer DEFAULT 0) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER
AS $$
DECLARE
    -- firnid._layout_sequence, written out, and the value that firnid._pack made.
    layout bigint := pg_catalog.pg_sequence_last_value(
        CASE WHEN namespace OPERATOR(pg_catalog.=) 'default' THEN 'firnid.layout_default'::pg_catalog.regclass
        ELSE pg_catalog.to_regclass('firnid.layout_' OPERATOR(pg_catalog.||)
                                    pg_catalog.to_hex(pg_catalog.hashtextextended(namespace COLLATE pg_catalog."C", 0))) END);
    tick    bigint := pg_catalog.nextval('firnid.ticks');
    elapsed bigint;
    datacenter_bits integer;
    machine_bits    integer;
    sequence_bits   integer;
BEGIN
    IF tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.+) 1 OPERATOR(pg_catalog.<=)
           (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1000)
       OR tick OPERATOR(pg_catalog.&) 1048575 OPERATOR(pg_catalog.>>)
           least((layout OPERATOR(pg_catalog.&) 31)::integer, 16) OPERATOR(pg_catalog.<>) 0
    THEN
        tick := firnid._next_tick((layout OPERATOR(pg_catalog.&) 31)::integer);
    END IF;

    -- PL/pgSQL prepares each expression anew in each transaction, so a one-row insert pays for every operator that it
    -- meets. This is the rest of the function with the usual widths, 41/0/10/12, worked out beforehand.
    IF layout OPERATOR(pg_catalog.&) 2097151 OPERATOR(pg_catalog.=) 1343820
       AND datacenter OPERATOR(pg_catalog.=) 0
       AND tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.-) (layout OPERATOR(pg_catalog.>>) 21)
           OPERATOR(pg_catalog.>>) 41 OPERATOR(pg_catalog.=) 0
    THEN
        RETURN tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.-) (layout OPERATOR(pg_catalog.>>) 21)
            OPERATOR(pg_catalog.<<) 22 OPERATOR(pg_catalog.|) 4186112 OPERATOR(pg_catalog.|) (tick OPERATOR(pg_catalog.&) 4095);
    END IF;

    sequence_bits := layout OPERATOR(pg_catalog.&) 31;
    machine_bits := layout OPERATOR(pg_catalog.>>) 5 OPERATOR(pg_catalog.&) 31;
    datacenter_bits := layout OPERATOR(pg_catalog.>>) 10 OPERATOR(pg_catalog.&) 31;
    elapsed := tick OPERATOR(pg_catalog.>>) 20 OPERATOR(pg_catalog.-) (layout OPERATOR(pg_catalog.>>) 21);
    IF datacenter OPERATOR(pg_catalog.>>) datacenter_bits OPERATOR(pg_catalog.=) 0
       AND elapsed OPERATOR(pg_catalog.>>) least(
           (layout OPERATOR(pg_catalog.>>) 15 OPERATOR(pg_catalog.&) 63)::integer,
           63 OPERATOR(pg_catalog.-) datacenter_bits OPERATOR(pg_catalog.-) machine_bits OPERATOR(pg_catalog.-) sequence_bits
       ) OPERATOR(pg_catalog.=) 0
    THEN
        -- Adding 1 before the shift and taking 2 after it gives the second highest machine ID.
        RETURN elapsed OPERATOR(pg_catalog.<<) datacenter_bits OPERATOR(pg_catalog.|) datacenter
            OPERATOR(pg_catalog.+) 1 OPERATOR(pg_catalog.<<) machine_bits OPERATOR(pg_catalog.-) 2
            OPERATOR(pg_catalog.<<) sequence_bits OPERATOR(pg_catalog.|) (tick OPERATOR(pg_catalog.&) 1048575);
    END IF;
    RETURN firnid._next_id(namespace, datacenter);
END
$$;
