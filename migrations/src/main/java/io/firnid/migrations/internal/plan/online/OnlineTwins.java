package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.plan.live.QuietTriggers;
import io.firnid.migrations.internal.plan.live.SyncFunction;
import io.firnid.migrations.internal.plan.live.Twins;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * The indexes and constraints of an online run, and the two steps in which they take over.
 *
 * <p>Each index over an old column gets a twin over the new one. A primary key gets a spare, which serves the old
 * release and the old foreign keys once it has moved. Each foreign key gets a twin, and one over both columns that
 * refuses a row whose two references disagree. Checks, NOT NULL and some unique indexes get their twins only at
 * contract: a row that arrives before its parent lacks its new reference for a moment, and until then the old column
 * enforces them for both.
 */
final class OnlineTwins {
    private final HelperObjects helpers;
    private final Migration migration;
    private final Schema schema;
    private final Ddl ddl;
    private final Twins twins;
    private final List<Constraint> foreignKeys = new ArrayList<>();
    private final List<String> standIns = new ArrayList<>();

    OnlineTwins(HelperObjects helpers) {
        this.helpers = helpers;
        this.migration = helpers.migration();
        this.schema = helpers.schema();
        this.ddl = new Ddl(schema);
        this.twins = new Twins(helpers);
        migration.tables().forEach(this::want);
        migration
                .keys()
                .forEach(key -> key.references()
                        .forEach(reference ->
                                foreignKeys.addAll(helpers.directForeignKeys(key, reference.tableColumn()))));
        // Foreign keys act in the order of their creation, so the twins are made in that of the old ones.
        foreignKeys.sort(Comparator.comparingLong(Constraint::oid));
        for (Constraint key : foreignKeys) {
            Table parent = schema.table(key.parent());
            twins.foreignKey(key);
            if (key.enforced()) {
                // With one column, "SET NULL (column)" says no more than "SET NULL".
                twins.foreignKey(
                        key,
                        "both",
                        template(
                                "(<columns>) REFERENCES <parent> (<keys>) MATCH FULL",
                                both(schema.table(key.table()), key.columns().get(0)),
                                parent.sql(),
                                both(parent, key.parentColumns().get(0))),
                        Definitions.masked(key.behaviour())
                                .replace(" MATCH FULL", "")
                                .replaceAll(" \\([^)]*\\)", ""));
            }
        }
    }

    Twins all() {
        return twins;
    }

    private void want(Table table) {
        List<String> references =
                references(table).stream().map(TableColumn::name).toList();
        for (Index index : twins.originals(table)) {
            boolean later = index.mayRefuseNull(references);
            if (later) {
                standIns.add(table.beside(twins.index(index, "for_now", false, Phase.INDEX)));
            }
            twins.index(index, "new", index.unique(), later ? Phase.CONTRACT : Phase.INDEX);
            if (index.isPrimary()) {
                twins.index(table, helpers.fixedName(table, table.name(), "legacy"), true, index.body(), Phase.INDEX);
            }
        }
        migration.key(table).ifPresent(key -> {
            String both = helpers.fixedName(table, table.name(), "both");
            standIns.add(table.beside(both));
            if (!key.references().isEmpty()) {
                twins.index(table, both, true, "(" + both(table, key.key().name()) + ")", Phase.INDEX);
            }
            prove(table, helpers.name(key.key()), Phase.CONSTRAIN);
        });
        migration.publicId(table).ifPresent(publicId -> {
            twins.index(
                    table,
                    helpers.fixedName(table, table.name(), "public_id"),
                    true,
                    "(" + publicId.sql() + ")",
                    Phase.INDEX);
            if (isNullable(table, publicId.name())) {
                prove(table, publicId.name(), Phase.CONSTRAIN);
            }
        });
        references(table).stream()
                .filter(tableColumn -> tableColumn.column().notNull() && isNullable(table, helpers.name(tableColumn)))
                .forEach(tableColumn -> prove(
                        table, helpers.name(tableColumn), tableColumn.inPrimaryKey() ? Phase.SWITCH : Phase.CONTRACT));
        checks(table).forEach(check -> twins.check(check, Phase.CONTRACT));
    }

    /** A validated check spares SET NOT NULL its scan under the lock. */
    private void prove(Table table, String column, Phase from) {
        twins.check(
                table,
                proof(table, column),
                Ddl.add(table, proof(table, column), "CHECK (" + identifier(column) + " IS NOT NULL)", false),
                from);
    }

    String proof(Table table, String column) {
        return helpers.fixedName(table, column, "filled");
    }

    /** Sets a proven column NOT NULL, and drops the proof. */
    List<String> requireNotNull(Table table, String column) {
        return List.of(
                table.alter("ALTER COLUMN " + identifier(column) + " SET NOT NULL"),
                table.alter("DROP CONSTRAINT IF EXISTS " + identifier(proof(table, column))));
    }

    /**
     * Moves each primary key that stands on an old column to its twin, under the same name. A foreign key is bound to one
     * index, so those on the old primary key are made again, on the spare. The others between the same tables go with
     * them, to keep their order: were a twin first to set a reference to NULL, the user's triggers on UPDATE OF the old
     * column would miss it.
     */
    List<PlanStep> switchPrimaryKeys() {
        List<Table> locks = new ArrayList<>();
        List<String> move = new ArrayList<>();
        List<Constraint> again = new ArrayList<>();
        for (Table table : migration.tables()) {
            twins.originals(table).stream().filter(Index::isPrimary).forEach(primary -> {
                locks.add(table);
                references(table).stream()
                        .filter(TableColumn::inPrimaryKey)
                        .forEach(tableColumn -> move.addAll(requireNotNull(table, helpers.name(tableColumn))));
                move.addAll(concat(
                        List.of(ddl.drop(primary), ddl.adopt(primary, twin(primary.oid()))), ddl.complete(primary)));
                Set<Long> children = schema.foreignKeysTo(table).stream()
                        .filter(key -> key.index() == primary.oid())
                        .map(Constraint::table)
                        .collect(toSet());
                schema.foreignKeysTo(table).stream()
                        .filter(key -> children.contains(key.table()))
                        .forEach(again::add);
            });
        }
        again.sort(Comparator.comparingLong(Constraint::oid));
        again.forEach(key -> locks.add(schema.table(key.table())));
        List<String> sql = concat(
                again.stream().map(ddl::drop).toList(),
                move,
                again.stream()
                        .flatMap(key -> Phases.addUnvalidated(schema, helpers.state(), key).stream())
                        .toList());
        return concat(
                List.of(new PlanStep.Locked("Move the primary keys", Locks.of(locks), sql, true)),
                again.stream()
                        .filter(Constraint::valid)
                        .map(key -> Phases.validation(helpers.state(), schema.table(key.table()), key.name()))
                        .toList());
    }

    /** A column takes its indexes and constraints with it unasked, so each has a twin first, which then takes its name. */
    PlanStep contract() {
        RunState state = helpers.state();
        List<String> sql = new ArrayList<>();
        List<String> afterwards = new ArrayList<>();
        for (Fields entry : concat(
                state.entries(RunState.KEY).values(),
                state.entries(RunState.REFERENCE).values())) {
            sql.add(SyncFunction.drop(identifier(entry.text("schema")) + "."
                    + identifier(state.nameFor(entry.text("table"), "firnid_" + entry.text("table"), "sync"))));
        }
        for (Table table : migration.tables()) {
            List<TableColumn> dropped = references(table);
            List<String> names = dropped.stream().map(TableColumn::name).toList();
            sql.addAll(new QuietTriggers(schema).restore(table));
            dropped.stream()
                    .filter(tableColumn -> tableColumn.column().notNull())
                    .forEach(tableColumn -> sql.addAll(requireNotNull(table, helpers.name(tableColumn))));
            for (Index index : twins.originals(table).stream()
                    .filter(original -> !original.isPrimary())
                    .toList()) {
                sql.addAll(ddl.roles(index, twin(index.oid())));
                if (index.uses(names)) {
                    afterwards.addAll(concat(List.of(ddl.adopt(index, twin(index.oid()))), ddl.complete(index)));
                }
            }
            dropped.forEach(tableColumn -> sql.add(table.alter("DROP COLUMN " + tableColumn.sql())));
            for (ColumnChange column : migration.columns(table)) {
                String fresh = helpers.name(column.tableColumn());
                afterwards.addAll(Ddl.carry(column.tableColumn(), fresh));
                if (schema.column(table, fresh)
                        .filter(tableColumn -> !tableColumn.column().type().equals(column.type()))
                        .isPresent()) {
                    afterwards.add(table.alter("ALTER COLUMN " + identifier(fresh) + " TYPE " + column.type()));
                }
                schema.constraints(table).stream()
                        .filter(found -> found.type().equals("n")
                                && !found.valid()
                                && found.columns().contains(column.tableColumn().name())
                                && !column.isKey())
                        .forEach(pending ->
                                afterwards.add(Ddl.add(table, pending.name(), "NOT NULL " + identifier(fresh), false)));
            }
        }
        for (Constraint old : concat(
                migration.tables().stream()
                        .flatMap(table -> checks(table).stream())
                        .toList(),
                foreignKeys)) {
            afterwards.addAll(concat(ddl.adopt(old, twin(-old.oid())), ddl.complete(old)));
        }
        standIns.forEach(index -> sql.add("DROP INDEX IF EXISTS " + index));
        for (KeyChange key : migration.keys()) {
            sql.addAll(List.of(
                    Ddl.dropDefault(key.key()),
                    key.key().alter("DROP NOT NULL"),
                    "DROP TABLE IF EXISTS " + helpers.map(key) + ", "
                            + key.table().beside(TwoWayTriggers.vacant(helpers, key))));
        }
        return new PlanStep.Locked(
                "Drop the triggers and the old references",
                Locks.of(migration.tables()),
                concat(sql, afterwards, List.of(state.drop())),
                true);
    }

    private String twin(long key) {
        return requireNonNull(twins.names().get(key));
    }

    private String both(Table table, String column) {
        return identifier(column) + ", " + helpers.renames(table).get(column);
    }

    private boolean isNullable(Table table, String column) {
        return schema.column(table, column)
                .filter(tableColumn -> tableColumn.column().notNull())
                .isEmpty();
    }

    private List<TableColumn> references(Table table) {
        return migration.columns(table).stream()
                .filter(column -> !column.isKey())
                .map(ColumnChange::tableColumn)
                .toList();
    }

    /** The user's checks on the references that contract drops. */
    private List<Constraint> checks(Table table) {
        List<String> names = references(table).stream().map(TableColumn::name).toList();
        return schema.constraints(table).stream()
                .filter(check -> check.isCheck() && !Collections.disjoint(check.columns(), names))
                .toList();
    }
}
