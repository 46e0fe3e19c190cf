package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.AddedObjects;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.live.WorkingObjects;
import io.firnid.migrations.internal.plan.prepared.AfterSwap;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans the way back from an unfinished run. The old columns are complete, so it changes only the catalog. */
public final class RollbackPlanner {
    private final AddedObjects rollback;
    private final Schema schema;
    private final RunState state;
    private final Ddl ddl;
    private final List<PlanStep> steps = new ArrayList<>();

    private RollbackPlanner(AddedObjects rollback) {
        this.rollback = rollback;
        this.schema = rollback.schema();
        this.state = rollback.state();
        this.ddl = new Ddl(schema);
    }

    /** The steps, with the checks that the rows must pass first. */
    public static PlanDraft.Steps plan(AddedObjects rollback, List<Check> checks) {
        RunState state = rollback.state();
        RollbackPlanner planner = new RollbackPlanner(rollback);
        planner.steps.addAll(AfterSwap.repairs(rollback.schema(), state));
        planner.steps.add(new PlanStep.CheckRows("Check that the old references are complete", checks));
        WorkingObjects working = new WorkingObjects(rollback.schema(), state);
        List<String> last = new ArrayList<>();
        state.entries(RunState.KEY)
                .values()
                .forEach(entry -> entry.find("map")
                        .ifPresent(map -> last.add("DROP TABLE IF EXISTS "
                                + join(List.of(map, KeyMaps.staging(map)), name -> inSameSchema(entry, name)))));
        return planner.finish(
                "Drop what the migration of " + state.summary(rollback.schema()) + " added",
                working.drop(),
                concat(last, List.of(working.dropSchema(), state.drop())));
    }

    /** Takes an online run of format 1 out of the user's tables, to go on in copies. Each row keeps its new key and its public ID. */
    public static PlanDraft.Steps restart(AddedObjects rollback) {
        Schema schema = rollback.schema();
        RunState state = rollback.state();
        List<String> keys = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        state.entries(RunState.KEY)
                .forEach((row, entry) -> entry.table(schema).ifPresent(table -> {
                    if (OnlineResolver.recorded(entry).find("legacy").isEmpty()) {
                        notes.addAll(List.of(
                                "DROP TABLE IF EXISTS " + inSameSchema(entry, entry.text("map")),
                                state.remove(RunState.MAP, row)));
                    } else if (state.isNumbered(schema, table)) {
                        keys.add(Template.of("""
                        DELETE FROM <map> m USING <table> t WHERE (m.old_key = t.<old> AND m.new_key <> t.<new>);
                        DELETE FROM <map> m USING <table> t WHERE (m.new_key = t.<new> AND m.old_key <> t.<old>);
                        INSERT INTO <map> (old_key, new_key) SELECT t.<old>, t.<new> FROM <table> t WHERE t.<new> IS NOT NULL ON CONFLICT DO NOTHING""")
                                .with("map", inSameSchema(entry, entry.text("map")))
                                .with("table", table.sql())
                                .with("old", identifier(entry.text("old")))
                                .with("new", identifier(entry.text("new")))
                                .fill());
                        notes.add(state.put(RunState.MAP, row, Map.of("complete", true, "indexed", false)));
                    }
                }));
        state.entries(RunState.PUBLIC_ID)
                .keySet()
                .forEach(row -> notes.add(state.put(RunState.PUBLIC_ID, row, Map.of("kept", true))));
        notes.add(state.beginAgain(schema.server().mayCreateSchemas()));
        RollbackPlanner planner = new RollbackPlanner(rollback);
        planner.steps.add(new PlanStep.Statements("Keep the keys that rows have been given", keys, true));
        return planner.finish(
                "Move the migration of " + state.summary(schema) + " out of the tables", List.of(), notes);
    }

    /** The table in which a run of format 1 kept the keys of deleted parents. */
    static String deletedKeysTable(RunState state, String table) {
        return state.nameFor(table, "firnid_" + table, "vacant");
    }

    private static String inSameSchema(StoredFields entry, String name) {
        return identifier(entry.text("schema")) + "." + identifier(name);
    }

    private PlanDraft.Steps finish(String description, List<String> first, List<String> last) {
        Set<Table> tables = rollback.tables();
        List<String> sql = new ArrayList<>(first);
        Map<Table, String> storedNames = new LinkedHashMap<>();
        for (StoredFields entry : state.way() == Way.ONLINE ? state.columns() : List.<StoredFields>of()) {
            String table = entry.text("table");
            sql.add(SyncFunction.drop(inSameSchema(entry, state.function(table))));
            sql.add("DROP TABLE IF EXISTS " + inSameSchema(entry, deletedKeysTable(state, table)));
            state.locate(schema, entry)
                    .filter(found -> rollback.drops(found.oid(), List.of(entry.text("new"))))
                    .ifPresent(found -> storedNames.put(found, table));
        }
        for (Table table : tables) {
            List<String> gone = rollback.columns().stream()
                    .filter(column -> column.table().equals(table))
                    .map(TableColumn::name)
                    .toList();
            sql.addAll(UserTriggers.without(schema, table, gone));
        }
        for (Constraint key :
                concat(schema.parts().foreignKeys(), schema.details().checks())) {
            if (rollback.owns(key)) {
                sql.add(ddl.drop(key));
                tables.add(schema.table(key.table()));
            }
        }
        schema.details().indexes().stream()
                .filter(index -> index.name().endsWith(StoredState.HELPER + state.nameSuffix()))
                .forEach(index -> sql.add(ddl.drop(index)));
        storedNames.forEach((table, name) -> sql.addAll(primaryKey(table, name)));
        // A public ID that stays is indexed again in the copy.
        if (state.hasHelperColumns()) {
            state.entries(RunState.PUBLIC_ID).values().stream()
                    .filter(entry -> state.way() == Way.ONLINE)
                    .forEach(entry -> state.locate(schema, entry)
                            .ifPresent(table -> sql.addAll(List.of(
                                    "DROP INDEX IF EXISTS "
                                            + table.inSameSchema(state.nameFor(
                                                    entry.text("table"), entry.text("table"), "public_id")),
                                    table.alter("DROP CONSTRAINT IF EXISTS "
                                            + identifier(state.nameFor(
                                                    entry.text("table"), entry.text("new"), "filled")))))));
        }
        rollback.columns().forEach(column -> sql.add(column.table().alter("DROP COLUMN " + column.sql())));
        steps.add(new PlanStep.Locked(description, Locks.of(tables), concat(sql, last), true));
        return new PlanDraft.Steps(Locks.of(tables), List.of(new PlanDraft.Stage(null, PlanStep.nonEmpty(steps))));
    }

    /** Moves a primary key back to its spare index, which is built again if it is gone; or drops a spare that is unused. */
    private List<String> primaryKey(Table table, String storedName) {
        String spare = state.nameFor(storedName, storedName, "legacy");
        Map<String, String> back = new HashMap<>();
        state.columns().stream()
                .filter(entry -> entry.text("table").equals(storedName))
                .forEach(entry -> back.put(entry.text("new"), identifier(entry.text("old"))));
        Optional<Index> moved = schema.indexes(table).stream()
                .filter(index -> index.isPrimary() && index.uses(back.keySet()))
                .findFirst();
        if (moved.isEmpty()) {
            return List.of("DROP INDEX IF EXISTS " + table.inSameSchema(spare));
        }
        steps.addAll(Twins.build(
                schema,
                table,
                spare,
                true,
                Definitions.replaceColumns(moved.get().body(), back)));
        return concat(List.of(ddl.drop(moved.get()), ddl.adopt(moved.get(), spare)), ddl.complete(moved.get()));
    }
}
