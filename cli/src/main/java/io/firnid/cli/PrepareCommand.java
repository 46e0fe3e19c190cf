package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prepare",
        header = "Do the slow work of a migration while the application runs.",
        description = {
            "It builds copies of the tables, so that migrate only has to cut over to them. If it stops, run it again: the name of one of its tables is enough.",
            "%nExample:",
            "  firnid prepare --table orders --widen-only --url postgres://owner@localhost/shop"
        },
        footer = {
            "%nMore examples:",
            "  firnid prepare --table orders --created-at created_at --follow",
            "  firnid prepare --spec keys.yaml --print-subscriber-sql > subscriber.sql",
            "  firnid prepare --all --widen-only"
        })
final class PrepareCommand extends MigrationCommand {
    @Option(names = "--follow", description = "Stay, and keep the copies up to date until the cutover.")
    boolean follow;

    @Option(names = "--revert", description = "Prepare a revert instead of a migration.")
    boolean revert;

    @Override
    void check() {
        if (follow && (run.dryRun || printSubscriberSql)) {
            throw new ConfigurationException(
                    "--follow needs a preparation, which this run does not make. Leave it out.");
        }
        if (follow && tenants.pattern != null) {
            throw new ConfigurationException(
                    "--follow stays with its tables until their cutover, so it cannot take schemas in turn. Leave it out, or follow a busy schema's table by its full name.");
        }
        if (revert && all) {
            throw new ConfigurationException(
                    "--all finds tables to widen. Name those to revert with --table or --spec.");
        }
        run.refuseScript("Preparing");
    }

    @Override
    RunOptions withOwnOptions(RunOptions options) {
        return options.with(Flag.REVERT, revert).with(Flag.NARROW, revert && spec.file == null);
    }

    @Override
    GroupRunner.GroupWork work(Function<MigrationEngine, List<TableRequest>> tables) {
        return new GroupRunner.GroupWork(
                RunKind.PREPARE,
                engine -> run.groups(engine, tables.apply(engine), false),
                MigrationEngine::planPrepare,
                MigrationEngine::prepare,
                List.of(
                        revert
                                ? "To cut over, stop the new release and run `firnid revert` with the same tables. `firnid rollback` undoes the preparation."
                                : "To cut over, run `firnid migrate` with the same tables, or start the release"
                                        + " that holds the migration. `firnid rollback` undoes the preparation."));
    }

    @Override
    void afterSuccess(MigrationEngine engine, Function<MigrationEngine, List<TableRequest>> tables) {
        List<TableRequest> prepared = follow ? tables.apply(engine) : List.of();
        if (!prepared.isEmpty()) {
            terminal().out().flush();
            try (ProgressLines progress = new ProgressLines(terminal(), true)) {
                progress.note("Following the changes until the cutover. It is safe to stop this at any time.");
                engine.follow(prepared, progress);
            }
        }
    }
}
