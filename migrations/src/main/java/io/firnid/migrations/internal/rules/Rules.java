package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs every rule that a way needs. */
public final class Rules {
    private Rules() {}

    /**
     * The rules of any run.
     *
     * @param helpers null for a run in place
     * @param through the last phase of an online run
     */
    public static void check(Migration migration, @Nullable HelperObjects helpers, Phase through, Findings findings) {
        Schema schema = migration.schema();
        requireFree(
                schema,
                concat(migration.named(), migration.tables()),
                helpers == null ? null : helpers.state(),
                findings);
        if (migration.isEmpty() && helpers == null) {
            return;
        }
        TableRules.check(migration, findings);
        ColumnRules.check(migration, findings);
        ReplicationRules.check(migration, findings);
        if (migration.reverts()) {
            RevertRules.check(migration, findings);
        } else {
            KeyRules.check(migration, findings);
        }
        if (helpers == null || !helpers.state().swapped()) {
            RebuildRules.check(migration, migration.dependents(), findings);
        }
        if (helpers == null) {
            withRowSecurity(migration)
                    .forEach(table -> findings.add(Code.NOT_CHECKED
                            .of(
                                    table,
                                    table
                                            + " hides rows from this role, so the data is checked only in the run itself.",
                                    "")
                            .blockingIf(false)));
            return;
        }
        if (!helpers.state().swapped()) {
            CopyRules.check(helpers, findings);
        }
        if (helpers.online()) {
            new OnlineRules(helpers, findings).check(through);
        }
    }

    /** The tables whose rows only a run in place can see, once it has lifted their row security. */
    public static List<Table> withRowSecurity(Migration migration) {
        Schema schema = migration.schema();
        return migration.locked().stream()
                .flatMap(table -> schema.family(table).stream())
                .distinct()
                .filter(table -> !schema.facts(table).seesAllRows())
                .toList();
    }

    /** The rules that hold whatever a key's times and options are. */
    public static void ofShape(Migration migration, Findings findings) {
        TableRules.check(migration, findings);
        ColumnRules.check(migration, findings);
        ReplicationRules.check(migration, findings);
        Dependents.of(migration.schema(), migration.retyped()).problems().forEach(findings::add);
    }

    /** Refuses a table that was named for an unfinished run and has been renamed since. */
    public static void requireNamesKept(Schema schema, Collection<Table> tables, Findings findings) {
        for (RunState state : RunState.all(schema)) {
            for (StoredFields entry : state.entries(RunState.TABLE).values()) {
                state.locate(schema, entry)
                        .filter(table -> tables.contains(table) && !state.names(table))
                        .ifPresent(table -> findings.add(
                                Code.SCHEMA_CHANGED,
                                table,
                                table + " was called " + entry.text("schema") + "." + entry.text("table")
                                        + " when its migration began.",
                                "Give it that name until the migration is over, or roll the migration back."));
            }
        }
    }

    /** Refuses the tables that another unfinished run works on. */
    public static void requireFree(Schema schema, Collection<Table> tables, @Nullable RunState own, Findings findings) {
        requireNamesKept(schema, tables, findings);
        for (RunState state : RunState.all(schema)) {
            if (own != null && own.sql().equals(state.sql())) {
                continue;
            }
            Set<Table> busy = state.tables(schema);
            boolean online = state.way() == Way.ONLINE;
            for (Table table : tables) {
                if (busy.contains(table)
                        || schema.columns(table).stream()
                                .anyMatch(column -> column.name().endsWith(StoredState.HELPER + state.nameSuffix()))) {
                    findings.add(
                            Code.RUN_UNDER_WAY,
                            table,
                            table + " is part of an unfinished " + (online ? "online" : "prepared") + " migration of "
                                    + state.summary(schema) + " (" + state.name() + ").",
                            online
                                    ? "Take that through contract, or roll it back, first."
                                    : state.reached(Phase.SWITCH)
                                            ? "Its cutover has committed. Finish it with `firnid " + state.command()
                                                    + "` first."
                                            : "Cut that over with `firnid " + state.command()
                                                    + "`, or roll it back, first.");
                }
            }
        }
    }
}
