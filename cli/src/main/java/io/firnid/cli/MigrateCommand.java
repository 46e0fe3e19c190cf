package io.firnid.cli;

import io.firnid.internal.Typed;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description =
                "Move tables onto time-ordered keys, with every reference to them: in one transaction, or --online.",
        footer = {
            "%nExamples:",
            "  firnid migrate --url postgres://owner@localhost/shop --table orders --created-at created_at --dry-run",
            "  firnid migrate --table orders --created-at placed --zone UTC --referenced-by audit.order_id",
            "  firnid migrate --table invoice --created-at issued_at \\",
            "                 --table invoice_line --created-at-of-parent invoice_id --print-sql > V2__keys.sql",
            "  firnid migrate --online --table orders --created-at created_at --rows-per-second 20000",
            "  firnid migrate --online --table orders --through switch"
        })
final class MigrateCommand extends Subcommand {
    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Mixin
    final TableOptions tableOptions = new TableOptions();

    @Mixin
    final RunOptions run = new RunOptions();

    @Mixin
    final OnlineOptions online = new OnlineOptions();

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Option(
            names = "--datacenter",
            order = 33,
            paramLabel = "NUMBER",
            description = "The datacenter of backfilled keys and of the column default; 0 by default.")
    String datacenter = "0";

    @Override
    public Integer call() throws SQLException {
        List<Rekey> tables = tableOptions.tables();
        online.check(run);
        try (Connection connection = database.connect(terminal())) {
            Migrator migrator = run.migrator(connection)
                    .layout(layout.in(connection))
                    .namespace(layout.namespace())
                    .datacenter(Typed.number("--datacenter", datacenter));
            if (online.chosen) {
                return online.perform(firnid, run, migrator, tables);
            }
            return run.perform(firnid, () -> migrator.plan(tables), progress -> migrator.migrate(tables, progress));
        }
    }
}
