-- Every short key that was ever reserved, whether or not a row got it. The primary key is what keeps them apart.
CREATE TABLE firnid.short_keys (
    space text COLLATE "C" NOT NULL,
    key   text COLLATE "C" NOT NULL CHECK (key ~ '^[0-9A-Za-z]{1,10}$'),
    PRIMARY KEY (space, key)
);

-- Keys of different lengths cannot collide, so each length fills up by itself.
CREATE TABLE firnid.short_key_spaces (
    space    text    NOT NULL CHECK (space ~ '^[a-z0-9][a-z0-9_-]{0,62}$'),
    length   integer NOT NULL CHECK (length BETWEEN 1 AND 10),
    reserved bigint  NOT NULL DEFAULT 0,
    capacity bigint  NOT NULL GENERATED ALWAYS AS (power(62::numeric, length)::bigint) STORED,
    PRIMARY KEY (space, length)
);
-- The keys themselves lead to other people's rows, so only the owner may read them.
GRANT SELECT ON firnid.short_key_spaces TO PUBLIC;

-- Reserves up to `wanted` of the candidates that are still free, but never takes the space past `most` keys.
CREATE FUNCTION firnid._reserve_short_keys(
    in_space text, key_length integer, candidates text[], wanted bigint, most bigint, OUT granted text[], OUT total bigint
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    -- Reservations in one space queue on this row, so they cannot deadlock on each other's keys.
    INSERT INTO firnid.short_key_spaces AS s (space, length) VALUES (in_space, key_length)
    ON CONFLICT (space, length) DO UPDATE SET reserved = s.reserved
    RETURNING s.reserved INTO total;

    WITH added AS (
        INSERT INTO firnid.short_keys
        SELECT in_space, candidate FROM unnest(candidates) WITH ORDINALITY AS c (candidate, place)
        WHERE length(candidate) = key_length
          -- OFFSET keeps this an index probe, however small the table was when the plan was made.
          AND NOT EXISTS (SELECT FROM firnid.short_keys k WHERE k.space = in_space AND k.key = candidate OFFSET 0)
        ORDER BY place
        LIMIT greatest(0, least(wanted, most - total))
        ON CONFLICT DO NOTHING
        RETURNING key)
    SELECT coalesce(array_agg(key), '{}') INTO granted FROM added;

    UPDATE firnid.short_key_spaces s SET reserved = s.reserved + cardinality(granted)
    WHERE s.space = in_space AND s.length = key_length
    RETURNING s.reserved INTO total;
END
$$;

-- Marks keys that were made elsewhere as taken, and returns how many were new. A text that no space could ever hand
-- out is passed over.
CREATE FUNCTION firnid.adopt_short_keys(space text, keys text[]) RETURNS bigint
LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    SELECT coalesce(sum(cardinality(r.granted)), 0)::bigint
    FROM (SELECT length(key) AS length, array_agg(key) AS keys FROM unnest($2) AS key
          WHERE key COLLATE "C" ~ '^[0-9A-Za-z]{1,10}$' GROUP BY 1 ORDER BY 1) same,
         firnid._reserve_short_keys($1, same.length, same.keys, cardinality(same.keys), 9223372036854775807) r
$$;
