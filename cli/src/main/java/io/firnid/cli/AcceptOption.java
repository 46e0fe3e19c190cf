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
            description = "Go ahead despite a finding. The code all accepts every blocker. Repeatable.")
    List<String> choices = new ArrayList<>();

    RunOptions applyTo(RunOptions options) {
        return options.accepting(choices);
    }
}
