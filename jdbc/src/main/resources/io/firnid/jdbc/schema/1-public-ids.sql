-- A public ID as it stands in a URL: its 128 bits as 22 base62 digits.
CREATE FUNCTION firnid.public_id_text(public_id uuid) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    digits CONSTANT text := '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
    bytes  CONSTANT bytea := uuid_send(public_id);
    number numeric := 0;
    result text := '';
BEGIN
    FOR i IN 0..15 LOOP
        number := number * 256 + get_byte(bytes, i);
    END LOOP;
    FOR i IN 1..22 LOOP
        result := substr(digits, mod(number, 62)::integer + 1, 1) || result;
        number := div(number, 62);
    END LOOP;
    RETURN result;
END
$$;

-- The reverse. Any text that public_id_text cannot have written is an error.
CREATE FUNCTION firnid.public_id(url_form text) RETURNS uuid
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    digits CONSTANT text := '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
    number numeric := 0;
    hex    text := '';
BEGIN
    IF octet_length(url_form) = 22 AND url_form COLLATE "C" ~ '^[0-9A-Za-z]{22}$' THEN
        FOR i IN 1..22 LOOP
            number := number * 62 + strpos(digits, substr(url_form, i, 1) COLLATE "C") - 1;
        END LOOP;
        FOR i IN 1..4 LOOP
            hex := lpad(to_hex(mod(number, 4294967296)::bigint), 8, '0') || hex;
            number := div(number, 4294967296);
        END LOOP;
        IF number = 0 THEN
            RETURN hex::uuid;
        END IF;
    END IF;
    RAISE EXCEPTION '% is not a public ID, which is 22 base62 characters.', to_json(left(url_form, 80))
        USING ERRCODE = 'invalid_text_representation';
END
$$;
