package io.firnid.migrations.internal.trial;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Routine;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Tries the objects that a run recreates on the new columns: views, checks, indexes, policies, rules and trigger conditions.
 * What they assume of the old keys is read from the trees that the server has stored, which needs no stand-ins.
 */
final class DependentsTrial {
    private final TrialTransaction transaction;
    private final Migration migration;
    private final Schema schema;
    private final SimulatedSchema after;
    private final Findings findings;
    private final BiConsumer<String, String> unchecked;

    /** @param unchecked takes what could not be tried, and why */
    DependentsTrial(
            TrialTransaction transaction,
            Migration migration,
            SimulatedSchema after,
            Findings findings,
            BiConsumer<String, String> unchecked) {
        this.transaction = transaction;
        this.migration = migration;
        this.schema = migration.schema();
        this.after = after;
        this.findings = findings;
        this.unchecked = unchecked;
    }

    void check(Dependents dependents) throws SQLException {
        // An online run recreates only indexes and checks on the new columns. The user moves the rest.
        boolean rebuildsAll = migration.way() != Way.ONLINE;
        List<Index> indexes = new ArrayList<>(dependents.indexes());
        for (Definition definition : dependents.others()) {
            String tableSql = definition.host() == 0
                    ? ""
                    : schema.table(definition.host()).sql();
            String treeQuery = switch (definition.kind()) {
                case VIEW -> "ev_action FROM pg_rewrite WHERE rulename = '_RETURN' AND ev_class";
                case RULE -> "concat(ev_qual, ' ', ev_action) FROM pg_rewrite WHERE oid";
                case POLICY -> "concat(polqual, ' ', polwithcheck) FROM pg_policy WHERE oid";
                case STATISTICS -> "stxexprs FROM pg_statistic_ext WHERE oid";
                case PUBLICATION -> "prqual FROM pg_publication_rel WHERE oid";
                case FUNCTION, TABLE -> "";
            };
            if (treeQuery.isEmpty()) {
                continue;
            }
            checkKeyUse(
                    definition.label(),
                    definition.host(),
                    treeQuery + " = " + definition.oid(),
                    definition.kind() == Definition.ObjectKind.POLICY);
            if (rebuildsAll) {
                tryRebuilding(definition.label(), simulated -> switch (definition.kind()) {
                    case VIEW -> TrialTransaction.viewProbe(simulated, definition);
                    case POLICY ->
                        standIns -> standIns.attempt("CREATE POLICY firnid ON " + tableSql + definition.text());
                    case STATISTICS ->
                        select(TokenSpan.of(definition.putBack().get(0))
                                .after("on")
                                .text());
                    case PUBLICATION -> select(definition.text() + " FROM " + tableSql);
                    default -> standIns -> standIns.attempt(definition.text());
                });
                if (definition.kind() == Definition.ObjectKind.VIEW) {
                    indexes.addAll(schema.indexes(schema.table(definition.oid())));
                }
            }
        }
        for (Constraint check : dependents.checks()) {
            Table table = schema.table(check.table());
            String label = "check " + check.name() + " of " + table;
            if (!check.inherited()) {
                checkKeyUse(label, table.oid(), "conbin FROM pg_constraint WHERE oid = " + check.oid(), true);
                tryRebuilding(
                        label, simulated -> select(migration.widened(check.condition()) + " FROM " + table.sql()));
            }
        }
        for (Index index : indexes) {
            Table table = schema.table(index.table());
            String label = "index " + table.schema() + "." + index.name();
            boolean plain = index.computed().isEmpty()
                    && index.body().startsWith("USING btree")
                    && !index.body().contains("_ops");
            if (index.parent() == 0 && !plain) {
                checkKeyUse(
                        label,
                        table.oid(),
                        "concat(indexprs, ' ', indpred) FROM pg_index WHERE indexrelid = " + index.oid(),
                        index.unique());
                tryRebuilding(
                        label,
                        simulated -> standIns -> standIns.attempt(
                                "CREATE INDEX ON " + table.sql() + " " + migration.widened(index.body())));
            }
        }
        for (Trigger trigger : dependents.triggers()) {
            String label = "trigger " + trigger.name() + " of " + schema.table(trigger.table());
            if (!trigger.isFirnids() && trigger.parent() == 0) {
                checkKeyUse(label, trigger.table(), "tgqual FROM pg_trigger WHERE oid = " + trigger.oid(), false);
                // A view's stand-in is a table, which takes no INSTEAD OF trigger. But that has no condition to try.
                if (rebuildsAll && !trigger.definition().contains(" INSTEAD OF ")) {
                    tryRebuilding(label, simulated -> standIns -> standIns.attempt(trigger.definition()));
                }
            }
        }
    }

    private static TrialTransaction.Probe select(String rest) {
        return standIns -> standIns.analyse("SELECT " + rest, "firnid_trial", List.of(), Map.of(), "");
    }

    private void tryRebuilding(String label, Function<SimulatedSchema, TrialTransaction.Probe> probe)
            throws SQLException {
        try {
            Optional<String> rejection = transaction.rejection(after, probe.apply(after));
            if (rejection.isPresent()) {
                SimulatedSchema today = new SimulatedSchema(schema);
                transaction
                        .rejection(today, probe.apply(today))
                        .ifPresentOrElse(
                                reason -> unchecked.accept("the " + label, reason),
                                () -> findings.add(
                                        Code.CANNOT_REBUILD,
                                        label,
                                        "The " + label + " cannot be made again on the new keys: " + rejection.get()
                                                + ".",
                                        remedy(rejection.get())));
            }
        } catch (SQLException e) {
            if (transaction.database.connection().isClosed()) {
                throw e;
            }
            unchecked.accept("the " + label, Database.reason(e));
        }
    }

    private String remedy(String rejection) {
        String functions = Token.of(rejection).stream()
                .filter(token -> rejection.startsWith("(", token.end()))
                .flatMap(token -> schema.routines(token.name()).stream())
                .map(Routine::signature)
                .collect(joining(", "));
        return (functions.isEmpty() ? "Drop" : "Add such a function beside " + functions + ". Or drop")
                + " it first, and write it anew afterwards.";
    }

    /** @param guards whether it guards data or access, so that a stale constant in it stops the run */
    private void checkKeyUse(String label, long tableOid, String treeQuery, boolean guards) throws SQLException {
        for (String text :
                transaction.database.texts("SELECT concat(tree) FROM (SELECT " + treeQuery + ") stored(tree)")) {
            QueryNode tree = QueryNode.parse(text);
            if (tree.items.isEmpty() && !text.isBlank()) {
                unchecked.accept("the " + label, "it is nested too deeply");
            }
            QueryTracer tracer = new QueryTracer(
                    transaction.catalog.names(), oid -> row(oid == 0 ? tableOid : oid), Map.of(), List.of());
            tracer.trace(tree, "");
            Set<List<Object>> seen = new HashSet<>();
            for (KeyFlow.KeyProblem problem : tracer.flow.problems) {
                String message = "The " + label + " " + problem.text() + ".";
                if (!seen.add(List.of(problem.fault(), problem.column()))) {
                    continue;
                }
                if (problem.fault() == KeyFlow.KeyFault.LITERAL) {
                    // A partial index that covers other rows than before gives no wrong result, unless it is unique.
                    boolean blocks =
                            (guards || (migration.hasRows() && isRebuilt(label) && !label.startsWith("index ")))
                                    && !acceptsLiterals(problem.column());
                    findings.add(Code.KEY_LITERAL
                            .of(
                                    label,
                                    message,
                                    blocks
                                            ? "Drop it first and write it anew afterwards, or choose accept-key-literals."
                                            : "Write it anew afterwards.")
                            .blockingIf(blocks));
                } else if (problem.fault() != KeyFlow.KeyFault.ORDER) {
                    findings.add(Code.NARROW_TYPE
                            .of(label, message, "Write it anew for the new keys.")
                            .blockingIf(migration.hasRows() && isRebuilt(label)));
                } else if (label.startsWith("check ")) {
                    findings.add(
                            Code.KEY_ORDER,
                            label,
                            message + " New keys are in order of time; if that breaks the check, the run stops.",
                            "");
                }
            }
        }
    }

    /** An online run recreates only indexes and checks. */
    private boolean isRebuilt(String label) {
        return migration.way() != Way.ONLINE || label.startsWith("index ") || label.startsWith("check ");
    }

    private boolean acceptsLiterals(String column) {
        return migration.columns().stream()
                .filter(change -> change.tableColumn().toString().equals(column))
                .flatMap(change -> change.links().stream())
                .anyMatch(link -> link.key().request().has(Option.ACCEPT_KEY_LITERALS));
    }

    /** A real table's row, by the numbers that its columns have today. */
    private TracedValue row(long oid) {
        List<TracedValue> fields = new ArrayList<>();
        schema.relation(oid).ifPresent(table -> {
            TracedValue row = TracedValue.UNKNOWN.with(after.columns(table));
            for (Column column : schema.columns(table)) {
                while (fields.size() < column.number() - 1) {
                    fields.add(TracedValue.UNKNOWN);
                }
                fields.add(row.field(column.name()));
            }
        });
        return TracedValue.UNKNOWN.with(fields);
    }
}
