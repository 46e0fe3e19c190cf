package io.firnid.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** What every subcommand has. Its {@code call} returns the exit status, and throws to fail with a message. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        descriptionHeading = "%n",
        parameterListHeading = "%nArguments:%n")
abstract class Subcommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show the help.")
    boolean help;

    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli sets it
    Firnid firnid;

    Terminal terminal() {
        return firnid.terminal;
    }
}
