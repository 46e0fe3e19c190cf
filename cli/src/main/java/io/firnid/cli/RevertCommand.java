package io.firnid.cli;

import static io.firnid.migrations.internal.spec.Option.KEEP_ORPHANS;
import static io.firnid.migrations.internal.spec.Option.NULL_ORPHANS;
import static io.firnid.migrations.internal.spec.Option.WIDEN_ONLY;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "revert",
        header = "Give migrated tables their old keys back.",
        description = {
            "Rows that were added since the migration get new numbers. Small tables are rewritten in one transaction. Large ones are prepared, unless they are already, and then cut over. With --widen-only, the tables get integer keys again. With --keep-orphans, references to deleted rows keep their new keys, in columns of the new type.",
            "%nExample:",
            "  firnid revert --table orders --dry-run --url postgres://owner@localhost/shop"
        },
        footer = {
            "%nMore examples:",
            "  firnid revert --all --drop-public-ids",
            "  firnid revert --table orders --widen-only"
        })
final class RevertCommand extends Subcommand {
    @Option(names = "--table", paramLabel = "TABLE", description = SharedHelp.TABLES)
    List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Revert every migrated table.")
    boolean all;

    @Mixin
    final ReferenceOptions references = new ReferenceOptions();

    @Option(names = "--null-orphans", description = SharedHelp.NULL_ORPHANS)
    boolean nullOrphans;

    @Option(names = "--keep-orphans", description = SharedHelp.KEEP_ORPHANS)
    boolean keepOrphans;

    @Option(names = "--drop-public-ids", description = SharedHelp.DROP_PUBLIC_IDS)
    boolean dropPublicIds;

    @Option(names = "--widen-only", description = SharedHelp.WIDENED)
    boolean widenOnly;

    @Option(names = "--in-place", description = SharedHelp.IN_PLACE)
    boolean inPlace;

    @Mixin
    final PaceOptions pace = new PaceOptions();

    @Option(names = "--subscribers-ready", description = SharedHelp.SUBSCRIBERS_READY)
    boolean subscribersReady;

    @Mixin
    final TenantOption tenants = new TenantOption();

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final PlanOptions run = new PlanOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Optional<List<TableRequest>> inFile = spec.tables(all || !names.isEmpty());
        if (inFile.isEmpty() && all != names.isEmpty()) {
            throw new ConfigurationException("Say what to revert: --table, once for each, --spec or --all.");
        }
        references.requireOneTable(names);
        if (tenants.pattern != null) {
            run.refuseScript("With --each-schema, a run");
        }
        if (nullOrphans && keepOrphans) {
            throw new ConfigurationException("Choose either --keep-orphans or --null-orphans.");
        }
        if (widenOnly && (all || nullOrphans || keepOrphans)) {
            throw new ConfigurationException(
                    "--widen-only changes no value, and a widening leaves no record. Name the tables with --table or --spec, and leave out --all and the choice of orphans.");
        }
        if (pace.fireTriggers || (inPlace && pace.anyGiven())) {
            throw new ConfigurationException(
                    "A revert takes no --fire-triggers, and with --in-place no --rows-per-second, --max-replica-lag or --patience. Leave them out.");
        }
        try (Connection connection = database.connect(terminal())) {
            RunOptions options = pace.applyTo(run.runOptions())
                    .with(Flag.REVERT, true)
                    .with(Flag.DROP_PUBLIC_IDS, dropPublicIds)
                    .with(Flag.NARROW, widenOnly)
                    .with(Flag.PREPARE_IF_LARGE, !inPlace && !run.printSql)
                    .withSubscribersReady(subscribersReady);
            Function<MigrationEngine, List<TableRequest>> tables =
                    each -> inFile.orElseGet(() -> VerifyCommand.namedOrMigrated(names, each)).stream()
                            .map(this::withOrphans)
                            .map(table -> widenOnly && inFile.isEmpty() ? table.with(WIDEN_ONLY, "") : table)
                            .map(references::applyTo)
                            .toList();
            return new GroupRunner(firnid, database, tenants, run)
                    .run(
                            new MigrationEngine(connection, options),
                            new GroupRunner.GroupWork(
                                    RunKind.REVERT,
                                    each -> run.groups(each, tables.apply(each), inPlace),
                                    MigrationEngine::plan,
                                    MigrationEngine::migrate,
                                    List.of()));
        }
    }

    /** The flag overrules a spec file, whose choice was made for the way there. The record knows the rest. */
    private TableRequest withOrphans(TableRequest table) {
        TableRequest named = TableOptions.named(table.table());
        return nullOrphans ? named.with(NULL_ORPHANS, "") : keepOrphans ? named.with(KEEP_ORPHANS, "") : table;
    }
}
