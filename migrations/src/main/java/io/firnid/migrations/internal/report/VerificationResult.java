package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Verification;
import java.util.List;

public record VerificationResult(List<String> tables, List<String> problems, List<String> notes)
        implements Verification {
    public VerificationResult {
        tables = List.copyOf(tables);
        problems = List.copyOf(problems);
        notes = List.copyOf(notes);
    }

    @Override
    public boolean passed() {
        return problems.isEmpty();
    }
}
