package io.firnid.migrations.internal.report;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.util.List;

public record SqlPlan(
        List<TableChange> tables,
        List<ReferenceChange> references,
        List<String> locks,
        long extraDiskBytes,
        List<String> warnings,
        List<Step> steps)
        implements Plan {
    public SqlPlan {
        tables = List.copyOf(tables);
        references = List.copyOf(references);
        locks = List.copyOf(locks);
        warnings = List.copyOf(warnings);
        steps = List.copyOf(steps);
    }

    @Override
    public boolean nothingToDo() {
        return steps.isEmpty();
    }

    @Override
    public String sql() {
        if (nothingToDo()) {
            return comment("Firnid has nothing to do: the database is already as asked.");
        }
        StringBuilder script = new StringBuilder(comment("""
                Written by Firnid. It runs as one transaction: if a statement fails, nothing changes.
                It restates the views and constraints that it must rebuild, so write it anew after a schema change.
                """));
        tables.forEach(table -> script.append(comment(table.table() + ": " + String.join("; ", table.changes()))));
        warnings.forEach(warning -> script.append(comment("Warning: " + warning)));
        script.append("\nBEGIN;\n");
        int number = 0;
        for (Step step : steps) {
            script.append('\n').append(comment(++number + ". " + step.description()));
            step.statements().forEach(statement -> script.append(statement).append(";\n"));
        }
        return script.append("\nCOMMIT;\n").toString();
    }

    /** A name may hold a line break, and what follows it must stay a comment. */
    private static String comment(String text) {
        return text.lines().map(line -> "-- " + line + "\n").collect(joining());
    }
}
