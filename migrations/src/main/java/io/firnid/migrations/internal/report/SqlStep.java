package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Step;
import java.util.List;

public record SqlStep(String description, List<String> statements) implements Step {
    public SqlStep {
        statements = List.copyOf(statements);
    }
}
