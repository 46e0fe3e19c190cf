package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.SchemaDrift;
import io.firnid.migrations.internal.plan.live.WorkingObjects;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.List;

/** The one transaction in which the copies take the place of the tables. It touches only the catalog, and notes in the state what is left. */
record Swap(
        HelperObjects helpers, List<TableCopy> copies, Dependents dependents, CopyIndexes indexes, SwapTarget outcome) {
    private Rebuild rebuild() {
        Schema schema = helpers.schema();
        List<Definition> tables = schema.details().definitions().stream()
                .filter(definition -> definition.kind() == Definition.ObjectKind.TABLE
                        && copies.stream().anyMatch(copy -> copy.table.oid() == definition.oid()))
                .toList();
        return new Rebuild(
                schema,
                new Dependents(
                        dependents.indexes(),
                        dependents.foreignKeys(),
                        dependents.checks(),
                        concat(tables, dependents.others()),
                        dependents.triggers(),
                        List.of()),
                indexes.names,
                helpers.migration()::restated,
                helpers::restated);
    }

    Locks locks() {
        Migration migration = helpers.migration();
        return rebuild()
                .locks(concat(
                                copies.stream().map(copy -> copy.table).toList(),
                                migration.families(),
                                migration.isEmpty() ? migration.named() : List.<Table>of())
                        .stream()
                        .distinct()
                        .toList())
                .withWorking(concat(
                        copies.stream()
                                .flatMap(copy -> copy.existing().stream())
                                .toList(),
                        new ChangeLog(helpers).table().stream().toList(),
                        migration.keys().stream()
                                .flatMap(key -> helpers.state().map(helpers.schema(), key.table()).stream())
                                .toList()));
    }

    PlanStep step() {
        Schema schema = helpers.schema();
        Migration migration = helpers.migration();
        RunState state = helpers.state();
        ChangeLog log = new ChangeLog(helpers);
        Rebuild rebuild = rebuild();
        Ddl ddl = new Ddl(schema);
        String behind = ChangeLog.replanIf(
                "EXISTS (SELECT FROM " + log.sql() + " WHERE rows IS NULL)",
                "writers had left rows that were not in the copies yet");
        List<String> sql = new ArrayList<>(concat(
                List.of(behind, log.drain(false), behind),
                SchemaDrift.check(schema, locks().tables(), rebuild.dependents())));
        outcome.recordChecks().keySet().forEach(key -> sql.add(lastFigures(key)));

        sql.addAll(rebuild.takeDownOthers());
        dependents.foreignKeys().stream().filter(key -> !key.inherited()).forEach(key -> sql.add(ddl.drop(key)));
        List<SwappedTable> tables =
                copies.stream().map(copy -> new SwappedTable(helpers, copy)).toList();
        tables.forEach(table -> sql.addAll(table.move()));
        tables.forEach(table -> sql.addAll(table.before()));
        WorkingObjects working = new WorkingObjects(schema, state);
        sql.addAll(working.dropFunctions());
        if (!copies.isEmpty()) {
            sql.add("DROP TABLE " + join(copies, copy -> copy.table.sql()) + " RESTRICT");
        }
        tables.forEach(table -> sql.addAll(table.rename()));
        tables.forEach(table -> sql.addAll(table.complete()));
        sql.addAll(outcome.sources());
        migration.publicIds().stream()
                .filter(publicId ->
                        publicId.existing() == null || !publicId.existing().hasDefault())
                .forEach(publicId -> sql.add(publicId.table()
                        .alter("ALTER COLUMN " + publicId.sql() + " SET DEFAULT " + PublicIdChange.RANDOM)));

        sql.addAll(rebuild.indexes(indexes.all));
        rebuild.others().forEach(step -> sql.addAll(step.statements()));
        // A table's own definition has set its replica identity, as far as that is no index.
        indexes.all.stream()
                .filter(Index::replicaIdentity)
                .forEach(index -> sql.addAll(ddl.roles(index, index.name())));
        sql.addAll(checks(rebuild));
        dependents.foreignKeys().forEach(key -> sql.addAll(AfterSwap.foreignKey(schema, state, rebuild, key)));
        sql.addAll(AfterSwap.notes(helpers, rebuild));
        sql.addAll(new ViewStandIns(schema, state, dependents).replaceWithPlainViews());
        sql.addAll(List.of("DROP TABLE " + log.sql(), working.dropSchema()));
        sql.addAll(outcome.finish());
        return new PlanStep.Locked("Cut over", locks(), sql, true);
    }

    /** The copies have the valid checks, with hashes for comments. Any other could have refused a row. */
    private List<String> checks(Rebuild rebuild) {
        List<String> sql = new ArrayList<>();
        for (Constraint check :
                dependents.checks().stream().filter(Constraint::valid).toList()) {
            if (check.isCheck() || check.comment() != null) {
                sql.add("COMMENT ON CONSTRAINT " + identifier(check.name()) + " ON "
                        + helpers.schema().table(check.table()).sql() + " IS "
                        + (check.comment() == null ? "NULL" : literal(check.comment())));
            }
        }
        return concat(
                rebuild.constraints(dependents.checks().stream()
                        .filter(check -> !check.valid()
                                && helpers.migration().publicIds().stream()
                                        .noneMatch(id -> !check.isCheck()
                                                && check.columns().contains(id.name())
                                                && id.table().oid() == check.table()))
                        .toList()),
                sql);
    }

    /** The primary key's index tells the highest key without a scan. */
    private String lastFigures(KeyChange key) {
        TableColumn column = key.key();
        boolean indexed =
                column.column().isInteger() && key.table().primaryKey().get(0).equals(column.name());
        String highest = "greatest(" + KeyUpdates.figure(helpers, key, "highest") + "::bigint, "
                + (indexed
                        ? "(SELECT max(" + column.sql() + ") FROM "
                                + key.table().sql() + ")"
                        : "NULL") + ")";
        return helpers.state()
                .putJson(
                        RunState.MAP,
                        key.table().sql(),
                        Template.of("jsonb_build_object('drawn', <drawn>, 'highest', <highest><floor>)")
                                .with("drawn", RecordParts.sequencePosition(helpers.schema(), column))
                                .with("highest", highest)
                                .with(
                                        "floor",
                                        key.keepsKeys() && key.format() instanceof SnowflakeKeys keys
                                                ? ", 'floor', " + keys.floorAboveKept(highest)
                                                : "")
                                .fill());
    }
}
