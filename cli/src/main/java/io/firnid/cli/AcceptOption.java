package io.firnid.cli;

import io.firnid.migrations.internal.spec.RunOptions;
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

    RunOptions applyTo(RunOptions options) {
        return options.accepting(choices);
    }
}
