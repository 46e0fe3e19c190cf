package io.firnid.migrations.internal.scope;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects what planning finds, so that the user hears all of it at once. */
public final class Findings {
    private final Set<String> problems = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Something that forbids the run. The sentence names the thing and the remedy. */
    public void problem(String sentence) {
        problems.add(sentence);
    }

    /** Records a problem where the caller then has no result to give. */
    public <T> Optional<T> refuse(String sentence) {
        problem(sentence);
        return Optional.empty();
    }

    public void warning(String sentence) {
        warnings.add(sentence);
    }

    public List<String> problems() {
        return List.copyOf(problems);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
