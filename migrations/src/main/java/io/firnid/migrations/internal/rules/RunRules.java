package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.AddedObjects;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a request stands to the unfinished runs, and what a rollback needs. */
public final class RunRules {
    private RunRules() {}

    /** Naming only some of a run's tables is a finding, and so is asking for other keys. */
    public static void requireSame(
            Schema schema, RunState state, Map<Table, TableRequest> named, RunOptions options, Findings findings) {
        String run = (state.way() == Way.ONLINE
                        ? "An online migration"
                        : state.reverts() ? "A prepared revert" : "A prepared migration")
                + " of " + String.join(", ", state.labels(schema));
        if (!state.entries(RunState.TABLE).values().stream()
                .flatMap(entry -> entry.table(schema).stream())
                .collect(toSet())
                .equals(named.keySet())) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    state.name(),
                    run + " is under way.",
                    "Name exactly those tables, or roll it back first.");
        }
        if (state.reverts() != options.is(RunOptions.Flag.REVERT)) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    state.name(),
                    run + " is under way.",
                    "Finish it with `firnid " + state.command() + "`"
                            + (state.committed() ? "" : ", or run `firnid rollback`") + " first.");
        }
        if (state.way() == Way.ONLINE
                && named.values().stream().anyMatch(TableRequest::described)
                && !state.head().keySpace().equals(options.space())) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    state.name(),
                    "The online migration of " + join(named.keySet(), Table::label) + " was begun with keys of "
                            + state.head().keySpace() + ".",
                    "Ask for the same, or roll it back first.");
        }
    }

    /** Says why a table that belongs to no unfinished run cannot be rolled back, if it has been migrated. */
    public static void nothingToRollBack(Schema schema, Table table, Findings findings) {
        Rules.requireFree(schema, List.of(table), null, findings);
        KeyRecord.of(schema, table)
                .ifPresent(record -> findings.add(
                        Code.DIFFERENT_REQUEST,
                        table,
                        table
                                + (record.isOnline()
                                        ? " is past contract, and its old references are gone."
                                        : " was migrated in place or cut over."),
                        record.isOnline() ? "Only a backup can bring them back." : "Use revert."));
    }

    /** Refuses what the user has built on the columns that a rollback drops. */
    public static void check(AddedObjects rollback, Findings findings) {
        Schema schema = rollback.schema();
        for (TableColumn column : rollback.columns()) {
            for (TableColumn member : schema.family(column)) {
                concat(
                                ColumnUsers.of(
                                        schema, member, rollback.oldNames().getOrDefault(column, "")),
                                rollback.state().way() == Way.ONLINE ? builtOn(schema, member) : List.<String>of())
                        .forEach(user -> findings.add(
                                Code.USES_NEW_COLUMN,
                                user,
                                "The " + user + " uses " + member + ".",
                                "Before the rollback, move it back to the old column."));
            }
        }
        for (Constraint key : schema.parts().foreignKeys()) {
            if (!key.inherited() && rollback.drops(key.parent(), key.parentColumns()) && !rollback.owns(key)) {
                findings.add(
                        Code.USES_NEW_COLUMN,
                        key.name(),
                        "The foreign key " + key.name() + " of " + schema.table(key.table()) + " refers to "
                                + schema.table(key.parent()) + "." + String.join(", ", key.parentColumns()) + ".",
                        "Before the rollback, make it refer to the old key.");
            }
        }
    }

    /** The user's own indexes and constraints, which would go with the column unseen. */
    private static List<String> builtOn(Schema schema, TableColumn column) {
        return Stream.concat(
                        schema.indexes(column.table()).stream()
                                .filter(index -> !index.isPrimary()
                                        && index.columns().contains(column.name())
                                        && !HelperObjects.isOwnName(index.name()))
                                .map(index -> "index " + column.table().schema() + "." + index.name()),
                        schema.constraints(column.table()).stream()
                                .filter(found -> !found.type().equals("n")
                                        && found.columns().contains(column.name())
                                        && !HelperObjects.isOwnName(found.name()))
                                .map(found -> "constraint " + found.name() + " of " + column.table()))
                .toList();
    }
}
