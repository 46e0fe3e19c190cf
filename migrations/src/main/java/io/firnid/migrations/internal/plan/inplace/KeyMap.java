package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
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

    private final String name;
    private final String oldType;
    private final String newType;
    private final long entries;
    private long mostCopies;

    KeyMap(int number, String oldType, String newType, long lookupBytes) {
        this.name = "pg_temp.firnid_map_" + number;
        this.oldType = oldType;
        this.newType = newType;
        // Planning leaves two more copies of each entry behind. An array cannot pass 1 GB, and both stand in one row.
        int bytes = Stream.of(oldType, newType)
                .mapToInt(type -> type.equals("uuid") ? 16 : 8)
                .sum();
        entries = Math.min(lookupBytes / (3L * bytes), 960_000_000 / bytes);
    }

    String table() {
        return name;
    }

    /** SQL for the new value of a column, in a statement that holds this many copies of key maps. */
    String translate(String column, boolean array, OnMissingKey missing, int copies) {
        if (array) {
            mostCopies = Integer.MAX_VALUE;
            return name + "_array(" + column + "::" + oldType + "[], " + (missing == OnMissingKey.KEPT) + ")";
        }
        int needed = missing == OnMissingKey.IMPOSSIBLE ? copies : 2 * copies;
        mostCopies = Math.max(mostCopies, needed);
        String found = name + (missing == OnMissingKey.IMPOSSIBLE ? "_get(" : "_find(") + column + ", " + needed + ")";
        return missing == OnMissingKey.KEPT ? "coalesce(" + found + ", " + column + ")" : found;
    }

    /** Makes the functions. Call it after every translation has been asked for. */
    String functions() {
        return Template.of(Sql.resource(KeyMap.class, "key-map.sql"))
                .with("map", name)
                .with("old", oldType)
                .with("new", newType)
                .with("entries", entries)
                .with("copies", mostCopies)
                .with("orphan", oldType.equals(newType) ? "element" : "NULL::" + newType)
                .fill();
    }

    List<String> drop() {
        return List.of(
                "DROP FUNCTION "
                        + join(
                                List.of("array", "get", "find", "probe", "fits", "old", "new"),
                                function -> name + "_" + function),
                "DROP TABLE " + name + ", " + name + "_packed");
    }
}
