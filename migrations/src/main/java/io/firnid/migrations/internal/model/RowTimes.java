package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.spec.TimeSource;
import io.firnid.migrations.internal.sql.Template;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The times of a table's rows.
 *
 * @param label names their source in messages
 * @param query yields {@code key} and {@code at}, a {@code timestamptz}, once for each row
 * @param ownColumn how to read the time again after the migration, if it stands in a column of the row
 * @param fallback the time of rows that have no usable one
 */
public record RowTimes(
        String label,
        String query,
        @Nullable OwnColumn ownColumn,
        @Nullable Instant fallback,
        boolean clamp) {
    /** PostgreSQL reads these as abbreviations of a fixed offset, where Java means a zone with summer time. */
    private static final Map<String, String> ABBREVIATIONS =
            Map.of("CET", "Europe/Brussels", "MET", "Europe/Brussels", "EET", "Europe/Athens", "WET", "Europe/Lisbon");

    private static final Set<String> NUMBERS =
            Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision");

    /** A column of times or of numbers, and how it is read. */
    public record OwnColumn(
            Column column,
            TimeSource.SourceKind kind,
            @Nullable String zone) {
        public Optional<String> instant() {
            return RowTimes.instant(column.sql(), column.baseType(), kind, zone);
        }
    }

    public static boolean needsZone(String type) {
        return type.equals("date") || type.equals("timestamp without time zone");
    }

    public static boolean isNumber(String type) {
        return NUMBERS.contains(type);
    }

    /** SQL for a value as a {@code timestamptz}; empty if a value of that type cannot be read in that way. */
    static Optional<String> instant(String value, String type, TimeSource.SourceKind kind, @Nullable String zone) {
        if (kind == TimeSource.SourceKind.EPOCH_SECONDS || kind == TimeSource.SourceKind.EPOCH_MILLIS) {
            boolean seconds = kind == TimeSource.SourceKind.EPOCH_SECONDS;
            // Beyond these bounds the arithmetic would fail, where the user should get a count.
            return Optional.of(Template.of("""
                    CASE WHEN <value> > <high> THEN 'infinity' WHEN <value> < <low> THEN '-infinity'
                         ELSE timestamptz 'epoch' + <value>::float8 * interval '1 <unit>' END""")
                            .with("value", value)
                            .with("high", seconds ? 5_000_000_000_000L : 5_000_000_000_000_000L)
                            .with("low", seconds ? -62_000_000_000L : -62_000_000_000_000L)
                            .with("unit", seconds ? "second" : "millisecond")
                            .fill())
                    .filter(sql -> isNumber(type));
        }
        if (needsZone(type) && zone != null) {
            return Optional.of("(" + value + "::timestamp AT TIME ZONE " + zoneSql(zone) + ")");
        }
        return type.equals("timestamp with time zone") ? Optional.of(value) : Optional.empty();
    }

    /** An offset becomes an interval, because PostgreSQL reads the sign of the text {@code +02:00} the other way. */
    private static String zoneSql(String zone) {
        return ZoneId.of(zone).normalized() instanceof ZoneOffset offset
                ? "interval '" + offset.getTotalSeconds() + " seconds'"
                : literal(ABBREVIATIONS.getOrDefault(zone, zone));
    }
}
