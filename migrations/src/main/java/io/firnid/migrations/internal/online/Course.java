package io.firnid.migrations.internal.online;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.ChangedReference;
import io.firnid.migrations.internal.report.ChangedTable;
import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The phases between where a migration stands and where a run is to end, planned from the catalog as it is. It reads
 * the database and runs nothing.
 *
 * @param change null if there is nothing to migrate
 * @param checks the data checks that must pass before the first phase
 */
record Course(@Nullable Changeover change, Map<Phase, List<Action>> phases, Findings findings, List<String> checks) {
    /** A map's row and index entry, and what a row gains in its table and indexes. */
    private static final int BYTES_PER_NEW_COLUMN = 110;

    static Course of(Catalog catalog, KeySpace space, List<TableRequest> requests, Phase through) throws SQLException {
        Findings findings = new Findings();
        Intake intake = new Intake(catalog, findings, space, requests);
        List<Changeover> underWay = intake.underWay();
        if (!underWay.isEmpty()) {
            intake.resume(underWay.get(0));
        }
        Changeover change = underWay.isEmpty() ? intake.begin().orElse(null) : underWay.get(0);
        Map<Phase, List<Action>> phases = new LinkedHashMap<>();
        if (change != null && !change.reached(through)) {
            Blockers blockers = new Blockers(catalog, change);
            blockers.ofSwitch().forEach(through.compareTo(Phase.SWITCH) >= 0 ? findings::problem : findings::warning);
            blockers.ofContract().forEach(through == Phase.CONTRACT ? findings::problem : findings::warning);
            blockers.usersOfOldKeys().forEach(findings::warning);
            for (Phase phase : Phase.values()) {
                if (findings.problems().isEmpty() && !change.reached(phase) && phase.compareTo(through) <= 0) {
                    List<Action> actions = new ArrayList<>();
                    if (phase == Phase.EXPAND && underWay.isEmpty()) {
                        actions.add(new Expansion(catalog, change).begin());
                    }
                    actions.addAll(
                            phase == Phase.EXPAND
                                    ? new Expansion(catalog, change).plan(intake.numberings)
                                    : later(catalog, change, phase));
                    phases.put(phase, actions);
                }
            }
        }
        return new Course(change, phases, findings, intake.checks);
    }

    /** A phase after expand, which needs nothing of the request. */
    static List<Action> later(Catalog catalog, Changeover change, Phase phase) throws SQLException {
        return switch (phase) {
            case EXPAND -> throw new IllegalArgumentException("Expand needs the request.");
            case FILL -> fill(catalog, change);
            case INDEX -> index(catalog, change);
            case CONSTRAIN -> new Constraining(catalog, change).plan();
            case SWITCH -> new Switching(catalog, change).plan();
            case CONTRACT -> new Contraction(catalog, change).plan();
        };
    }

    private static List<Action> fill(Catalog catalog, Changeover change) throws SQLException {
        List<Action> actions = new ArrayList<>();
        for (Table table : change.tables()) {
            // For triggers that were made since expand.
            List<String> triggers =
                    change.reached(Phase.EXPAND) ? QuietTriggers.silence(catalog.database(), table) : List.of();
            if (!triggers.isEmpty()) {
                actions.add(Action.brief("Quieten the triggers of " + table, List.of(table), triggers));
            }
            Filling filling = new Filling(change, table);
            actions.add(new Action.Fill(SqlStep.of("Fill " + table, filling.whole()), filling, true));
        }
        return actions;
    }

    private static List<Action> index(Catalog catalog, Changeover change) throws SQLException {
        List<Action> actions = new ArrayList<>();
        for (Table table : change.tables()) {
            actions.addAll(new Twins(catalog.database(), change, table).build(change.references(table)));
            actions.add(Action.patient("Gather statistics of " + table, "ANALYZE " + table.sql()));
        }
        return actions;
    }

    /** Refuses with every problem of the catalog and of the data. */
    void requireSound(Catalog catalog) throws SQLException {
        List<String> problems = new ArrayList<>(findings.problems());
        for (String check : checks) {
            try {
                problems.addAll(catalog.asUser(() -> catalog.database().texts(check)));
            } catch (SQLException e) {
                problems.add("The data could not be checked: " + Database.reason(e) + ".");
            }
        }
        Refusals.requireNone(problems);
    }

    /** Whether a snapshot that is held throughout would hang the run, or make it double the tables. */
    boolean needsOldSnapshotsGone() {
        return phases.values().stream()
                .flatMap(List::stream)
                .anyMatch(action ->
                        action instanceof Action.Concurrent || (action instanceof Action.Fill fill && fill.whole()));
    }

    Plan plan(Catalog catalog) throws SQLException {
        if (change == null || phases.isEmpty()) {
            return new SqlPlan(List.of(), List.of(), List.of(), 0, findings.warnings(), List.of());
        }
        List<Plan.TableChange> tables = new ArrayList<>();
        long extra = 0;
        for (Table table : change.tables()) {
            List<String> changes = new ArrayList<>();
            change.pairs(table)
                    .forEach(pair -> changes.add(pair.name() + " takes over from "
                            + pair.old().column().name()));
            change.publicId(table).ifPresent(name -> changes.add(name + " is added as the public ID"));
            long rows = catalog.rows(table);
            tables.add(new ChangedTable(table.label(), rows, catalog.bytes(table), changes));
            extra += change.reached(Phase.INDEX) ? 0 : rows * changes.size() * BYTES_PER_NEW_COLUMN;
        }
        List<Plan.ReferenceChange> references = change.links().stream()
                .<Plan.ReferenceChange>map(link -> new ChangedReference(
                        link.pair().table().label(),
                        link.pair().old().column().name(),
                        link.key().table().label(),
                        link.declared()))
                .toList();
        List<Step> steps = new ArrayList<>();
        phases.forEach((phase, actions) -> actions.forEach(action -> steps.add(in(phase, action.step()))));
        return new SqlPlan(tables, references, List.of(), extra, findings.warnings(), steps);
    }

    static Step in(Phase phase, Step step) {
        return new SqlStep(phase + ": " + step.description(), step.statements());
    }
}
