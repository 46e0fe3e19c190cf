package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.catalog.Table;
import java.util.Map;

/**
 * A primary key that changes.
 *
 * @param map the name of the table of {@code old_key} and {@code new_key}, which lies beside the key's own
 * @param record what the migration will leave in its {@link KeyRecord}, as far as that is known at the start
 */
record Key(Pair pair, String map, Map<String, String> record) {
    Table table() {
        return pair.table();
    }

    boolean kept() {
        return !record.containsKey("legacy");
    }

    String mapSql() {
        return identifier(table().schema()) + "." + identifier(map);
    }

    /** SQL for the key that the numbering gave to an old one. */
    String mapped(String oldKey) {
        return "(SELECT m.new_key FROM " + mapSql() + " m WHERE m.old_key = " + oldKey + ")";
    }

    /** SQL for the new key of a row, or NULL if there is none: the map also knows rows that have been deleted since. */
    String forward(String oldKey) {
        return "(SELECT coalesce(p.%s, %s) FROM %s p WHERE p.%s = %s)"
                .formatted(pair.newSql(), mapped("p." + pair.oldSql()), table().sql(), pair.oldSql(), oldKey);
    }

    /** SQL for the old key of a row. */
    String backward(String newKey) {
        return "(SELECT p.%s FROM %s p WHERE p.%s = %s)".formatted(pair.oldSql(), table().sql(), pair.newSql(), newKey);
    }
}
