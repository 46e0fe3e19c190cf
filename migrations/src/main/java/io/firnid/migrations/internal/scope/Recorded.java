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
        References references = new References(catalog, findings);
        List<Place> declared = new ArrayList<>(references.declared(request.references()));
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
