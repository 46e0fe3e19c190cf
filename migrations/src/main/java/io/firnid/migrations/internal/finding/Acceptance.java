package io.firnid.migrations.internal.finding;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.report.Finding;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The blockers that the user has chosen to go ahead despite: {@code all}, a code, or a code and a subject. */
public record Acceptance(Set<String> choices) {
    public static final Acceptance NONE = new Acceptance(Set.of());

    public Acceptance {
        choices = Set.copyOf(choices);
    }

    /** Adds what the user typed. A code that is unknown, or that cannot be accepted, is refused. */
    public Acceptance plusTyped(List<String> typed) {
        // Spec files and stored runs may hold these two codes, under which nothing is found.
        return plus(typed.stream()
                .filter(code -> !code.matches("(?s)(?:deferrable-unique|replica-identity)(?::.*)?"))
                .map(Acceptance::parse)
                .toList());
    }

    public Acceptance plus(Collection<String> more) {
        return new Acceptance(new HashSet<>(concat(choices, more)));
    }

    public boolean covers(Code code, String subject) {
        return covers(code.of(subject, "", ""));
    }

    public boolean covers(RuleFinding finding) {
        return finding.kind().severity() == Finding.Severity.BLOCKER
                && Stream.of("all", finding.code(), finding.id()).anyMatch(choices::contains);
    }

    /** The findings, with those that are accepted as warnings. */
    public List<RuleFinding> apply(List<RuleFinding> findings) {
        return findings.stream()
                .map(finding -> covers(finding) ? finding.overridden() : finding)
                .distinct()
                .toList();
    }

    private static String parse(String typed) {
        String[] parts = UserText.strip(typed).split(":", 2);
        if (parts.length == 1 && parts[0].equalsIgnoreCase("all")) {
            return "all";
        }
        String name = parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-');
        Optional<Code> code = Code.named(name);
        if (code.isEmpty() || code.get().severity() == Finding.Severity.ERROR) {
            List<Code> blockers = Stream.of(Code.values())
                    .filter(known -> known.severity() == Finding.Severity.BLOCKER)
                    .toList();
            throw new ConfigurationException(UserText.quote(parts[0])
                    + (code.isEmpty()
                            ? " is no code of a finding."
                            : " cannot be accepted, since the run would fail or lose data. Follow its remedy.")
                    + " These can be accepted: " + join(blockers, Code::toString) + "; or all of them, with all.");
        }
        return parts.length == 1 ? name : name + ":" + parts[1].strip();
    }
}
