package io.firnid.migrations;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.report.Finding;
import java.util.List;

/** A migration was refused before it wrote anything. */
public final class MigrationRefusedException extends MigrationException {
    private final List<String> problems;
    private final transient List<Finding> findings;

    /** A refusal whose message lists these findings. */
    public MigrationRefusedException(List<? extends Finding> findings) {
        super(findings.stream()
                .map(finding -> "\n- " + text(finding) + " ["
                        + (finding.severity() == Finding.Severity.BLOCKER
                                ? "can be accepted as " + finding.code() + ":" + finding.subject()
                                : finding.code())
                        + "]")
                .collect(joining("", "Refused, and nothing was changed:", "")));
        this.problems = findings.stream()
                .map(MigrationRefusedException::text)
                .distinct()
                .toList();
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

    private static String text(Finding finding) {
        return (finding.message() + " " + finding.remedy()).stripTrailing();
    }
}
