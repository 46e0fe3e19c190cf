package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import java.sql.SQLException;
import java.util.List;

/**
 * A referencing column that changes.
 *
 * @param declared whether only the user's word makes it a reference
 */
record Link(Pair pair, Key key, boolean declared) {
    /** SQL that is true of a row which has the old reference and lacks the new one. */
    String empty(String row) {
        return "(%1$s.%2$s IS NULL AND %1$s.%3$s IS NOT NULL)".formatted(row, pair.newSql(), pair.oldSql());
    }

    /** The foreign keys from the old column to the old key. */
    List<ForeignKey> foreignKeys(Catalog catalog) throws SQLException {
        return catalog.foreignKeys().stream()
                .filter(found -> found.child() == pair.table().oid()
                        && found.parent() == key.table().oid()
                        && found.childColumns()
                                .equals(List.of(pair.old().column().name()))
                        && found.parentColumns()
                                .equals(List.of(key.pair().old().column().name())))
                .toList();
    }

    /** Whether a row may be written before its parent, which then arrives by the commit. */
    boolean deferrable(Catalog catalog) throws SQLException {
        return declared
                || catalog.database()
                        .holds(
                                "SELECT bool_or(condeferrable) FROM pg_constraint WHERE oid = ANY (?::oid[])",
                                Catalog.array(foreignKeys(catalog).stream()
                                        .map(ForeignKey::oid)
                                        .toList()));
    }
}
