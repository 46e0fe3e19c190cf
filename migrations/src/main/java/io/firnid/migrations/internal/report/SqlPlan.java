package io.firnid.migrations.internal.report;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A plan. Its script is spelt only when it is asked for, since it can be far larger than the rest. */
public record SqlPlan(
        List<TableChange> tables,
        List<ReferenceChange> references,
        List<String> locks,
        long extraDiskBytes,
        long walBytes,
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
            return Text.comment("Firnid has nothing to do: the database is already as asked.");
        }
        return Stream.concat(
                                tables.stream().map(table -> table.table() + ": " + String.join("; ", table.changes())),
                                warnings().stream().map(warning -> "Warning: " + warning))
                        .map(Text::comment)
                        .collect(joining())
                + script.get();
    }
}
