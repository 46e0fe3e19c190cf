package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.run.PaceControl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pace",
        description =
                "Pause a preparation or an online migration, let it go on, or change its rate, from any terminal.",
        footer = {
            "%nExamples:",
            "  firnid pace --url postgres://owner@localhost/shop --pause",
            "  firnid pace --table orders --continue --rows-per-second 5000",
            "  firnid pace --table orders --rows-per-second none"
        })
final class PaceCommand extends Subcommand {
    record Report(List<String> changed) {}

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "A table of the run. Repeatable; every run under way by default.")
    List<String> names = new ArrayList<>();

    @Option(names = "--pause", description = "Stop after the current batch or step, holding no lock on the tables.")
    boolean pause;

    @Option(names = "--continue", description = "Go on after a pause.")
    boolean goOn;

    @Option(
            names = "--rows-per-second",
            paramLabel = "NUMBER",
            description = "The most rows to copy in a second, or none.")
    @Nullable
    String rate;

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        if (pause == goOn && (pause || rate == null)) {
            throw new ConfigurationException(
                    "Say what to change: either --pause or --continue, --rows-per-second, or both.");
        }
        Optional<Long> limit = Optional.ofNullable(rate).map(PaceOptions::rate);
        try (Connection connection = database.connect(terminal())) {
            List<String> runs =
                    PaceControl.change(connection, names, pause || goOn ? Optional.of(pause) : Optional.empty(), limit);
            String change = (pause ? "Paused. " : goOn ? "No longer paused. " : "")
                    + limit.map(rows -> rows == Long.MAX_VALUE
                                    ? "No rate limit. "
                                    : "At most " + Figures.count(rows) + " rows a second. ")
                            .orElse("");
            firnid.print(
                    new Report(runs),
                    () -> terminal()
                            .say(
                                    Figures.some(runs) + ": " + change
                                            + "A runner heeds that after its current batch or step; `firnid status` shows whether there is one."));
        }
        return Firnid.OK;
    }
}
