package io.firnid.migrations.internal.finding;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Ends a run because of findings. The public API turns it into its own exception. */
public final class BlockedException extends RuntimeException {
    private final List<RuleFinding> findings;

    public BlockedException(List<RuleFinding> findings) {
        super(findings.stream().map(RuleFinding::text).collect(joining("\n")));
        this.findings = List.copyOf(findings);
    }

    public BlockedException(RuleFinding finding) {
        this(List.of(finding));
    }

    /** Refuses with every finding that blocks, if there is any. */
    public static void ifBlocked(List<RuleFinding> findings) {
        List<RuleFinding> blocking =
                findings.stream().filter(RuleFinding::blocks).distinct().toList();
        if (!blocking.isEmpty()) {
            throw new BlockedException(blocking);
        }
    }

    public List<RuleFinding> findings() {
        return findings;
    }
}
