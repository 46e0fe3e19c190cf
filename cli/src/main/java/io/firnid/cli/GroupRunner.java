package io.firnid.cli;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Shows or runs the plan of each group in each schema, one after another, with progress on standard error and one report. */
record GroupRunner(Firnid firnid, DatabaseOptions database, TenantOption tenants, PlanOptions options) {
    /** A run of one group. */
    interface GroupRun {
        Plan execute(MigrationEngine engine, List<TableRequest> tables, Progress progress);
    }

    /**
     * What a command does.
     *
     * @param groups gives those of one schema
     * @param advice what to do next, once a run has changed something
     */
    record GroupWork(
            RunKind way,
            Function<MigrationEngine, List<List<TableRequest>>> groups,
            BiFunction<MigrationEngine, List<TableRequest>, Plan> plan,
            GroupRun run,
            List<String> advice) {}

    /** Returns the exit status. */
    @SuppressWarnings("try") // the watch only runs
    int run(MigrationEngine engine, GroupWork work) throws SQLException {
        if (options.printSql) {
            PlanOptions.printScript(
                    firnid,
                    work.groups().apply(engine).stream()
                            .map(group -> work.plan().apply(engine, group).sql())
                            .collect(joining()));
            return Firnid.OK;
        }
        Connection connection = engine.connection();
        List<PlanReport> reports = new ArrayList<>();
        ProgressLines progress = new ProgressLines(firnid.terminal, work.way().commitsAsItGoes);
        GroupOutcomes outcomes = new GroupOutcomes(firnid, connection, progress::say);
        try (progress;
                BackendWatch unused = new BackendWatch(connection, () -> database.connect(firnid.terminal), progress)) {
            tenants.forEach(
                    engine,
                    progress,
                    (schema, tenant) -> reports.addAll(inSchema(schema, tenant, work, outcomes, progress)));
        }
        List<String> notes = new ArrayList<>(progress.notes());
        if (reports.stream().anyMatch(PlanReport::changed)) {
            notes.addAll(work.advice());
        }
        if (!options.dryRun && reports.stream().anyMatch(report -> report.way() == RunKind.CUTOVER)) {
            notes.add(
                    "Behind PgBouncer with max_prepared_statements, run RECONNECT on its console now. Until then, statements whose results have changed their type fail.");
        }
        PlanReport report = PlanReport.of(reports, work.way(), options.dryRun, notes, outcomes.all());
        firnid.print(report, () -> report.print(firnid.terminal, options.verbose, options.fullestFirst));
        return outcomes.finish();
    }

    private List<PlanReport> inSchema(
            String schema, MigrationEngine engine, GroupWork work, GroupOutcomes outcomes, ProgressLines progress)
            throws SQLException {
        Optional<List<List<TableRequest>>> found =
                outcomes.attempt(schema, List.of(), () -> work.groups().apply(engine));
        found.filter(none -> none.isEmpty() && !schema.isEmpty())
                .ifPresent(none -> outcomes.add(schema, List.of(), "nothing to do"));
        List<List<TableRequest>> groups = found.orElse(List.of());
        List<PlanReport> reports = new ArrayList<>();
        for (List<TableRequest> group : groups) {
            List<String> names = group.stream()
                    .map(table -> shortName(schema, table.table()))
                    .toList();
            boolean several = groups.size() > 1;
            if (several && schema.isEmpty() && !options.dryRun) {
                progress.say("Group " + (groups.indexOf(group) + 1) + " of " + groups.size() + ": "
                        + new GroupOutcomes.GroupOutcome(null, names, "", null).name());
            }
            outcomes.attempt(
                            schema,
                            several ? names : List.of(),
                            () -> options.dryRun
                                    ? work.plan().apply(engine, group)
                                    : work.run().execute(engine, group, progress))
                    .ifPresent(plan -> {
                        reports.add(PlanReport.of(schema, plan, work.way(), options.dryRun));
                        outcomes.add(
                                schema,
                                names,
                                plan.nothingToDo() ? "nothing to do" : options.dryRun ? "planned" : "done");
                    });
        }
        return reports;
    }

    /** Firnid names the tables that it finds itself in full, and in quotes. */
    private static String shortName(String schema, String table) {
        String name = table.replaceAll("\"([a-z_][a-z_0-9]*)\"", "$1");
        return !schema.isEmpty() && name.startsWith(schema + ".") ? name.substring(schema.length() + 1) : name;
    }
}
