package io.firnid.cli;

import io.firnid.internal.Typed;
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
        description =
                "Undo a preparation before its cutover, or an online migration before contract. For an online one, stop the new release first.",
        footer = {
            "%nExamples:",
            "  firnid rollback --url postgres://owner@localhost/shop --table orders",
            "  firnid rollback --table orders --drop-public-ids"
        })
final class RollbackCommand extends Subcommand {
    record Report(List<String> rolledBack) {}

    @Option(
            names = "--table",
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
    final SpecOption spec = new SpecOption();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        List<Rekey> tables = spec.tables(!names.isEmpty())
                .orElseGet(() -> names.stream().map(Rekey::table).toList());
        if (tables.isEmpty()) {
            throw spec.missing();
        }
        List<String> undone;
        try (Connection connection = database.connect(terminal());
                ProgressLines progress = new ProgressLines(terminal(), true)) {
            Migrator migrator = Migrator.on(connection).dropPublicIds(dropPublicIds);
            if (lockTimeout != null) {
                migrator = migrator.lockTimeout(Typed.duration("--lock-timeout", lockTimeout));
            }
            if (patience != null) {
                migrator = migrator.patience(Typed.duration("--patience", patience));
            }
            undone = migrator.rollback(tables, progress);
        }
        String outcome = undone.isEmpty()
                ? "Nothing to do: no online migration or preparation of "
                        + String.join(
                                ", ", tables.stream().map(Rekey::tableName).toList()) + " is under way."
                : "Rolled back the migration of " + String.join(", ", undone) + ".";
        firnid.print(new Report(undone), () -> terminal().say(outcome));
        return Firnid.OK;
    }
}
