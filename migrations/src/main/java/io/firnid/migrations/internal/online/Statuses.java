package io.firnid.migrations.internal.online;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.Standing;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.OnlineStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads where the database's online migrations stand. It needs no right on their tables, and waits for no runner. */
public final class Statuses {
    private Statuses() {}

    /** Those that a table was named for. */
    public static List<OnlineStatus> of(Catalog catalog, String name) throws SQLException {
        Table table = catalog.find(name).orElseThrow(() -> Refusals.of(catalog.lacks(name)));
        return of(catalog).stream()
                .filter(status -> status.tables().contains(table.label()))
                .toList();
    }

    /** The unfinished migrations, then the tables whose migration is over. */
    public static List<OnlineStatus> of(Catalog catalog) throws SQLException {
        Database database = catalog.database();
        List<OnlineStatus> statuses = new ArrayList<>();
        Set<Table> unfinished = new HashSet<>();
        for (StateTable state : StateTable.all(database)) {
            Changeover change = state.read(catalog);
            StateTable.Entry head = state.head(database);
            boolean running = RunnerLocks.taken(database, change.tables().get(0));
            long done = head.number("rows_done");
            long total = change.reached(Phase.FILL) ? done : Math.max(done, head.number("rows_total"));
            unfinished.addAll(change.named());
            statuses.add(new Standing(
                    change.named().stream().map(Table::label).toList(),
                    change.done(),
                    running,
                    head.text("activity"),
                    done,
                    total,
                    running ? (double) head.number("rate") : 0));
        }
        for (KeyRecord record : KeyRecord.all(catalog)) {
            Table table = record.key().table();
            if (OnlineRecords.isOnline(record) && !unfinished.contains(table)) {
                statuses.add(new Standing(
                        List.of(table.label()),
                        Phase.CONTRACT,
                        false,
                        "",
                        record.number("rows"),
                        record.number("rows"),
                        0));
            }
        }
        return statuses;
    }
}
