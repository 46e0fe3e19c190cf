package io.firnid.cli;

import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.util.List;

/** A plan as an operator reads it, before or after its run. */
record PlanReport(
        boolean dryRun,
        boolean changed,
        List<Table> tables,
        List<Reference> references,
        List<String> locks,
        long extraDiskBytes,
        List<String> steps,
        List<String> notes,
        List<String> warnings) {
    record Table(String table, long rows, long bytes, List<String> changes) {}

    record Reference(String table, String column, String parent, boolean declared) {}

    static PlanReport of(Plan plan, boolean dryRun, List<String> notes) {
        return new PlanReport(
                dryRun,
                !dryRun && !plan.nothingToDo(),
                plan.tables().stream()
                        .map(table -> new Table(table.table(), table.rows(), table.bytes(), table.changes()))
                        .toList(),
                plan.references().stream()
                        .map(link -> new Reference(link.table(), link.column(), link.parent(), link.declared()))
                        .toList(),
                plan.locks(),
                plan.extraDiskBytes(),
                plan.steps().stream().map(Step::description).toList(),
                notes,
                plan.warnings());
    }

    void print(Terminal terminal) {
        if (steps.isEmpty()) {
            terminal.say("Nothing to do: the database is already as asked.");
        } else {
            terminal.say(dryRun ? "Dry run: nothing was changed." : "Done and committed.");
            terminal.list(
                    "Tables",
                    tables.stream()
                            .map(table -> table.table() + ", " + Figures.count(table.rows())
                                    + (table.rows() == 1 ? " row, " : " rows, ") + Figures.bytes(table.bytes()) + "\n"
                                    + String.join("\n", table.changes()))
                            .toList());
            terminal.list(
                    "References",
                    references.stream()
                            .map(reference -> reference.table() + "." + reference.column() + " -> " + reference.parent()
                                    + (reference.declared() ? " (declared)" : ""))
                            .toList());
            if (dryRun) {
                terminal.list("Locks, against readers and writers until the commit", locks);
                terminal.say("\nExtra disk: about " + Figures.bytes(extraDiskBytes) + ", besides the write-ahead log.");
            }
        }
        terminal.list("Notes", notes);
        terminal.list("Warnings", warnings);
    }
}
