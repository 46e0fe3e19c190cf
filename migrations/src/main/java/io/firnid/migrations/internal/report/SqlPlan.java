package io.firnid.migrations.internal.report;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A plan. Its script is spelt only when it is asked for, since it can be far larger than the rest. */
public record SqlPlan(
        List<TableChange> tables,
        List<ReferenceChange> references,
        List<String> locks,
        long extraDiskBytes,
        long walBytes,
        Optional<Duration> estimatedTime,
        List<Finding> findings,
        List<Step> steps,
        boolean cutover,
        Supplier<String> script)
        implements Plan {
    public SqlPlan {
        tables = List.copyOf(tables);
        references = List.copyOf(references);
        locks = List.copyOf(locks);
        findings = List.copyOf(findings);
        steps = List.copyOf(steps);
    }

    /** Several runs as one plan, in their order. */
    public static Plan of(List<Plan> runs) {
        return runs.size() == 1
                ? runs.get(0)
                : new SqlPlan(
                        all(runs, Plan::tables),
                        all(runs, Plan::references),
                        all(runs, Plan::locks),
                        runs.stream().mapToLong(Plan::extraDiskBytes).sum(),
                        runs.stream().mapToLong(Plan::walBytes).sum(),
                        runs.stream()
                                .map(Plan::estimatedTime)
                                .reduce(
                                        Optional.of(Duration.ZERO),
                                        (sum, more) -> sum.flatMap(time -> more.map(time::plus))),
                        all(runs, Plan::findings).stream().distinct().toList(),
                        all(runs, Plan::steps),
                        runs.stream().anyMatch(Plan::cutover),
                        () -> runs.stream()
                                .filter(run -> !run.nothingToDo())
                                .map(run -> ((SqlPlan) run).script().get())
                                .collect(joining("\n")));
    }

    private static <T> List<T> all(List<Plan> runs, Function<Plan, List<T>> part) {
        return runs.stream().flatMap(run -> part.apply(run).stream()).toList();
    }

    @Override
    public List<String> warnings() {
        return findings.stream()
                .filter(finding -> finding.severity() == Finding.Severity.WARNING)
                .map(finding -> (finding.message() + " " + finding.remedy()).stripTrailing())
                .toList();
    }

    @Override
    public boolean nothingToDo() {
        return steps.isEmpty();
    }

    @Override
    public String sql() {
        if (nothingToDo()) {
            return SqlText.comment("Firnid has nothing to do: the database is already as asked.");
        }
        return Stream.concat(
                                tables.stream().map(table -> table.table() + ": " + String.join("; ", table.changes())),
                                warnings().stream().map(warning -> "Warning: " + warning))
                        .map(SqlText::comment)
                        .collect(joining())
                + script.get();
    }
}
