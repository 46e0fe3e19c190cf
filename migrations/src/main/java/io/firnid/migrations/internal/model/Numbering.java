package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The SQL that derives a table's new keys from its rows' times, and examines them afterwards.
 *
 * @param highest SQL for a number that every new key must exceed
 */
public record Numbering(KeyChange change, KeyFormat.Timed format, RowTimes times, String highest) {
    /** Servers that wrote the rows may have had clocks a little ahead of this one's. */
    static final String LATEST = "now() + interval '5 minutes'";

    /** Empty if old rows keep their keys, or their times were refused. */
    public static Optional<Numbering> of(KeyChange change) {
        RowTimes times = change.times();
        return times == null
                ? Optional.empty()
                : change.timed().map(format -> new Numbering(change, format, times, change.highest()));
    }

    public Numbering above(String number) {
        return new Numbering(change, format, times, number);
    }

    /**
     * Yields {@code old_key}, {@code new_key}, {@code millis} (the time that the key should have, since the epoch) and
     * {@code replaced} (whether that is a fallback or was clamped). Run {@link #check} first.
     *
     * @param rows a condition on {@code key} and {@code at}
     * @param taken queries of keys that no row may get
     */
    public String query(String rows, List<String> taken) {
        String first = format.firstMillis(highest);
        return taken.isEmpty() ? format.number(timed(rows), first) : format.numberAround(timed(rows), first, taken);
    }

    /** The same, where a map holds derived keys already. It may yield rows of that map too. */
    public String queryAround(String rows, List<String> taken, String map) {
        return format.numberAround(
                format.unmapped(timed(rows), map),
                format.firstMillis(highest),
                concat(taken, List.of(TakenKeys.inMap(map))));
    }

    private String timed(String rows) {
        String millis = millis(format, "at");
        String first = format.firstMillis(highest);
        Instant fallback = times.fallback();
        boolean replaces = times.clamp() || fallback != null;
        if (replaces) {
            millis = "CASE WHEN " + usable() + " THEN " + millis
                    + (times.clamp()
                            ? " WHEN at < now() THEN " + first + " WHEN at > now() THEN " + millis(format, "now()")
                            : "")
                    + " ELSE "
                    + (fallback == null
                            ? "NULL"
                            : fallback.toEpochMilli() - format.epoch().toEpochMilli()) + " END";
        }
        return Template.of(
                        "SELECT key::<type> AS old_key, <millis> AS millis, <replaced> AS replaced FROM (<times>) times WHERE <rows>")
                .with("type", change.oldType())
                .with("millis", millis)
                .with("replaced", replaces ? "(" + usable() + ") IS NOT TRUE" : "false")
                .with("times", times.query())
                .with("rows", rows)
                .fill();
    }

    /** True of the rows that can be numbered. In a live table others may appear after the check; they get the default. */
    public String numberable() {
        return times.fallback() != null ? "true" : times.clamp() ? "at IS NOT NULL" : usable();
    }

    /** The check of the times. */
    public Check check() {
        Instant fallback = times.fallback();
        return new Check(
                Code.UNUSABLE_TIMES,
                change.table().label(),
                fallback != null
                        ? Template.of(
                                        "SELECT <message>, 'Choose another.' WHERE timestamptz <time> NOT BETWEEN <epoch> AND <latest>")
                                .with(
                                        "message",
                                        literal(times.label() + ": the fallback time " + fallback
                                                + " is before the epoch or in the future."))
                                .with("time", literal(fallback.toString()))
                                .with("epoch", epoch(format))
                                .with("latest", LATEST)
                                .fill()
                        : Template.of(Sql.resource(Numbering.class, "unusable-times.sql"))
                                .with("label", literal(times.label()))
                                .with("times", times.query())
                                .with("epoch", epoch(format))
                                .with("earliest", earliest())
                                .with("latest", LATEST)
                                .with("clamp", times.clamp())
                                .with("rows", SqlText.rows("n"))
                                .with("chosen", format instanceof SnowflakeKeys)
                                .fill());
    }

    /**
     * Examines the rows that were given derived keys, in one scan. It yields one row: {@code n} rows, the
     * {@code fingerprint} of their old and new keys, how many keys are {@code foreign_keys} to a migration, and how many
     * are {@code mistimed}.
     *
     * @param rows a condition that picks those rows
     * @param time SQL for a row's time, if that can be read again
     * @param spill SQL for the milliseconds by which a key may lie after its row's time
     */
    public static String audit(
            KeyFormat.Timed format, Table table, KeyPair columns, String rows, Optional<String> time, String spill) {
        String mistimed = time.isEmpty()
                ? "false"
                : Template.of(
                                "CASE WHEN at BETWEEN <epoch> AND '9999-01-01Z' THEN (SELECT int8range(0, <spill>, '[]')) @> (<key> - <at>) END IS NOT TRUE")
                        .with("epoch", epoch(format))
                        .with("spill", spill)
                        .with("key", format.millis("key"))
                        .with("at", millis(format, "at"))
                        .fill();
        return Template.of("""
                SELECT count(*) AS n, <fingerprint> AS fingerprint,
                       count(*) FILTER (WHERE NOT <derived>) AS foreign_keys, count(*) FILTER (WHERE <mistimed>) AS mistimed
                FROM (SELECT <key>, <legacy>, <time> FROM <table> WHERE <legacy> IS NOT NULL AND <rows>) legacy_rows(key, legacy, at)""")
                .with("fingerprint", new KeyPair("legacy", columns.oldType(), "key", columns.newType()).fingerprint())
                .with("derived", format.isDerived("key"))
                .with("mistimed", mistimed)
                .with("key", columns.newKey())
                .with("legacy", columns.oldKey())
                .with("time", time.orElse("NULL::timestamptz"))
                .with("table", table.sql())
                .with("rows", rows)
                .fill();
    }

    /** An old key and its new one, as SQL, with their base types. */
    public record KeyPair(String oldKey, String oldType, String newKey, String newType) {
        /** An aggregate that any change to a pair changes. Records hold it, so it never changes. */
        public String fingerprint() {
            return "coalesce(sum(hashint8extended(" + number(oldKey, oldType) + ", " + number(newKey, newType)
                    + ")), 0)";
        }
    }

    /** A value of any type as a {@code bigint}: itself if it is an integer, else a hash. */
    public static String number(String value, String type) {
        if (Column.INTEGER_TYPES.containsKey(type)) {
            return value + "::bigint";
        }
        return type.equals("uuid")
                ? "uuid_hash_extended(" + value + ", 0)"
                : "hashtextextended(" + value + "::text COLLATE \"C\", 0)";
    }

    /**
     * SQL for the whole milliseconds from the epoch to a time at or after it. {@code date_bin} cuts exactly, so rounding
     * the float is safe, and this costs less than {@code extract}, which works in {@code numeric}.
     */
    static String millis(KeyFormat.Timed format, String time) {
        return Template.of(
                        "((date_part('epoch', date_bin('1 millisecond', <time>, <epoch>)) * 1000)::bigint - (<millis>))")
                .with("time", time)
                .with("epoch", epoch(format))
                .with("millis", format.epoch().toEpochMilli())
                .fill();
    }

    static String epoch(KeyFormat.Timed format) {
        return "timestamptz " + literal(format.epoch().toString());
    }

    private String usable() {
        return "at BETWEEN " + earliest() + " AND " + LATEST;
    }

    /** A row within a second of the first usable millisecond is moved there, and counts as spill. */
    private String earliest() {
        return Template.of("(SELECT <epoch> + least(greatest(<first> - 1000, 0), 1e15) * interval '1 millisecond')")
                .with("epoch", epoch(format))
                .with("first", format.firstMillis(highest))
                .fill();
    }
}
