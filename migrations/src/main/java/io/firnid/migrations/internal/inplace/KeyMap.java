package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.sql.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A temporary table of {@code old_key} and {@code new_key}, and the functions that look a key up in it during a
 * rewrite, where no join is possible.
 *
 * <p>A query for each row would cost more than the rest of the rewrite. So the map is packed into two sorted arrays,
 * behind immutable functions that the planner folds into constants, and {@code width_bucket} searches them in memory.
 * Each column of each partition gets its own copy of the constants; where those would pass the memory limit, the same
 * folding picks an index lookup instead.
 */
final class KeyMap {
    /** Two 8-byte elements, and the copies that planning leaves behind. */
    private static final int BYTES_PER_ENTRY = 48;

    private final String name;
    private final long entries;
    private int mostCopies;

    KeyMap(int number, Limits limits) {
        name = "pg_temp.firnid_map_" + number;
        // An array cannot pass 1 GB, and both stand in one row.
        entries = Math.min(limits.lookupBytes() / BYTES_PER_ENTRY, 60_000_000);
    }

    String table() {
        return name;
    }

    /** SQL for the new key of a value that is known to be in the map. */
    String lookup(String column, int copies) {
        mostCopies = Math.max(mostCopies, copies);
        return name + "_get(" + column + ", " + copies + ")";
    }

    /** SQL for the new key of any value; NULL if it is not in the map. */
    String find(String column, int copies) {
        mostCopies = Math.max(mostCopies, 2 * copies);
        return name + "_find(" + column + ", " + 2 * copies + ")";
    }

    /** Makes the functions. Call it after every lookup has been asked for. */
    String functions() {
        return Text.fill(
                Sql.resource(KeyMap.class, "key-map.sql"), "map", name, "entries", entries, "copies", mostCopies);
    }

    /** Gives a constant default of a referencing column the new key of the row that it names. */
    Optional<String> translateDefault(Place place) {
        return constantDefault(place.column())
                .map(value -> Text.dynamic("(SELECT "
                        + literal("ALTER TABLE ONLY " + place.table().sql() + " ALTER COLUMN "
                                + place.column().sql() + " SET DEFAULT ")
                        + " || new_key FROM " + name + " WHERE old_key = " + value + ")"));
    }

    static Optional<String> constantDefault(Column column) {
        Matcher constant =
                Pattern.compile("\\(*'?(-?\\d+)'?\\)*(?:::\\w+\\)*)*").matcher(String.valueOf(column.defaultValue()));
        return constant.matches() ? Optional.of(constant.group(1)) : Optional.empty();
    }

    List<String> drop() {
        return List.of(
                "DROP FUNCTION "
                        + Stream.of("get", "find", "probe", "fits", "old", "new")
                                .map(f -> name + "_" + f)
                                .collect(joining(", ")),
                "DROP TABLE " + name + ", " + name + "_packed");
    }
}
