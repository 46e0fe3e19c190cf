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
        header = "Pause a preparation or an online migration, continue it, or change its rate.",
        description = {
            "It works from any machine, and changes every run under way unless you name a table. A paused run holds no lock on the tables.",
            "%nExample:",
            "  firnid pace --pause --url postgres://owner@localhost/shop"
        },
        footer = {
            "%nMore examples:",
            "  firnid pace --table orders --continue --rows-per-second 5000",
            "  firnid pace --table orders --rows-per-second none"
        })
final class PaceCommand extends Subcommand {
    record PaceReport(List<String> changed) {}

    @Option(names = "--table", paramLabel = "TABLE", description = SharedHelp.TABLES)
    List<String> names = new ArrayList<>();

    @Option(names = "--pause", description = "Pause after the current batch or step.")
    boolean pause;

    @Option(names = "--continue", description = "Go on after a pause.")
    boolean resume;

    @Option(names = "--rows-per-second", paramLabel = "NUMBER", description = SharedHelp.ROWS_PER_SECOND)
    @Nullable
    String rate;

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        if (pause == resume && (pause || rate == null)) {
            throw new ConfigurationException(
                    "Say what to change: either --pause or --continue, --rows-per-second, or both.");
        }
        Optional<Long> limit = Optional.ofNullable(rate).map(PaceOptions::rate);
        try (Connection connection = database.connect(terminal())) {
            List<String> runs = PaceControl.change(
                    connection, names, pause || resume ? Optional.of(pause) : Optional.empty(), limit);
            String change = (pause ? "Paused. " : resume ? "No longer paused. " : "")
                    + limit.map(rows -> rows == Long.MAX_VALUE
                                    ? "No rate limit. "
                                    : "At most " + Formats.count(rows) + " rows a second. ")
                            .orElse("");
            firnid.print(
                    new PaceReport(runs),
                    () -> terminal()
                            .say(
                                    Formats.shortList(runs) + ": " + change
                                            + "A runner heeds that after its current batch or step; `firnid status` shows whether there is one."));
        }
        return Firnid.OK;
    }
}
