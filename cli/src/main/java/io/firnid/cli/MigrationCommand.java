package io.firnid.cli;

import static java.util.stream.Collectors.joining;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.ChosenKeySpace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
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
    final TenantOption tenants = new TenantOption();

    @Option(names = "--all", description = SharedHelp.NARROW_TABLES)
    boolean all;

    @Mixin
    final PlanOptions run = new PlanOptions();

    @Mixin
    final PaceOptions pace = new PaceOptions();

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Option(
            names = "--datacenter",
            paramLabel = "NUMBER",
            description = "The datacenter of backfilled keys and the column default: 0 by default.")
    @Nullable
    String datacenter;

    @Option(
            names = "--print-subscriber-sql",
            description = "Only print the SQL that logical subscribers must run first.")
    boolean printSubscriberSql;

    @Option(names = "--subscribers-ready", description = SharedHelp.SUBSCRIBERS_READY)
    boolean subscribersReady;

    /** Refuses options that do not go together, before any connection is made. */
    abstract void check();

    /** Adds the options that only this command has. */
    abstract RunOptions withOwnOptions(RunOptions options);

    /** @param tables gives those of one schema */
    abstract GroupRunner.GroupWork work(Function<MigrationEngine, List<TableRequest>> tables);

    /** What follows a run that has succeeded. */
    void afterSuccess(MigrationEngine engine, Function<MigrationEngine, List<TableRequest>> tables) {}

    @Override
    public final Integer call() throws SQLException {
        Function<MigrationEngine, List<TableRequest>> tables = tables();
        if (printSubscriberSql && run.printSql) {
            throw new ConfigurationException(
                    "--print-sql and --print-subscriber-sql print scripts for different servers. Choose one.");
        }
        if (tenants.pattern != null) {
            run.refuseScript("With --each-schema, a run");
        }
        check();
        try (Connection connection = database.connect(terminal())) {
            RunOptions options = pace.applyTo(withOwnOptions(run.runOptions()))
                    .with(keySpace(connection))
                    .withSubscribersReady(subscribersReady);
            MigrationEngine engine = new MigrationEngine(connection, options);
            if (printSubscriberSql) {
                // Each group has working tables of its own, which a subscriber may need.
                PlanOptions.printScript(
                        firnid,
                        tenants.engines(engine.with(options.accepting(List.of("all")))).values().stream()
                                .flatMap(each -> work(tables).groups().apply(each).stream()
                                        .map(each::subscriberSql))
                                .distinct()
                                .collect(joining("\n")));
                return Firnid.OK;
            }
            int status = new GroupRunner(firnid, database, tenants, run).run(engine, work(tables));
            if (status == Firnid.OK) {
                afterSuccess(engine, tables);
            }
            return status;
        }
    }

    private Function<MigrationEngine, List<TableRequest>> tables() {
        if (all) {
            if (spec.file != null || !tableOptions.onlyWidens()) {
                throw new ConfigurationException(
                        "--all goes with --widen-only, and with no --table, --spec or other table option. For new keys, write a spec file with `firnid inspect --write-spec`.");
            }
            run.fullestFirst = true;
            return MigrationEngine::narrowTables;
        }
        List<TableRequest> tables = spec.tables(tableOptions.given()).orElseGet(tableOptions::tables);
        if (tables.isEmpty()) {
            throw spec.missing();
        }
        return engine -> tables;
    }

    /** What is not typed is left to a stored run. */
    private ChosenKeySpace keySpace(Connection connection) throws SQLException {
        Layout found = layout.in(connection);
        boolean defaultLayout = layout.layout == null && layout.epoch == null && found.equals(Layout.DEFAULT);
        return new ChosenKeySpace(
                defaultLayout ? null : found,
                layout.namespace == null ? null : layout.namespace(),
                datacenter == null ? null : Integer.valueOf(UserText.number("--datacenter", datacenter)));
    }
}
