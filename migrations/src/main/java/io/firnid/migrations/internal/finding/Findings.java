package io.firnid.migrations.internal.finding;

import io.firnid.migrations.report.Finding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects what planning finds, so that the user hears all of it at once. It drops what does not concern its way. */
public final class Findings {
    private final Way way;
    private final Set<RuleFinding> found = new LinkedHashSet<>();

    public Findings(Way way) {
        this.way = way;
    }

    public void add(RuleFinding finding) {
        if (finding.kind().concerns(way)) {
            found.add(finding);
        }
    }

    public void add(Code code, Object subject, String message, String remedy) {
        add(code.of(subject, message, remedy));
    }

    /** Records a finding where the caller then has no result to give. */
    public <T> Optional<T> refuse(Code code, Object subject, String message, String remedy) {
        add(code, subject, message, remedy);
        return Optional.empty();
    }

    /** Whether anything was found after which no plan can be made. */
    public boolean hasErrors() {
        return found.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
    }

    public List<RuleFinding> all() {
        return List.copyOf(found);
    }
}
