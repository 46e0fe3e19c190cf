package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.ColumnName;
import io.firnid.migrations.internal.request.TableRequest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Matches what an earlier migration recorded with the catalog as it is now. */
public final class Recorded {
    private Recorded() {}

    /** The references to a migrated key: by today's foreign keys, by its record, and by what the user declares now. */
    public static List<Reference> references(Catalog catalog, Findings findings, KeyRecord record, TableRequest request)
            throws SQLException {
        return references(catalog, findings, record, request, request.references());
    }

    /** The same, with these columns in place of those that the request declares. */
    public static List<Reference> references(
            Catalog catalog, Findings findings, KeyRecord record, TableRequest request, List<ColumnName> named)
            throws SQLException {
        References references = new References(catalog, findings);
        List<Place> declared = new ArrayList<>(references.declared(named));
        for (KeyRecord.Referrer referrer : record.references()) {
            Optional<Table> table =
                    catalog.exactly(referrer.schema(), referrer.table()).filter(Table::isTable);
            if (table.flatMap(found -> found.column(referrer.column())).isPresent()) {
                declared.add(catalog.origin(table.get().oid(), referrer.column()));
            } else if (referrer.declared() && !dismissed(referrer, request)) {
                findings.problem("The declared reference " + referrer + " to "
                        + record.key().table() + " is gone. Name it"
                        + " as not-referenced-by, and if it was renamed, declare it under its new name.");
            }
        }
        return references.to(record.key(), declared);
    }

    /**
     * Whether a table without a record still has the check that carried one; that is a problem. Its keys are Snowflake
     * keys already, and nothing says any more which columns hold them.
     */
    public static boolean lost(Catalog catalog, Findings findings, Table table) throws SQLException {
        List<String> checks = catalog.database().texts("""
                SELECT k.conname FROM pg_constraint k
                JOIN pg_constraint p ON p.conrelid = k.conrelid AND p.contype = 'p' AND p.conkey = k.conkey
                WHERE k.conrelid = ?::oid AND k.contype = 'c' AND k.conname ~ '_snowflake_key[0-9]*$'""", table.oid());
        checks.forEach(check -> findings.problem(table
                + " has been migrated, but the record of that, the comment on its"
                + " check " + check + ", is gone, as after a dump or restore with --no-comments. Copy that COMMENT ON"
                + " CONSTRAINT from the original database or a full dump."));
        return !checks.isEmpty();
    }

    /** Refuses to give other keys to a column that holds those of an earlier migration. */
    static void requireUnclaimed(Catalog catalog, Findings findings, List<KeyChange> keys) throws SQLException {
        for (KeyRecord record : KeyRecord.all(catalog)) {
            for (KeyChange change : keys) {
                for (Place place : change.places()) {
                    if (place.equals(record.key())
                            || record.referrer(place)
                                    .filter(KeyRecord.Referrer::declared)
                                    .isPresent()) {
                        findings.problem(
                                place + " has held the keys of " + record.key() + " since that was migrated, and"
                                        + " cannot take new ones for " + change.table() + ". Leave it out, or revert "
                                        + record.key().table() + " first.");
                    }
                }
            }
        }
    }

    /** Whether the table's own key merely repeats a migrated one. */
    public static boolean follows(Catalog catalog, Table table) throws SQLException {
        List<Column> key = table.primaryKey();
        return key.size() == 1
                && KeyRecord.all(catalog).stream()
                        .anyMatch(record ->
                                record.referrer(new Place(table, key.get(0))).isPresent());
    }

    private static boolean dismissed(KeyRecord.Referrer referrer, TableRequest request) {
        return request.unrelated().stream()
                .map(ColumnName::toString)
                .anyMatch(name ->
                        name.equals(referrer.toString()) || name.equals(referrer.table() + "." + referrer.column()));
    }
}
