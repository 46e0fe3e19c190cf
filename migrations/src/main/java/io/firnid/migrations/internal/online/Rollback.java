package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Plans the way back from any point before contract. The old columns are complete, so it changes only the catalog. */
record Rollback(Catalog catalog, Changeover change) {
    /** After constrain a new release may have put public IDs in URLs, so from then on they go only if asked. */
    List<Action> plan(boolean dropPublicIds) throws SQLException {
        Database database = catalog.database();
        Refusals.requireNone(new Blockers(catalog, change).ofRollback());
        List<String> sql = new ArrayList<>();
        for (Table table : change.tables()) {
            sql.addAll(new SyncTriggers(change, table).drop());
            sql.addAll(QuietTriggers.restore(database, table));
        }
        for (Link link : change.links()) {
            Table table = link.pair().table();
            for (ForeignKey key : link.foreignKeys(catalog)) {
                sql.add(Constraint.drop(table, change.name(table, key.name(), "new")));
                sql.add(Constraint.drop(table, change.name(table, key.name(), "both")));
            }
        }
        for (Table table : change.tables()) {
            Twins twins = new Twins(database, change, table);
            if (twins.has(twins.spare())) {
                sql.addAll(
                        twins.primaryIsOld()
                                ? List.of("DROP INDEX " + Changeover.beside(table, twins.spare()))
                                : Switching.move(table, twins.primary().orElseThrow(), twins.spare()));
            }
            List<String> columns =
                    new ArrayList<>(change.pairs(table).stream().map(Pair::name).toList());
            change.publicId(table)
                    .filter(name -> dropPublicIds || !change.reached(Phase.CONSTRAIN))
                    .ifPresent(columns::add);
            columns.forEach(column -> sql.add(Changeover.alter(table, "DROP COLUMN IF EXISTS " + identifier(column))));
        }
        change.keys().forEach(key -> sql.add("DROP TABLE IF EXISTS " + key.mapSql()));
        sql.add("DROP TABLE " + change.state().sql());
        List<Action> actions = new Switching(catalog, change).leftUnvalidated();
        List<String> checks = change.links().stream()
                .filter(Link::declared)
                .map(Link::oldSuffices)
                .toList();
        if (change.reached(Phase.CONSTRAIN) && !checks.isEmpty()) {
            actions.add(Action.patient(
                    "Check that the old references are complete", Checks.raising(Checks.UNVERIFIED, checks)));
        }
        actions.add(Action.brief("Drop what the migration of " + change + " added", change.tables(), sql));
        return actions;
    }
}
