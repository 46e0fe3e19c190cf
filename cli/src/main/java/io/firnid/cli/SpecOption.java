package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.SpecFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The option that takes a command's tables from a spec file. */
final class SpecOption {
    @Option(names = "--spec", paramLabel = "FILE", description = "Read the tables and their options from this file.")
    @Nullable
    Path file;

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    /** The file's tables, if one was given. Tables that were typed beside it are refused. */
    Optional<List<TableRequest>> tables(boolean alsoTyped) {
        if (file != null && alsoTyped) {
            throw new ConfigurationException(
                    "--spec names the tables and gives their options, so those cannot be typed too. Edit " + file
                            + " instead.");
        }
        return Optional.ofNullable(file).map(SpecFiles::fromFile);
    }

    /** What to throw when a command needs tables and has none. */
    ParameterException missing() {
        return new ParameterException(command.commandLine(), "Name the tables, with --table or with --spec.");
    }
}
