package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.Scope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What the rest of the module must know of tables that are, or were, migrated online. */
public final class OnlineRecords {
    /** The {@code mode} of a {@link KeyRecord} that an online migration wrote. */
    static final String MODE = "online";

    private OnlineRecords() {}

    public static boolean isOnline(KeyRecord record) {
        return record.text("mode").equals(Optional.of(MODE));
    }

    /** SQL for the old key of a row that was backfilled, else NULL. Online, newer rows have old keys too. */
    public static String legacy(KeySpace space, String newKey, String oldKey) {
        return "(CASE WHEN " + backfilled(space, newKey) + " THEN " + oldKey + " END)";
    }

    static String backfilled(KeySpace space, String key) {
        long nodeMask = (1L << space.timeShift()) - (1L << space.layout().sequenceBits());
        return "(" + key + " & " + nodeMask + ") = " + space.backfillBits();
    }

    /** Reports each table that an unfinished online migration works on. */
    public static void requireFree(Catalog catalog, Collection<Table> tables, Findings findings) throws SQLException {
        for (StateTable state : StateTable.all(catalog.database())) {
            for (Table table : tables) {
                if (state.involves(catalog.database(), table)) {
                    findings.problem(table + " is part of an unfinished online migration (" + state.name()
                            + "). Take that through contract, or roll it back, first.");
                }
            }
        }
    }

    /** Whether an unfinished online migration was begun for this table. */
    public static boolean underWay(Catalog catalog, Table table) throws SQLException {
        return unfinished(catalog, table).isPresent();
    }

    /** The checks that the old and new references to a table agree, for as long as there are both. */
    public static List<String> agreements(Catalog catalog, Table table) throws SQLException {
        return unfinished(catalog, table).stream()
                .flatMap(change -> change.links().stream())
                .filter(link -> link.key().table().equals(table))
                .map(Link::agreement)
                .toList();
    }

    private static Optional<Changeover> unfinished(Catalog catalog, Table table) throws SQLException {
        for (StateTable state : StateTable.all(catalog.database())) {
            if (state.involves(catalog.database(), table)) {
                return Optional.of(state.read(catalog))
                        .filter(change -> change.named().contains(table));
            }
        }
        return Optional.empty();
    }

    /** Reports what forbids an in-place run: an online migration under way, or names that only one could use. */
    public static void requireInPlace(Catalog catalog, List<TableRequest> requests, Scope scope, Findings findings)
            throws SQLException {
        List<Table> tables = new ArrayList<>();
        for (TableRequest request : requests) {
            catalog.find(request.table()).ifPresent(tables::add);
            if (request.has(Option.NEW_KEY) || request.has(Option.NEW_REFERENCES)) {
                findings.problem(request.table()
                        + ": in place, columns keep their names. Name no new columns, or use the online mode.");
            }
        }
        scope.keys().forEach(key -> key.places().forEach(place -> tables.add(place.table())));
        requireFree(catalog, tables, findings);
    }
}
