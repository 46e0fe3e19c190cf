package io.firnid.migrations.internal.finding;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Ends a run because of findings. The public API turns it into its own exception. */
public final class Refusal extends RuntimeException {
    private final List<Found> findings;

    public Refusal(List<Found> findings) {
        super(findings.stream().map(Found::text).collect(joining("\n")));
        this.findings = List.copyOf(findings);
    }

    public Refusal(Found finding) {
        this(List.of(finding));
    }

    /** Refuses with every finding that blocks, if there is any. */
    public static void ifBlocked(List<Found> findings) {
        List<Found> blocking =
                findings.stream().filter(Found::blocks).distinct().toList();
        if (!blocking.isEmpty()) {
            throw new Refusal(blocking);
        }
    }

    public List<Found> findings() {
        return findings;
    }
}
