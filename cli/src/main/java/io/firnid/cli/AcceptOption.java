package io.firnid.cli;

import io.firnid.migrations.Migrator;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that lets a command go ahead despite a finding. */
final class AcceptOption {
    @Option(
            names = "--accept",
            paramLabel = "CODE[:SUBJECT]",
            order = 25,
            description =
                    "Go ahead despite the findings with this code, or only the one with this subject; all for every finding that can be accepted. Repeatable.")
    List<String> choices = new ArrayList<>();

    Migrator applyTo(Migrator migrator) {
        return migrator.accept(choices.toArray(String[]::new));
    }
}
