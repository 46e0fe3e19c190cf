package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The part of a map that covers a window of pages. Neighbouring rows mostly have neighbouring old keys, and then one
 * range read costs far less than a lookup for each row. A map never changes, so a copy of it is never stale.
 */
final class MapSlice {
    /** The middle four fifths of the keys set the range, so that a few rows from elsewhere do not spoil it. */
    private static final String SLICE = """
            SELECT min(m.old_key), max(m.old_key), string_agg(int8send(m.old_key) || int8send(m.new_key), '')
            FROM (SELECT ends[1] - (ends[2] - ends[1]) / 6 AS low, ends[2] + (ends[2] - ends[1]) / 6 AS high
                  FROM (SELECT count(*) AS n, percentile_disc(ARRAY[0.1, 0.9]) WITHIN GROUP (ORDER BY t.<old>::bigint) AS ends
                        FROM <table> t WHERE <rows> AND t.<new> IS NULL AND t.<old> BETWEEN -<limit> AND <limit>) found
                  WHERE ends[2] - ends[1] < least(4 * n, <widest>)) dense,
                 LATERAL (SELECT old_key, new_key FROM <map> WHERE old_key BETWEEN low AND high OFFSET 0) m
            HAVING count(*) > 0""";

    /** Bounds the runner's memory. */
    private static final int WIDEST = 100_000;

    private final long lowest;
    private final long[] newKeys;

    /** The pairs come as bytes, because the driver is slow to parse an array's text. */
    private MapSlice(long lowest, long highest, byte[] pairs) {
        this.lowest = lowest;
        newKeys = new long[(int) (highest - lowest + 1)];
        for (ByteBuffer rest = ByteBuffer.wrap(pairs); rest.hasRemaining(); ) {
            int place = (int) (rest.getLong() - lowest);
            newKeys[place] = rest.getLong();
        }
    }

    /** The slice for the rows {@code t} that meet a condition; empty where their keys lie too far apart. */
    static Optional<MapSlice> read(Database database, Key key, String rows) throws SQLException {
        String query = Text.fill(
                SLICE,
                "old",
                key.pair().oldSql(),
                "new",
                key.pair().newSql(),
                "table",
                key.table().sql(),
                "map",
                key.mapSql(),
                "rows",
                rows,
                "limit",
                Long.MAX_VALUE / 4,
                "widest",
                WIDEST);
        return database.leavingNoTrace(() -> {
            database.set("enable_seqscan", "off");
            return database.list(query, row -> new MapSlice(row.getLong(1), row.getLong(2), row.getBytes(3))).stream()
                    .findFirst();
        });
    }

    /** SQL for the new key of an old one, or NULL if the slice lacks it. Its one parameter is {@link #parameter}. */
    String lookup(String oldKey) {
        return "CASE WHEN %1$s BETWEEN %2$s AND %3$s THEN nullif((?::bigint[])[%1$s::bigint - (%2$s) + 1], 0) END"
                .formatted(oldKey, lowest, lowest + newKeys.length - 1);
    }

    Object parameter() {
        return newKeys;
    }
}
