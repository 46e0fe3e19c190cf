package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.TableRequest;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The work that is still to do for a request, whichever way it is then done. What is done already is left out. */
public record Scope(KeySpace space, List<KeyChange> keys, List<PublicIdChange> publicIds) {

    /** Resolves what it can, and adds to the findings for what it cannot. */
    public static Scope resolve(Catalog catalog, Findings findings, KeySpace space, List<TableRequest> requests)
            throws SQLException {
        return new Resolver(catalog, findings, space).resolve(requests);
    }

    /** The table that a user named; a problem if there is none. */
    public static Optional<Table> table(Catalog catalog, Findings findings, String name) throws SQLException {
        Optional<Table> table = catalog.find(name);
        if (table.isEmpty()) {
            return findings.refuse(catalog.lacks(name));
        }
        return table.get().isTable()
                ? table
                : findings.refuse(table.get() + " is not a table. Name the table that holds its rows.");
    }

    public boolean isEmpty() {
        return keys.isEmpty() && publicIds.isEmpty();
    }
}
