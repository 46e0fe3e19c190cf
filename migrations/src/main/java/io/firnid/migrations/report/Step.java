package io.firnid.migrations.report;

import java.util.List;

/**
 * One step of a plan.
 *
 * @param description what it does, in a few words
 * @param statements its SQL, without closing semicolons
 */
public record Step(String description, List<String> statements) {
    public Step {
        statements = List.copyOf(statements);
    }

    /** A step of the given statements. */
    public static Step of(String description, String... statements) {
        return new Step(description, List.of(statements));
    }
}
