package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans the contract phase. A column takes its indexes and constraints with it unasked, so each has a twin first, which
 * then takes its name. Checks, NOT NULL and some unique indexes get theirs only now: a row that arrives before its parent lacks its new
 * reference for a moment, and until now the old column enforced them for both.
 */
record Contraction(Catalog catalog, Changeover change) {
    List<Action> plan() throws SQLException {
        Database database = catalog.database();
        Constraining constraining = new Constraining(catalog, change);
        List<Action> actions = new ArrayList<>();
        if (change.reached(Phase.SWITCH)) {
            // For what the user has added to the old columns since.
            for (Table table : change.tables()) {
                actions.addAll(new Twins(database, change, table).build(List.of()));
            }
            actions.addAll(constraining.foreignKeys());
        }
        actions.add(constraining.verification());
        List<String> sql = new ArrayList<>();
        for (Table table : change.tables()) {
            sql.addAll(new SyncTriggers(change, table).drop());
            sql.addAll(QuietTriggers.restore(database, table));
            references(table, actions, sql);
        }
        for (Key key : change.keys()) {
            Column old = key.pair().old().column();
            String alter = Changeover.alter(key.table(), "ALTER COLUMN " + old.sql());
            sql.add("DROP INDEX IF EXISTS "
                    + Changeover.beside(key.table(), new Twins(database, change, key.table()).both()));
            sql.add(alter + (old.identity().isEmpty() ? " DROP DEFAULT" : " DROP IDENTITY"));
            sql.add(alter + " DROP NOT NULL");
            sql.add("DROP TABLE " + key.mapSql());
        }
        sql.add("DROP TABLE " + change.state().sql());
        actions.add(Action.brief("Drop the triggers and the old references", change.tables(), sql));
        return actions;
    }

    private void references(Table table, List<Action> actions, List<String> sql) throws SQLException {
        Constraining constraining = new Constraining(catalog, change);
        List<Pair> dropped = change.references(table);
        List<String> afterwards = new ArrayList<>();
        for (Pair pair : dropped) {
            if (pair.old().column().notNull()
                    && table.column(pair.name()).filter(Column::notNull).isEmpty()) {
                actions.addAll(constraining.proveNotNull(table, pair.name()));
                sql.addAll(constraining.requireNotNull(table, pair.name()));
            }
        }
        for (Constraint check : Constraint.of(catalog.database(), table)) {
            if (dropped.stream()
                    .anyMatch(pair -> Definitions.uses(
                            check.expression(), pair.old().column().name()))) {
                String condition = Definitions.translated(check.expression(), change.pairs(table));
                // Added unchecked, a twin that old rows break would refuse the application's updates of them.
                actions.add(Action.patient(
                        "Try the check " + check.name() + " on the new columns",
                        Checks.raising(
                                Checks.UNVERIFIED,
                                List.of(check.violations(
                                        condition,
                                        "The check " + check.name() + " of " + table
                                                + " does not hold for the new keys. Drop it, or correct the rows")))));
                actions.addAll(Constraint.ensure(
                        catalog.database(),
                        List.of(table),
                        table,
                        change.name(table, check.name(), "new"),
                        "CHECK (" + condition + ")"));
                afterwards.addAll(succeed(check));
            }
        }
        for (Link link : change.links(table)) {
            for (ForeignKey key : link.foreignKeys(catalog)) {
                Constraint old = Constraint.of(catalog, key);
                afterwards.addAll(succeed(old));
                if (old.behaviour().endsWith(" DEFERRABLE")) {
                    afterwards.add(
                            Changeover.alter(table, "ALTER CONSTRAINT " + identifier(old.name()) + " DEFERRABLE"));
                }
            }
        }
        Twins twins = new Twins(catalog.database(), change, table);
        for (Index index : twins.originals()) {
            if (index.primary()) {
                continue;
            }
            sql.add("DROP INDEX IF EXISTS " + Changeover.beside(table, twins.standIn(index)));
            sql.addAll(index.handOver(table, twins.twin(index)));
            if (index.usesOld(dropped)) {
                afterwards.add(
                        index.backs().isEmpty()
                                ? "ALTER INDEX " + Changeover.beside(table, twins.twin(index)) + " RENAME TO "
                                        + identifier(index.name())
                                : Changeover.alter(
                                        table,
                                        "ADD CONSTRAINT " + identifier(index.name()) + " UNIQUE USING INDEX "
                                                + identifier(twins.twin(index))));
                afterwards.addAll(index.comments(table));
            }
        }
        dropped.forEach(pair -> sql.add(Changeover.alter(table, "DROP COLUMN " + pair.oldSql())));
        sql.addAll(afterwards);
    }

    private List<String> succeed(Constraint old) {
        String twin = identifier(change.name(old.table(), old.name(), "new"));
        return Stream.concat(
                        Stream.of(Changeover.alter(
                                old.table(), "RENAME CONSTRAINT " + twin + " TO " + identifier(old.name()))),
                        old.restoreComment().stream())
                .toList();
    }
}
