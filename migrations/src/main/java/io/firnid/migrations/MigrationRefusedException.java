package io.firnid.migrations;

import java.util.List;

/** A migration was refused before it wrote anything. */
public final class MigrationRefusedException extends MigrationException {
    private final List<String> problems;

    MigrationRefusedException(List<String> problems) {
        super("Refused, and nothing was changed:\n- " + String.join("\n- ", problems));
        this.problems = List.copyOf(problems);
    }

    /** Every problem found, each with its remedy. */
    public List<String> problems() {
        return problems;
    }
}
