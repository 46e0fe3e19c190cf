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

    /** SQL for the new key of the row that {@code NEW} refers to by its old reference. */
    String forwardInTrigger() {
        return orItself(pair.oldSql(), key.pair().oldSql(), key.pair().newSql(), key.forward("NEW." + pair.oldSql()));
    }

    /** SQL for the old key of the row that {@code NEW} refers to by its new reference. */
    String backwardInTrigger() {
        return orItself(pair.newSql(), key.pair().newSql(), key.pair().oldSql(), key.backward("NEW." + pair.newSql()));
    }

    /** A row that refers to itself cannot be looked up before it is written. */
    private String orItself(String reference, String from, String to, String lookup) {
        return toOwnTable()
                ? "(CASE WHEN NEW.%1$s = NEW.%2$s AND NEW.%3$s IS NOT NULL THEN NEW.%3$s ELSE %4$s END)"
                        .formatted(reference, from, to, lookup)
                : lookup;
    }

    private boolean toOwnTable() {
        return key.table().equals(pair.table());
    }

    /** Whether the schema invites a row to arrive before its parent, and so to lack one reference for a moment. */
    boolean mayComeEarly(Catalog catalog) throws SQLException {
        return toOwnTable() || deferrable(catalog);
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
