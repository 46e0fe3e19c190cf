package io.firnid.migrations.internal.rules;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Dependency;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.Definitions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The labels of what is built on a column. Dropping the column would fail, or take that along unseen. */
final class ColumnUsers {
    private ColumnUsers() {}

    /**
     * Views, policies, rules and triggers, and the trigger functions that name it. Unlike a trial, this can be asked under a lock.
     *
     * @param partner a trigger that lists this column after {@code UPDATE OF} only has its list changed; empty if none does
     */
    static List<String> of(Schema schema, TableColumn column, String partner) {
        List<Trigger> triggers = schema.triggers(column.table());
        Set<Long> harmless = triggers.stream()
                .filter(trigger -> trigger.isFirnids()
                        || (trigger.columns().contains(partner)
                                && !Definitions.usesRowField(trigger.definition(), column.name())))
                .map(Trigger::oid)
                .collect(toSet());
        return Stream.concat(
                        schema.dependencies(column.table().oid(), false).stream()
                                .filter(user -> column.name().equals(user.column())
                                        && !(user.kind().equals("TRIGGER") && harmless.contains(user.oid())))
                                .map(Dependency::label),
                        triggers.stream()
                                .filter(trigger -> !trigger.isFirnids()
                                        && schema.routines(trigger.functionName()).stream()
                                                .anyMatch(routine -> routine.oid() == trigger.function()
                                                        && Definitions.usesRowField(routine.source(), column.name())))
                                .map(trigger -> "function of the trigger " + trigger.name()))
                .distinct()
                .toList();
    }
}
