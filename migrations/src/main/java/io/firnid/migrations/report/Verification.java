package io.firnid.migrations.report;

import java.util.List;

/**
 * What a look at migrated tables found. Immutable.
 *
 * @param tables the tables that were examined
 * @param problems what is wrong
 * @param notes what was seen and is not wrong: row counts, spill, times edited since
 */
public record Verification(List<String> tables, List<String> problems, List<String> notes) {
    public Verification {
        tables = List.copyOf(tables);
        problems = List.copyOf(problems);
        notes = List.copyOf(notes);
    }

    /** Whether nothing is wrong. */
    public boolean passed() {
        return problems.isEmpty();
    }
}
