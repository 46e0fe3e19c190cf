package io.firnid.cli;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rollback",
        description = "Undo an online migration, at any point before contract. Stop the new release first.",
        footer = {
            "%nExamples:",
            "  firnid rollback --url postgres://owner@localhost/shop --table orders",
            "  firnid rollback --table orders --drop-public-ids"
        })
final class RollbackCommand extends Subcommand {
    record Report(List<String> rolledBack) {}

    @Option(
            names = "--table",
            required = true,
            paramLabel = "TABLE",
            order = 1,
            description = "A table of the migration, which is undone as a whole. Repeatable.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--drop-public-ids",
            order = 2,
            description =
                    "Also drop the public IDs, which otherwise stay once constrain is done. URLs that hold them stop working.")
    boolean dropPublicIds;

    @Option(
            names = "--lock-timeout",
            paramLabel = "DURATION",
            order = 3,
            description = "How long one attempt may wait for its locks; 100ms by default.")
    @Nullable
    String lockTimeout;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            order = 4,
            description = "How long to keep trying, or to wait for a runner; 10m by default.")
    @Nullable
    String patience;

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        try (Connection connection = database.connect(terminal());
                OnlineTicks ticks = new OnlineTicks(terminal())) {
            Migrator migrator = Migrator.on(connection).dropPublicIds(dropPublicIds);
            List<String> undone = OnlineOptions.waiting(migrator, lockTimeout, patience)
                    .rollback(names.stream().map(Rekey::table).toList(), ticks);
            firnid.print(
                    new Report(undone),
                    () -> terminal()
                            .say(
                                    undone.isEmpty()
                                            ? "Nothing to do: no online migration of " + String.join(", ", names)
                                                    + " is under way."
                                            : "Rolled back the migration of " + String.join(", ", undone) + "."));
            return Firnid.OK;
        }
    }
}
