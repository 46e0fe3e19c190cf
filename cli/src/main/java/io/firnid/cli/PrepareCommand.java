package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.util.List;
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
            "  firnid prepare --spec keys.yaml --subscribers-ready"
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
        run.refuseScript("Preparing");
    }

    @Override
    Migrator directed(Migrator migrator) {
        return revert ? migrator.reverting().narrow(spec.file == null) : migrator;
    }

    @Override
    void perform(Migrator migrator, List<Rekey> tables) {
        run.perform(
                firnid,
                Way.PREPARE,
                () -> migrator.planPrepare(tables),
                progress -> migrator.prepare(tables, progress),
                List.of(
                        revert
                                ? "To cut over, stop the new release and run `firnid revert` with the same tables. `firnid rollback` undoes the preparation."
                                : "To cut over, run `firnid migrate` with the same tables and options, or start the release"
                                        + " that holds the migration. `firnid rollback` undoes the preparation."));
        if (follow) {
            terminal().out().flush();
            try (ProgressLines progress = new ProgressLines(terminal(), true)) {
                progress.note("Following the changes until the cutover. It is safe to stop this at any time.");
                migrator.follow(tables, progress);
            }
        }
    }
}
