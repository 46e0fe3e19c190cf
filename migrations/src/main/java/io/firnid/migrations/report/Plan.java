package io.firnid.migrations.report;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * What a migration or a revert would do. Immutable.
 *
 * @param tables the tables that are rewritten, named ones first
 * @param references the columns that follow a key
 * @param locks the tables and views that nobody else can read or write during the run
 * @param extraDiskBytes an estimate of the disk needed until the commit, write-ahead log aside
 * @param warnings what the operator should look at; none of it stops the run
 * @param steps the SQL, in order; none if the work is already done
 */
public record Plan(
        List<TableChange> tables,
        List<ReferenceChange> references,
        List<String> locks,
        long extraDiskBytes,
        List<String> warnings,
        List<Step> steps) {

    /**
     * A table that is rewritten.
     *
     * @param rows counted, or estimated for a very large table
     * @param bytes its size with indexes and partitions
     * @param changes what happens to its columns, in words
     */
    public record TableChange(String table, long rows, long bytes, List<String> changes) {
        public TableChange {
            changes = List.copyOf(changes);
        }
    }

    /**
     * A column that holds the keys of a parent table.
     *
     * @param declared whether the user declared it, for want of a foreign key
     */
    public record ReferenceChange(String table, String column, String parent, boolean declared) {}

    public Plan {
        tables = List.copyOf(tables);
        references = List.copyOf(references);
        locks = List.copyOf(locks);
        warnings = List.copyOf(warnings);
        steps = List.copyOf(steps);
    }

    /** Whether the database is already as asked. */
    public boolean nothingToDo() {
        return steps.isEmpty();
    }

    /** The plan as a script of one transaction, which checks the data and verifies its result when it runs. */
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
