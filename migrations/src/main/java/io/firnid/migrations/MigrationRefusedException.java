package io.firnid.migrations;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.report.Finding;
import java.util.List;

/** A migration was refused before it wrote anything. */
public final class MigrationRefusedException extends MigrationException {
    private final List<String> problems;
    private final transient List<Finding> findings;

    MigrationRefusedException(List<RuleFinding> findings) {
        super(findings.stream()
                .map(finding -> "\n- " + finding.text() + " ["
                        + (finding.severity() == Finding.Severity.BLOCKER
                                ? "can be accepted as " + finding.id()
                                : finding.code())
                        + "]")
                .collect(joining("", "Refused, and nothing was changed:", "")));
        this.problems = findings.stream().map(RuleFinding::text).distinct().toList();
        this.findings = List.copyOf(findings);
    }

    /** Every problem found, each with its remedy. */
    public List<String> problems() {
        return problems;
    }

    /** The same, as values. They do not survive serialisation. */
    public List<Finding> findings() {
        return requireNonNullElse(findings, List.of());
    }
}
