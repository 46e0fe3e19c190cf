package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** RFC 9562 version 7 keys: 48 bits of milliseconds since 1970, the version, the variant and 74 random bits. */
public record UuidV7Keys() implements KeyFormat.Timed {
    static final String NAME = "uuid_v7";

    /** A version 4 UUID with the time over its first six bytes, and two bits set that make its version 7. */
    private static String withTimestamp(String version4, String millis) {
        return Template.of(
                        "encode(set_bit(set_bit(overlay(uuid_send(<random>) PLACING substr(int8send(<millis>), 3) FROM 1 FOR 6), 52, 1), 53, 1), 'hex')::uuid")
                .with("random", version4)
                .with("millis", millis)
                .fill();
    }

    @Override
    public String columnType() {
        return "uuid";
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Map<String, Object> fields() {
        return new HashMap<>(Map.of("key_type", NAME));
    }

    @Override
    public String columnDefault(int major) {
        return major >= 18
                ? "pg_catalog.uuidv7()"
                : withTimestamp("gen_random_uuid()", "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint");
    }

    @Override
    public boolean isDefault(String expression) {
        return expression.contains("uuidv7(") || expression.contains("uuid_send(gen_random_uuid())");
    }

    @Override
    public List<String> installation() {
        return List.of();
    }

    @Override
    public Instant epoch() {
        return Instant.EPOCH;
    }

    @Override
    public List<Check> checks(TableColumn key, String highest) {
        return List.of();
    }

    @Override
    public String firstMillis(String highest) {
        return "0::bigint";
    }

    /**
     * Each row draws a key, and keeps it if it is alone in its millisecond. Otherwise the first 42 free bits are cut into
     * as many equal ranges as the millisecond has rows, and the draw picks a value from the range of the row's rank. So ties
     * keep their order. The draw is a sort key only so that it is made below the sort, where parallel workers share it.
     */
    @Override
    public String number(String timed, String firstMillis) {
        return Template.of("""
                SELECT old_key, CASE WHEN width = 1::bigint << 42 THEN drawn ELSE
                         encode(int8send((millis << 16) | 28672 | (ordered >> 30)) || int4send(((ordered & 1073741823) - 2147483648)::int)
                                || substr(uuid_send(drawn), 13), 'hex')::uuid END AS new_key, millis, replaced
                FROM (
                  SELECT *, rank * width + abs(uuid_hash_extended(drawn, 0) % width) AS ordered
                  FROM (
                    SELECT *, row_number() OVER ties - 1 AS rank, (1::bigint << 42) / count(*) OVER ties AS width
                    FROM (SELECT *, <stamped> AS drawn FROM (SELECT *, gen_random_uuid() AS random FROM (<timed>) timed) draws) stamped
                    WINDOW ties AS (PARTITION BY millis ORDER BY old_key, drawn ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
                  ) ranked
                ) placed""")
                .with("stamped", withTimestamp("random", "millis"))
                .with("timed", timed)
                .fill();
    }

    /** Random keys do not collide. */
    @Override
    public String numberAround(String timed, String firstMillis, List<String> taken) {
        return number(timed, firstMillis);
    }

    /** A row's range depends on all the rows of its millisecond. */
    @Override
    public String unmapped(String timed, String map) {
        return timed;
    }

    @Override
    public String spill() {
        return "0";
    }

    @Override
    public String millis(String key) {
        return "('x' || encode(substr(uuid_send(" + key + "), 1, 6), 'hex'))::bit(48)::bigint";
    }

    @Override
    public String isDerived(String key) {
        return "(get_byte(uuid_send(" + key + "), 6) >> 4 = 7)";
    }

    @Override
    public String derivedBy(String key, String time) {
        return "(" + millis(key) + " < (SELECT " + Numbering.millis(this, time) + "))";
    }

    @Override
    public String floor(String highest) {
        return "max(NULL::bigint)";
    }

    @Override
    public String toString() {
        return "UUIDv7 keys";
    }
}
