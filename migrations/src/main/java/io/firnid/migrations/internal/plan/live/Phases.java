package io.firnid.migrations.internal.plan.live;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.rules.CopyRules;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Plans a run that commits as it goes. Each phase is planned as the difference between the helper objects that exist
 * and those that today's schema calls for by its end. So a run that was cut short, and one whose schema has changed,
 * need no code of their own.
 */
public final class Phases {
    private Phases() {}

    /**
     * The stages up to a phase. Only the first is exact, since each is planned again when its turn comes. If the phase is
     * done, it is planned once more to see whether anything has gone stale.
     *
     * @param planner gives all that is missing by the end of a phase
     */
    public static List<PlanDraft.Stage> through(
            RunState state, Phase through, Function<Phase, List<PlanStep>> planner) {
        List<PlanDraft.Stage> stages = new ArrayList<>();
        Set<PlanStep> planned = new HashSet<>();
        for (Phase phase : Phase.values()) {
            if (phase.compareTo(through) <= 0
                    && (!state.reached(phase) || (state.done().equals(Optional.of(phase)) && phase == through))) {
                List<PlanStep> steps = PlanStep.nonEmpty(planner.apply(phase)).stream()
                        .filter(planned::add)
                        .toList();
                if (!state.reached(phase) || !steps.stream().allMatch(PlanStep::routine)) {
                    stages.add(new PlanDraft.Stage(phase, steps));
                }
            }
        }
        return stages;
    }

    /** Stores what is new about the run. Nothing of the user's is touched before this. */
    public static PlanStep record(HelperObjects helpers, KeySpace space) {
        Migration migration = helpers.migration();
        RunState state = helpers.state();
        List<String> sql = new ArrayList<>();
        if (!state.exists()) {
            migration.keys().stream()
                    .flatMap(key -> key.timed().stream())
                    .distinct()
                    .forEach(format -> sql.addAll(format.installation()));
            sql.addAll(state.create(space, migration.reverts(), helpers.hasPrivateSchema()));
            sql.addAll(ownTable(helpers, state.sql()));
            sql.add("GRANT SELECT ON " + state.sql() + " TO PUBLIC");
            migration
                    .named()
                    .forEach(table -> sql.add(state.put(
                            RunState.TABLE,
                            table.sql(),
                            StoredFields.of(table, helpers.online() ? Map.of() : CopyRules.asked(migration, table)))));
        }
        for (KeyChange key : migration.keys()) {
            if (state.entry(RunState.KEY, key.table().sql()).values().isEmpty()) {
                Map<String, Object> fields = entry(helpers, key.key());
                helpers.mapName(key).ifPresent(map -> fields.put("map", map));
                RecordParts.asked(helpers.schema(), key)
                        .forEach((field, value) -> fields.put(
                                OnlineResolver.RECORD + field,
                                field.equals("legacy") && helpers.online()
                                        ? key.key().name()
                                        : value));
                sql.add(state.put(RunState.KEY, key.table().sql(), fields));
            }
            for (Reference reference : key.references()) {
                String type = reference.typeValue();
                String row = HelperObjects.entry(reference.tableColumn()) + (type.isEmpty() ? "" : ":" + type);
                if ((helpers.online() || reference.declared())
                        && state.entry(RunState.REFERENCE, row).values().isEmpty()) {
                    Map<String, Object> fields = entry(helpers, reference.tableColumn());
                    fields.putAll(
                            Map.of("parent", key.table().sql(), "declared", reference.declared(), "type_value", type));
                    sql.add(state.put(RunState.REFERENCE, row, fields));
                }
            }
        }
        migration.publicIds().stream()
                .filter(publicId -> helpers.online()
                        && publicId.existing() == null
                        && state.entry(RunState.PUBLIC_ID, publicId.table().sql())
                                .values()
                                .isEmpty())
                .forEach(publicId -> sql.add(state.put(
                        RunState.PUBLIC_ID,
                        publicId.table().sql(),
                        StoredFields.of(publicId.table(), Map.of("new", publicId.name())))));
        return PlanStep.of("Record the migration", sql);
    }

    private static Map<String, Object> entry(HelperObjects helpers, TableColumn tableColumn) {
        return StoredFields.of(
                tableColumn.table(), Map.of("old", tableColumn.name(), "new", helpers.name(tableColumn)));
    }

    /** What the run makes goes to the tables' owner, so that one role may start it and another carry on, and to nobody else. */
    public static List<String> ownTable(HelperObjects helpers, String table) {
        return concat(List.of(Ddl.revokeDefaults(table)), own(helpers, "TABLE " + table));
    }

    /** The same for a function. */
    public static List<String> ownFunction(HelperObjects helpers, String function) {
        return concat(List.of(Ddl.revokeExecute(function)), own(helpers, "FUNCTION " + function));
    }

    private static List<String> own(HelperObjects helpers, String object) {
        return helpers.soleOwner().map(owner -> "ALTER " + object + " OWNER TO " + owner).stream()
                .toList();
    }

    /** Validates the foreign keys that were added again without a scan. One that has been dropped since is forgotten. */
    public static List<PlanStep> leftUnvalidated(Schema schema, RunState state) {
        List<PlanStep> steps = new ArrayList<>();
        state.entries(RunState.UNVALIDATED)
                .forEach((row, entry) -> entry.table(schema)
                        .filter(table -> schema.constraints(table).stream()
                                .anyMatch(found -> found.name().equals(entry.text("constraint"))))
                        .map(table -> new PlanStep.Bulk(
                                "Validate the constraint " + entry.text("constraint"),
                                List.of(
                                        Ddl.validate(table, entry.text("constraint")),
                                        state.remove(RunState.UNVALIDATED, row)),
                                schema.isLarge(table)))
                        .ifPresent(steps::add));
        return steps;
    }

    /** Adds a foreign key again without a scan, and notes that it has yet to be validated. */
    public static List<String> addUnvalidated(Schema schema, RunState state, Constraint key) {
        return addUnvalidated(schema, state, key, key.definition());
    }

    /** The same, with another definition. */
    public static List<String> addUnvalidated(Schema schema, RunState state, Constraint key, String definition) {
        Table table = schema.table(key.table());
        return concat(
                List.of(Ddl.add(table, key.name(), definition, false)),
                new Ddl(schema).complete(key),
                key.valid() ? List.of(unvalidated(state, table, key.name())) : List.<String>of());
    }

    public static boolean awaitsValidation(RunState state, Table table, String name) {
        return state.entries(RunState.UNVALIDATED).containsKey(table.sql() + "." + identifier(name));
    }

    /** Notes that a constraint has yet to be validated. */
    public static String unvalidated(RunState state, Table table, String name) {
        return state.put(
                RunState.UNVALIDATED,
                table.sql() + "." + identifier(name),
                StoredFields.of(table, Map.of("constraint", name)));
    }
}
