package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prepare",
        description =
                "Do the slow work of a migration while the application runs, so that migrate only has to cut over. Run it again to continue.",
        footer = {
            "%nExamples:",
            "  firnid prepare --url postgres://owner@localhost/shop --table orders --widen-only --dry-run",
            "  firnid prepare --table orders --created-at created_at --rows-per-second 20000",
            "  firnid prepare --spec keys.yaml --print-subscriber-sql > subscriber.sql",
            "  firnid prepare --spec keys.yaml --subscribers-ready",
            "  firnid prepare --all --widen-only",
            "  firnid prepare --table orders    # continues, with the stored options"
        })
final class PrepareCommand extends MigrationCommand {
    @Option(
            names = "--follow",
            order = 38,
            description = "Afterwards, keep the copies up to date until the cutover or a rollback.")
    boolean follow;

    @Option(
            names = "--revert",
            order = 39,
            description = "Prepare the way back, so that `firnid revert` only has to cut over.")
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
    Migrator directed(Migrator migrator) {
        return revert ? migrator.reverting().narrow(spec.file == null) : migrator;
    }

    @Override
    GroupLoop.Work work(Function<Migrator, List<Rekey>> tables) {
        return new GroupLoop.Work(
                Way.PREPARE,
                migrator -> run.groups(migrator, tables.apply(migrator), false),
                Migrator::planPrepare,
                Migrator::prepare,
                List.of(
                        revert
                                ? "To cut over, stop the new release and run `firnid revert` with the same tables. `firnid rollback` undoes the preparation."
                                : "To cut over, run `firnid migrate` with the same tables, or start the release"
                                        + " that holds the migration. `firnid rollback` undoes the preparation."));
    }

    @Override
    void afterwards(Migrator migrator, Function<Migrator, List<Rekey>> tables) {
        List<Rekey> prepared = follow ? tables.apply(migrator) : List.of();
        if (!prepared.isEmpty()) {
            terminal().out().flush();
            try (ProgressLines progress = new ProgressLines(terminal(), true)) {
                progress.note("Following the changes until the cutover. It is safe to stop this at any time.");
                migrator.follow(prepared, progress);
            }
        }
    }
}
