package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;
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
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The indexes and constraints of an online run, and the two steps in which they take over.
 *
 * <p>Each index over an old column gets a twin over the new one. A primary key gets a spare, which serves the old
 * release and the old foreign keys once it has moved. Each foreign key gets a twin, and one over both columns that
 * refuses a row whose two references disagree. A twin never acts on a delete or an update: it checks after its
 * original has. Checks and NOT NULL get their twins only when needed, since until then the old column enforces them for both.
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
            twins.foreignKey(key, "new", twins.columns(key));
            if (key.enforced()) {

                twins.foreignKey(
                        key,
                        "both",
                        Template.of("(<columns>) REFERENCES <parent> (<keys>) MATCH FULL")
                                .with(
                                        "columns",
                                        both(
                                                schema.table(key.table()),
                                                key.columns().get(0)))
                                .with("parent", parent.sql())
                                .with("keys", both(parent, key.parentColumns().get(0)))
                                .fill());
            }
        }
    }

    Twins all() {
        return twins;
    }

    private void want(Table table) {
        for (Index index : twins.originals(table)) {
            twins.index(index);
            if (index.isPrimary()) {
                twins.index(table, helpers.fixedName(table, table.name(), "legacy"), true, index.body());
            }
        }
        migration.key(table).ifPresent(key -> {
            String both = helpers.fixedName(table, table.name(), "both");
            standIns.add(table.inSameSchema(both));
            if (!key.references().isEmpty()) {
                twins.index(
                        table,
                        both,
                        true,
                        "USING btree (" + both(table, key.key().name()) + ")");
            }
            if (helpers.state().swapped()) {
                addNotNullCheck(table, helpers.name(key.key()), Phase.CONSTRAIN);
            }
        });
        migration
                .publicId(table)
                .ifPresent(publicId -> twins.index(
                        table,
                        helpers.fixedName(table, table.name(), "public_id"),
                        true,
                        "USING btree (" + publicId.sql() + ")"));
        references(table).stream()
                .filter(tableColumn -> tableColumn.column().notNull() && isNullable(table, helpers.name(tableColumn)))
                .forEach(tableColumn -> addNotNullCheck(
                        table, helpers.name(tableColumn), tableColumn.inPrimaryKey() ? Phase.SWITCH : Phase.CONTRACT));
        checks(table).forEach(check -> twins.check(check, Phase.CONTRACT));
    }

    /** A validated check spares SET NOT NULL its scan under the lock. */
    private void addNotNullCheck(Table table, String column, Phase from) {
        twins.check(
                table,
                notNullCheckName(table, column),
                Ddl.add(
                        table,
                        notNullCheckName(table, column),
                        "CHECK (" + identifier(column) + " IS NOT NULL)",
                        false),
                from);
    }

    String notNullCheckName(Table table, String column) {
        return helpers.fixedName(table, column, "filled");
    }

    /** Sets a proven column NOT NULL, and drops the proof. */
    private List<String> requireNotNull(Table table, String column) {
        return List.of(
                table.alter("ALTER COLUMN " + identifier(column) + " SET NOT NULL"),
                table.alter("DROP CONSTRAINT IF EXISTS " + identifier(notNullCheckName(table, column))));
    }

    /**
     * Moves each primary key that stands on an old column to its twin, under the same name. A foreign key is bound to one
     * index, so those on the old primary key are made again, on the spare. The others between the same tables go with
     * them, to keep their order.
     */
    PlanStep switchPrimaryKeys() {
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
                        List.of(ddl.drop(primary), ddl.adopt(primary, twins.nameOfTwin(primary))),
                        ddl.complete(primary)));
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
                        .toList(),
                again.stream()
                        .filter(helpers::owns)
                        .map(key -> Ddl.checkLast(schema.table(key.table()), key.name()))
                        .toList());
        return new PlanStep.Locked("Move the primary keys", Locks.of(locks), sql, true);
    }

    /** A column takes its indexes and constraints with it unasked, so each has a twin first, which then takes its name.
     * Nothing can give a foreign key actions later, so each is added anew, and validated after the commit. */
    PlanStep contract() {
        RunState state = helpers.state();
        List<String> sql = new ArrayList<>();
        List<String> afterwards = new ArrayList<>();
        for (StoredFields entry : state.columns()) {
            sql.add(SyncFunction.drop(identifier(entry.text("schema")) + "."
                    + identifier(state.nameFor(entry.text("table"), "firnid_" + entry.text("table"), "sync"))));
        }
        for (Table table : migration.tables()) {
            List<TableColumn> dropped = references(table);
            List<String> names = dropped.stream().map(TableColumn::name).toList();
            sql.addAll(UserTriggers.without(schema, table, names));
            dropped.stream()
                    .filter(tableColumn -> tableColumn.column().notNull())
                    .forEach(tableColumn -> sql.addAll(requireNotNull(table, helpers.name(tableColumn))));
            for (Index index : twins.originals(table).stream()
                    .filter(original -> !original.isPrimary())
                    .toList()) {
                sql.addAll(ddl.roles(index, twins.nameOfTwin(index)));
                if (index.uses(names)) {
                    afterwards.addAll(concat(List.of(ddl.adopt(index, twins.nameOfTwin(index))), ddl.complete(index)));
                }
            }
            dropped.forEach(tableColumn -> sql.add(table.alter("DROP COLUMN " + tableColumn.sql())));
            for (ColumnChange column : migration.columns(table)) {
                String fresh = helpers.name(column.tableColumn());
                afterwards.addAll(Ddl.copyColumnSettings(column.tableColumn(), fresh));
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
        for (Constraint old : migration.tables().stream()
                .flatMap(table -> checks(table).stream())
                .toList()) {
            afterwards.add(schema.table(old.table())
                    .alter("RENAME CONSTRAINT " + identifier(twins.nameOfTwin(old)) + " TO " + identifier(old.name())));
            afterwards.addAll(ddl.complete(old));
        }
        for (Constraint old : foreignKeys) {
            Table table = schema.table(old.table());
            afterwards.add(table.alter("DROP CONSTRAINT " + identifier(twins.nameOfTwin(old))));
            afterwards.addAll(Phases.addUnvalidated(
                    schema,
                    state,
                    old,
                    "FOREIGN KEY " + twins.columns(old)
                            + Definitions.replaceColumns(old.behaviour(), helpers.renames(table))));
        }
        standIns.forEach(index -> sql.add("DROP INDEX IF EXISTS " + index));
        for (KeyChange key : migration.keys()) {
            sql.addAll(List.of(
                    Ddl.dropDefault(key.key()),
                    key.key().alter("DROP NOT NULL"),
                    "DROP TABLE IF EXISTS " + helpers.map(key) + ", "
                            + key.table()
                                    .inSameSchema(RollbackPlanner.deletedKeysTable(
                                            state, key.table().name()))));
        }
        return new PlanStep.Locked(
                "Drop the triggers and the old references",
                Locks.of(migration.tables()),
                concat(sql, afterwards, List.of(state.note(Map.of("phase", Phase.CONTRACT.name())))),
                true);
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
