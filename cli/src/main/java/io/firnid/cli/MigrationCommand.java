package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code prepare} and {@code migrate} share, so that one list of arguments serves both. */
abstract class MigrationCommand extends Subcommand {
    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final TableOptions tableOptions = new TableOptions();

    @Mixin
    final RunOptions run = new RunOptions();

    @Mixin
    final PaceOptions pace = new PaceOptions();

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Option(
            names = "--datacenter",
            order = 33,
            paramLabel = "NUMBER",
            description = "The datacenter of backfilled keys and of the column default; 0 by default.")
    String datacenter = "0";

    @Option(
            names = "--print-subscriber-sql",
            order = 34,
            description = "Print the SQL that logical subscribers need before the run. Changes nothing.")
    boolean printSubscriberSql;

    @Option(names = "--subscribers-ready", order = 35, description = "Every logical subscriber has run that SQL.")
    boolean subscribersReady;

    /** Refuses options that do not go together, before any connection is made. */
    abstract void check();

    Migrator directed(Migrator migrator) {
        return migrator;
    }

    abstract void perform(Migrator migrator, List<Rekey> tables);

    @Override
    public final Integer call() throws SQLException {
        List<Rekey> tables = spec.tables(tableOptions.given()).orElseGet(tableOptions::tables);
        if (tables.isEmpty()) {
            throw spec.missing();
        }
        if (printSubscriberSql && run.printSql) {
            throw new ConfigurationException(
                    "--print-sql and --print-subscriber-sql print scripts for different servers. Choose one.");
        }
        check();
        try (Connection connection = database.connect(terminal())) {
            Migrator migrator = pace.applyTo(directed(run.migrator(connection)))
                    .layout(layout.in(connection))
                    .namespace(layout.namespace())
                    .datacenter(Typed.number("--datacenter", datacenter))
                    .subscribersReady(subscribersReady);
            if (printSubscriberSql) {
                RunOptions.printScript(firnid, migrator.subscriberSql(tables));
            } else {
                perform(migrator, tables);
            }
        }
        return Firnid.OK;
    }
}
