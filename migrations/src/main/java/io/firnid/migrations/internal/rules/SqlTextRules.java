package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.Text.join;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependency;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Place;
import io.firnid.migrations.internal.schema.Routine;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.spec.Option;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Looks through the user's SQL for what it assumes of the old keys: their values, their order or their width. This
 * reads text, so it errs towards a warning. Only what guards data or access is refused.
 */
public final class SqlTextRules {
    private static final Pattern NARROW = Pattern.compile("(?i)\\b(?:smallint|integer|int[24]?)\\b");
    private static final String COPIES_WHOLE_ROW =
            "\\binsert\\s+into\\b[^;]*?(?:\\bselect|\\bvalues\\s*\\(|,)\\s*\\(?(?:new|old)\\)?\\.\\*";

    private SqlTextRules() {}

    static void check(Migration migration, Dependents dependents, Findings findings) {
        Schema schema = migration.schema();
        for (ColumnChange column : migration.columns()) {
            for (Place place : schema.family(column.place())) {
                Table table = place.table();
                for (Constraint check : schema.constraints(table)) {
                    if (check.isCheck() && !check.inherited() && check.columns().contains(place.name())) {
                        examine(
                                schema,
                                column,
                                place,
                                "check " + check.name() + " of " + table,
                                check.definition(),
                                true,
                                findings);
                    }
                }
                for (Index index : schema.indexes(table)) {
                    if (index.parent() == 0 && index.columns().contains(place.name())) {
                        examine(
                                schema,
                                column,
                                place,
                                "index " + table.schema() + "." + index.name(),
                                index.definition(),
                                index.unique(),
                                findings);
                    }
                }
                schema.triggers(table).stream()
                        .filter(trigger -> !trigger.isFirnids() && trigger.parent() == 0)
                        .forEach(trigger -> examine(
                                schema,
                                column,
                                place,
                                "trigger " + trigger.name() + " of " + table,
                                trigger.definition(),
                                false,
                                findings));
                Set<Long> users = schema.dependencies(table.oid(), false).stream()
                        .map(Dependency::oid)
                        .collect(toSet());
                for (Definition other : users.isEmpty() ? List.<Definition>of() : dependents.others()) {
                    if (other.kind() != Definition.Kind.FUNCTION && users.contains(other.oid())) {
                        examine(
                                schema,
                                column,
                                place,
                                other.label(),
                                other.text(),
                                other.kind() == Definition.Kind.POLICY,
                                findings);
                    }
                }
            }
        }
        for (Routine routine : migration.way() == Way.ONLINE
                ? List.<Routine>of()
                : schema.parts().routines()) {
            String text = String.join(" ", routine.argumentTypes()) + " " + routine.source();
            String used = join(
                    migration.columns().stream()
                            .filter(column -> column.isRetyped()
                                    && mentions(text, column.place().name())
                                    && (column.place().name().contains("_")
                                            || mentions(text, column.table().name())))
                            .toList(),
                    column -> column.place().toString());
            if (!used.isEmpty()
                    && !routine.name().startsWith("firnid_")
                    && (NARROW.matcher(text).find() || routine.language().equals("sql"))) {
                findings.add(
                        Code.NARROW_TYPE,
                        routine.signature(),
                        "The function " + routine.signature() + " may still assume a narrow type for " + used + ".",
                        "Change it to bigint.");
            }
        }
        for (Table table : migration.way() == Way.ONLINE ? migration.tables() : List.<Table>of()) {
            triggersWith(schema, table, COPIES_WHOLE_ROW)
                    .forEach(trigger -> findings.add(
                            Code.NOT_ONLINE,
                            trigger,
                            "The trigger " + trigger + " of " + table
                                    + " inserts whole rows (NEW.* or OLD.*), so every write would fail once a column is added.",
                            "Name the columns in its function."));
        }
    }

    /** The labels of the trigger functions that read or set a column of their row. */
    public static List<String> triggersUsing(Schema schema, Place place) {
        return triggersWith(schema, place.table(), "\\b(?:new|old)\\.\"?" + Pattern.quote(place.name()) + "(?!\\w)")
                .stream()
                .map(name -> "function of the trigger " + name)
                .toList();
    }

    private static List<String> triggersWith(Schema schema, Table table, String pattern) {
        Pattern wanted = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
        return schema.triggers(table).stream()
                .filter(trigger -> !trigger.isFirnids()
                        && schema.routines(trigger.functionName()).stream()
                                .anyMatch(routine -> routine.oid() == trigger.function()
                                        && wanted.matcher(routine.source()).find()))
                .map(Trigger::name)
                .toList();
    }

    private static void examine(
            Schema schema,
            ColumnChange column,
            Place place,
            String label,
            String definition,
            boolean guards,
            Findings findings) {
        ColumnUses uses = new ColumnUses(place, definition);
        boolean newValues = !column.translated().isEmpty();
        boolean accepted =
                column.links().stream().anyMatch(link -> link.key().request().has(Option.ACCEPT_KEY_LITERALS));
        uses.comparedNumber()
                .filter(number -> newValues)
                .ifPresent(number -> findings.add(Code.KEY_LITERAL
                        .of(
                                label,
                                "The " + label + " compares " + place + " with " + number
                                        + ", which will no longer be that row's key.",
                                guards && !accepted
                                        ? "Drop it first and write it anew afterwards, or choose accept-key-literals."
                                        : "Write it anew afterwards.")
                        .blockingIf(guards && !accepted)));
        if (uses.meetsNarrowCast()) {
            findings.add(
                    Code.NARROW_TYPE,
                    label,
                    "The " + label + " uses " + place + " with a cast to a type too narrow for the new keys.",
                    "Change the cast to bigint.");
        }
        if (newValues && label.startsWith("check ") && uses.isOrderedAgainstColumn()) {
            findings.add(
                    Code.KEY_ORDER,
                    label,
                    "The " + label + " relies on the order of " + place
                            + ". New keys are in order of time; if that breaks the check, the run stops.",
                    "");
        }
        uses.narrowOperatorClass()
                .ifPresent(name -> findings.add(
                        Code.CANNOT_REBUILD,
                        label,
                        "The " + label + " uses the operator class " + name + " on " + place + ".",
                        "Drop it first, and create it for bigint afterwards."));
        for (ColumnUses.Argument argument : uses.arguments()) {
            List<Routine> overloads = schema.routines(argument.function().replace("\"", "")).stream()
                    .filter(routine -> routine.argumentTypes().size() > argument.position())
                    .toList();
            if (!overloads.isEmpty()
                    && overloads.stream()
                            .allMatch(routine -> NARROW.matcher(
                                            routine.argumentTypes().get(argument.position()))
                                    .matches())) {
                findings.add(
                        Code.CANNOT_REBUILD,
                        label,
                        "The " + label + " passes " + place + " to "
                                + overloads.get(0).signature() + ", which cannot take a bigint.",
                        "Create that function for bigint first.");
            }
        }
    }

    private static boolean mentions(String text, String name) {
        return text.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT))
                && Pattern.compile("(?i)(?<![a-z0-9])" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(text)
                        .find();
    }
}
