package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Step;
import java.util.List;

public record SqlStep(String description, List<String> statements) implements Step {
    public SqlStep {
        statements = List.copyOf(statements);
    }

    public static Step of(String description, String... statements) {
        return new SqlStep(description, List.of(statements));
    }
}
