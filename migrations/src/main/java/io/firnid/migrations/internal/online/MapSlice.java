package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.sql.Text;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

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

    /** The query for {@link #of}, which takes a window's parameters. It yields nothing where the keys lie far apart. */
    static String query(Key key) {
        return Text.fill(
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
                Window.ROWS,
                "limit",
                Long.MAX_VALUE / 4,
                "widest",
                WIDEST);
    }

    static MapSlice of(ResultSet result) throws SQLException {
        return result.next()
                ? new MapSlice(result.getLong(1), result.getLong(2), result.getBytes(3))
                : new MapSlice(1, 0, new byte[0]);
    }

    /** SQL for the new key of an old one, or NULL if the slice lacks it. */
    static String lookup(String oldKey) {
        return "CASE WHEN %1$s BETWEEN ? AND ? THEN nullif((?::bigint[])[%1$s - ? + 1], 0) END".formatted(oldKey);
    }

    List<Object> parameters() {
        return List.of(lowest, lowest + newKeys.length - 1, newKeys, lowest);
    }
}
