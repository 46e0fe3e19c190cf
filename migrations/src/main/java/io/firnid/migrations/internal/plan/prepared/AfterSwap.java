package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.AuditTable;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.plan.AuditIds;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What would grow with the rows, and so is noted by the swap and done after its commit. */
public final class AfterSwap {
    private static final List<String> KINDS = List.of(
            RunState.UNVALIDATED,
            RunState.UNATTACHED,
            RunState.PARKED,
            RunState.AUDIT,
            RunState.UNSENT,
            RunState.UNCOUNTED,
            RunState.RENUMBERED,
            RunState.UNANALYSED);

    private AfterSwap() {}

    /** A partitioned table cannot take a foreign key without a scan until its partitions have validated ones. */
    static List<String> foreignKey(Schema schema, RunState state, Rebuild rebuild, Constraint key) {
        Table table = schema.table(key.table());
        Optional<Constraint> copy = schema.leaves(table).stream()
                .flatMap(leaf -> schema.foreignKeysFrom(leaf).stream())
                .filter(found -> found.inherited() && found.definition().equals(key.definition()))
                .findFirst();
        if (!table.isPartitioned() || copy.isEmpty() || !key.valid()) {
            return table.isPartitioned()
                    ? rebuild.constraints(List.of(key))
                    : Phases.addUnvalidated(schema, state, key);
        }
        Table leaf = schema.table(copy.get().table());
        Map<String, Object> fields = StoredFields.of(
                table,
                Map.of(
                        "constraint",
                        key.name(),
                        "like_schema",
                        leaf.schema(),
                        "like_table",
                        leaf.name(),
                        "like",
                        copy.get().name()));
        Optional.ofNullable(key.comment()).ifPresent(comment -> fields.put("comment", comment));
        return List.of(state.put(
                RunState.UNATTACHED,
                "%03d %010d".formatted(999 - Dependents.depth(schema, table.oid()), key.oid()),
                fields));
    }

    /** Adds the audit tables' columns, and notes what else is left. */
    static List<String> notes(HelperObjects helpers, Rebuild rebuild) {
        Schema schema = helpers.schema();
        Migration migration = helpers.migration();
        RunState state = helpers.state();
        List<String> sql = new ArrayList<>();
        for (AuditTable audit : migration.audits()) {
            sql.addAll(new AuditIds(schema, audit).add());
            sql.add(state.put(
                    RunState.AUDIT,
                    audit.table().sql(),
                    StoredFields.of(
                            audit.table(),
                            Map.of(
                                    "old",
                                    audit.held().name(),
                                    "parent",
                                    audit.key().table().sql(),
                                    "key",
                                    audit.key().name(),
                                    "public_id",
                                    audit.publicId()))));
        }
        migration.publicIds().stream()
                .filter(publicId -> migration.needsUpdate(publicId.table()))
                .forEach(publicId -> schema.leaves(publicId.table())
                        .forEach(leaf -> sql.add(unsent(state, leaf, publicId.name(), false))));
        rebuild.dependents().others().stream()
                .filter(other -> other.kind() == Definition.ObjectKind.STATISTICS)
                .map(other -> schema.table(other.host()))
                .forEach(table ->
                        sql.add(state.put(RunState.UNANALYSED, table.sql(), StoredFields.of(table, Map.of()))));
        return sql;
    }

    /**
     * Notes that each row of a table must be written once more, by setting a column to itself.
     *
     * @param fireTriggers whether the user's triggers are to hear of that
     */
    public static String unsent(RunState state, Table table, String column, boolean fireTriggers) {
        return state.put(
                RunState.UNSENT,
                table.sql(),
                StoredFields.of(table, Map.of("column", column, "fire_triggers", fireTriggers)));
    }

    /** What a script can do after its commit, with no new plan: it validates the constraints, and ends the run if that was all. */
    public static String inScript(RunState state) {
        return SqlText.block(Template.of("""
DECLARE
  entry record;
BEGIN
  IF to_regclass(<name>) IS NOT NULL THEN
    FOR entry IN DELETE FROM <state> WHERE kind = <kind> RETURNING details LOOP
      EXECUTE format('ALTER TABLE %I.%I VALIDATE CONSTRAINT %I', entry.details ->> 'schema', entry.details ->> 'table', entry.details ->> 'constraint');
    END LOOP;
    <end>;
  END IF;
END""")
                .with("name", literal(state.sql()))
                .with("state", state.sql())
                .with("kind", literal(RunState.UNVALIDATED))
                .with("end", endIfDone(state))
                .fill());
    }

    /** The statement that ends the run if nothing is left. */
    static String endIfDone(RunState state) {
        return SqlText.dynamic("(SELECT " + literal(state.drop()) + " WHERE NOT EXISTS (SELECT FROM " + state.sql()
                + " WHERE kind IN (" + join(KINDS, Sql::literal) + ")))");
    }

    /** What a rollback must not leave undone: the user's views and constraints. */
    public static List<PlanStep> repairs(Schema schema, RunState state) {
        return steps(schema, state).stream()
                .filter(step -> !(step instanceof PlanStep.Scan))
                .toList();
    }

    /** What the application needs comes first, and what an application's start may leave undone last. */
    public static List<PlanStep> steps(Schema schema, RunState state) {
        List<PlanStep> steps = new ArrayList<>(ViewStandIns.finish(schema, state));
        state.entries(RunState.AUDIT)
                .forEach((row, entry) -> entry.table(schema)
                        .flatMap(table -> schema.column(table, entry.text("old")))
                        .flatMap(held -> schema.find(entry.text("parent"))
                                .flatMap(parent -> schema.column(parent, entry.text("key")))
                                .map(key -> new AuditTable(held, key, entry.text("public_id"))))
                        .ifPresent(audit -> steps.add(PlanStep.of(
                                "Fill " + audit,
                                concat(
                                        new AuditIds(schema, audit).fill(),
                                        List.of(state.remove(RunState.AUDIT, row)))))));

        state.entries(RunState.UNANALYSED)
                .forEach((row, entry) -> entry.table(schema)
                        .ifPresent(table -> steps.add(PlanStep.of(
                                "Gather the extended statistics of " + table,
                                "ANALYZE " + table.sql(),
                                state.remove(RunState.UNANALYSED, row)))));
        steps.addAll(Phases.leftUnvalidated(schema, state));
        state.entries(RunState.UNATTACHED)
                .forEach((row, entry) -> entry.table(schema).ifPresent(table -> {
                    String name = entry.text("constraint");
                    Constraint like = schema.exactly(entry.text("like_schema"), entry.text("like_table")).stream()
                            .flatMap(leaf -> schema.foreignKeysFrom(leaf).stream())
                            .filter(found -> found.name().equals(entry.text("like")))
                            .findFirst()
                            .orElseThrow(() -> new BlockedException(Code.SCHEMA_CHANGED.of(
                                    name,
                                    "The foreign key " + name + " of " + table
                                            + " has yet to be made again, and its copy on " + entry.text("like_table")
                                            + " is gone.",
                                    "Add it yourself, then run: " + state.remove(RunState.UNATTACHED, row))));
                    steps.add(PlanStep.locked(
                            "Attach the foreign key " + name,
                            List.of(schema.table(like.parent()), table),
                            concat(
                                    List.of(
                                            Ddl.add(table, name, like.definition(), true),
                                            state.remove(RunState.UNATTACHED, row)),
                                    Ddl.comment(
                                            "CONSTRAINT " + identifier(name) + " ON " + table.sql(),
                                            entry.values().get("comment")))));
                }));

        state.entries(RunState.UNSENT)
                .forEach((row, entry) -> entry.table(schema)
                        .filter(table -> !entry.is("sent"))
                        .ifPresent(table -> steps.add(send(schema, row, table, entry))));
        state.entries(RunState.UNCOUNTED)
                .forEach((row, entry) -> entry.table(schema)
                        .flatMap(table -> KeyRecord.of(schema, table))
                        .ifPresent(record -> steps.add(count(schema, state, row, record))));
        state.entries(RunState.RENUMBERED)
                .forEach((row, entry) -> entry.table(schema)
                        .ifPresent(table -> state.map(schema, table)
                                .ifPresent(map -> steps.add(PlanStep.of(
                                        "Keep the map of the renumbered rows of " + table,
                                        RestoredSource.keepRenumbered(table, map.sql()),
                                        "DROP TABLE " + map.sql(),
                                        state.remove(RunState.RENUMBERED, row))))));
        if (state.committed()) {
            steps.add(PlanStep.of("End the migration", state.drop()));
        }
        return steps;
    }

    /** Replication sends a row only when it is written. One that the application moves meanwhile is sent by that. */
    private static PlanStep send(Schema schema, String row, Table table, StoredFields entry) {
        String column = identifier(entry.text("column"));
        String update = "UPDATE ONLY " + table.sql() + " t SET " + column + " = t." + column + " WHERE "
                + PlanStep.Scan.within("t.ctid");
        List<String> quiet =
                entry.is("fire_triggers") ? List.of(update) : new Ddl(schema).withoutTriggers(table, update);
        int at = quiet.indexOf(update);
        return new PlanStep.Scan(
                "Send the new columns of " + table + " to its "
                        + (entry.is("fire_triggers") ? "triggers" : "subscribers"),
                table,
                List.of(RunState.UNSENT, row, "sent"),
                quiet.subList(0, at),
                update,
                quiet.subList(at + 1, quiet.size()),
                false,
                schema.isLarge(table));
    }

    private static PlanStep count(Schema schema, RunState state, String row, KeyRecord record) {
        List<String> sql = new ArrayList<>();
        long bytes = 0;
        for (Reference reference : new ReferenceResolver(schema, new Findings(Way.PREPARED))
                .to(record, TableRequest.of(record.table().sql()))) {
            bytes += schema.bytes(reference.tableColumn().table());
            IntStream.range(0, record.references().size())
                    .filter(i -> KeyRecord.names(record.references().get(i))
                                    .equals(KeyRecord.names(reference.tableColumn()))
                            && record.references().get(i).text("type_value").equals(reference.typeValue()))
                    .forEach(i -> sql.add(record.countOrphans(i, new Orphans(record.key(), reference).count())));
        }
        sql.add(state.remove(RunState.UNCOUNTED, row));
        return new PlanStep.Bulk("Count the orphans of " + record.table(), sql, Schema.isLarge(bytes));
    }
}
