package io.firnid.migrations.internal.numbering;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.scope.RowTimes;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * The SQL that derives a table's new keys from its rows' times, in one sorted pass that needs no index.
 *
 * <p>With {@code ms} a row's milliseconds since the epoch, {@code S} the keys per millisecond and {@code n} its rank by
 * time and old key, its slot is {@code n} plus the running maximum of {@code ms * S - n}. The slot's quotient by
 * {@code S} is the key's time and the remainder its sequence. So ties spill into the next milliseconds, order is kept,
 * and the same rows always give the same keys.
 */
public record Numbering(KeySpace space, KeyChange change, RowTimes times) {
    /** Servers that wrote the rows may have had clocks a little ahead of this one's. */
    private static final String LATEST = "now() + interval '5 minutes'";

    /**
     * Yields, for each row, {@code old_key}, {@code new_key}, {@code millis} (the time that the key should have, since
     * the epoch) and {@code replaced} (whether that is a fallback or was clamped). Run {@link #checks} first.
     */
    public String query() {
        String usable = "at BETWEEN " + earliest() + " AND " + LATEST;
        String millis = millis(space, "at");
        boolean replaces = times.clamp() || times.fallback() != null;
        if (replaces) {
            String fallback = times.fallback() == null
                    ? "NULL"
                    : String.valueOf(times.fallback().toEpochMilli()
                            - space.layout().epoch().toEpochMilli());
            millis = "CASE WHEN " + usable + " THEN " + millis
                    + (times.clamp()
                            ? " WHEN at < now() THEN " + firstMillis(space, change) + " WHEN at > now() THEN "
                                    + millis(space, "now()")
                            : "")
                    + " ELSE " + fallback + " END";
        }
        int sequenceBits = space.layout().sequenceBits();
        return Text.fill(
                """
                SELECT old_key, ((slot >> <sequence_bits>) << <shift>) | <machine> | (slot & <mask>) AS new_key, millis, replaced
                FROM (
                  SELECT *, n + greatest(max((millis << <sequence_bits>) - n) OVER (ORDER BY millis, old_key ROWS UNBOUNDED PRECEDING),
                                         (<first> << <sequence_bits>) - 1) AS slot
                  FROM (
                    SELECT *, row_number() OVER (ORDER BY millis, old_key ROWS UNBOUNDED PRECEDING) AS n
                    FROM (
                      SELECT key::bigint AS old_key, <millis> AS millis, <replaced> AS replaced
                      FROM (<times>) times
                    ) timed
                  ) ranked
                ) slotted""",
                "sequence_bits",
                sequenceBits,
                "shift",
                space.timeShift(),
                "machine",
                space.backfillBits(),
                "mask",
                (1L << sequenceBits) - 1,
                "first",
                firstMillis(space, change),
                "millis",
                millis,
                "replaced",
                replaces ? "(" + usable + ") IS NOT TRUE" : "false",
                "times",
                times.query());
    }

    /** The checks of the times, of the old keys' height, and of references that reach no row. */
    public List<String> checks() {
        List<String> checks = new ArrayList<>();
        checks.add(heightCheck(space, change));
        if (times.fallback() != null) {
            checks.add(Text.fill(
                    """
                    SELECT format('%s: the fallback time %s is before the epoch or in the future. Choose another.', <label>, <time>)
                    WHERE timestamptz <time> NOT BETWEEN <epoch> AND <latest>""",
                    "label",
                    literal(times.label()),
                    "time",
                    literal(times.fallback().toString()),
                    "epoch",
                    epoch(space),
                    "latest",
                    LATEST));
        } else {
            checks.add(Text.fill(
                    Sql.resource(Numbering.class, "unusable-times.sql"),
                    "label",
                    literal(times.label()),
                    "times",
                    times.query(),
                    "epoch",
                    epoch(space),
                    "earliest",
                    earliest(),
                    "latest",
                    LATEST,
                    "clamp",
                    times.clamp(),
                    "rows",
                    Checks.rows("n")));
        }
        checks.addAll(Orphans.checks(change));
        return checks;
    }

    /** The check that every key made from now on exceeds the old ones. */
    public static String heightCheck(KeySpace space, KeyChange change) {
        return Text.fill(
                """
                SELECT format('%s: the highest key, %s, is above the keys that the layout makes today, so a stale'
                              ' reference could hit another row. Choose an earlier epoch.', <label>, <highest>)
                WHERE <first> > <now>""",
                "label",
                literal(change.key().toString()),
                "highest",
                highest(change),
                "first",
                firstMillis(space, change),
                "now",
                millis(space, "now()"));
    }

    /** The check that the layout has begun and has not run out. */
    public static String layoutCheck(KeySpace space) {
        return Text.fill(
                """
                SELECT format('The layout %s runs until %s and does not hold the present. Choose another.', <layout>, <end>)
                WHERE now() < <epoch> OR extract(epoch FROM <latest>) >= <end_seconds>""",
                "layout",
                literal(space.layout().toString()),
                "end",
                literal(space.layout().end().toString()),
                "epoch",
                epoch(space),
                "latest",
                LATEST,
                "end_seconds",
                space.layout().end().getEpochSecond());
    }

    /** SQL for the highest old key that anything may still hold: a row, or an orphan that is left in place. */
    public static String highest(KeyChange change) {
        List<Place> holders = change.keepsKeys() || change.request().has(Option.KEEP_ORPHANS)
                ? change.places()
                : List.of(change.key());
        return holders.stream()
                .map(place -> "(SELECT max(" + place.column().sql() + ") FROM "
                        + place.table().sql() + ")")
                .collect(joining(", ", "greatest(0::bigint, ", ")"));
    }

    /**
     * SQL for the whole milliseconds from the epoch to a time at or after it. {@code date_bin} cuts exactly, so rounding
     * the float is safe, and this costs less than {@code extract}, which works in {@code numeric}.
     */
    public static String millis(KeySpace space, String time) {
        return "((date_part('epoch', date_bin('1 millisecond', " + time + ", " + epoch(space) + ")) * 1000)::bigint - ("
                + space.layout().epoch().toEpochMilli() + "))";
    }

    public static String epoch(KeySpace space) {
        return "timestamptz " + literal(space.layout().epoch().toString());
    }

    /** The first millisecond whose keys exceed every old one; before it, a stale reference could hit another row. */
    private static String firstMillis(KeySpace space, KeyChange change) {
        return "(((" + highest(change) + " - " + space.backfillBits() + ") >> " + space.timeShift() + ") + 1)";
    }

    /** A row within a second of that millisecond is moved there, and counts as spill. */
    private String earliest() {
        return "(SELECT " + epoch(space) + " + least(greatest(" + firstMillis(space, change)
                + " - 1000, 0), 1e15) * interval '1 millisecond')";
    }
}
