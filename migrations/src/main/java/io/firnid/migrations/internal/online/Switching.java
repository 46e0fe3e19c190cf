package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans the switch phase: each primary key that stands on an old column moves to its twin, under the same name. */
record Switching(Catalog catalog, Changeover change) {
    private static final String UNVALIDATED = "unvalidated";

    List<Action> plan() throws SQLException {
        Database database = catalog.database();
        Constraining constraining = new Constraining(catalog, change);
        List<Action> actions = new ArrayList<>();
        List<Action> validations = new ArrayList<>(change.reached(Phase.CONSTRAIN) ? leftUnvalidated() : List.of());
        List<Table> locks = new ArrayList<>();
        List<String> takeDown = new ArrayList<>();
        List<String> move = new ArrayList<>();
        List<String> putBack = new ArrayList<>();
        for (Table table : change.tables()) {
            Twins twins = new Twins(database, change, table);
            if (!twins.primaryIsOld()) {
                continue;
            }
            Index primary = twins.primary().orElseThrow();
            locks.add(table);
            for (Link link : change.links(table)) {
                if (link.pair().old().column().primaryKey()) {
                    actions.addAll(constraining.proveNotNull(table, link.pair().name()));
                    move.addAll(constraining.requireNotNull(table, link.pair().name()));
                }
            }
            move.addAll(move(table, primary, twins.twin(primary)));
            for (ForeignKey key : toMakeAgain(table, primary)) {
                Constraint old = Constraint.of(catalog, key);
                locks.add(old.table());
                takeDown.add(Constraint.drop(old.table(), old.name()));
                putBack.add(Constraint.add(old.table(), old.name(), old.definition()));
                putBack.addAll(old.restoreComment());
                if (old.valid()) {
                    putBack.add(change.state()
                            .put(
                                    UNVALIDATED,
                                    entry(old.table(), old.name()),
                                    Map.of(
                                            "schema",
                                            old.table().schema(),
                                            "table",
                                            old.table().name(),
                                            "constraint",
                                            old.name())));
                    validations.add(validation(old.table(), old.name()));
                }
            }
        }
        if (!locks.isEmpty()) {
            actions.add(Action.brief(
                    "Move the primary keys",
                    locks,
                    Stream.of(takeDown, move, putBack).flatMap(List::stream).toList()));
        }
        actions.addAll(validations);
        return actions;
    }

    /** Validates the foreign keys that a switch added again before it was cut short. */
    List<Action> leftUnvalidated() throws SQLException {
        List<Action> actions = new ArrayList<>();
        for (StateTable.Entry entry :
                change.state().entries(catalog.database(), UNVALIDATED).values()) {
            catalog.exactly(entry.text("schema"), entry.text("table"))
                    .ifPresent(table -> actions.add(validation(table, entry.text("constraint"))));
        }
        return actions;
    }

    /** The statements that make another index the primary key, with the present one's name, roles and comments. */
    static List<String> move(Table table, Index primary, String heir) {
        String name = identifier(primary.name());
        List<String> sql = new ArrayList<>();
        sql.add(Changeover.alter(table, "DROP CONSTRAINT " + name));
        sql.add(Changeover.alter(table, "ADD CONSTRAINT " + name + " PRIMARY KEY USING INDEX " + identifier(heir)));
        sql.addAll(primary.handOver(table, primary.name()));
        sql.addAll(primary.comments(table));
        return sql;
    }

    /**
     * A foreign key is bound to one index, so those on the old primary key must be made again, on the spare. Foreign
     * keys act in the order of their creation, so the others between the same tables go with them: were a twin first to
     * set a reference to NULL, the user's triggers on UPDATE OF the old column would miss it.
     */
    private List<ForeignKey> toMakeAgain(Table table, Index index) throws SQLException {
        List<Long> oids = catalog.database().list("""
                        SELECT oid FROM pg_constraint WHERE contype = 'f' AND (conrelid, confrelid) IN (
                          SELECT conrelid, confrelid FROM pg_constraint WHERE contype = 'f' AND conindid = ?::regclass)""", row -> row.getLong(1), Changeover.beside(table, index.name()));
        return catalog.foreignKeys().stream()
                .filter(key -> oids.contains(key.oid()))
                .toList();
    }

    private Action validation(Table table, String name) {
        return Action.patient(
                "Validate the constraint " + name,
                Constraint.validate(table, name),
                change.state().remove(UNVALIDATED, entry(table, name)));
    }

    private static String entry(Table table, String name) {
        return table.sql() + "." + identifier(name);
    }
}
