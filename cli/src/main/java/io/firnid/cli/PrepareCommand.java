package io.firnid.cli;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import java.util.List;
import picocli.CommandLine.Command;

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
    @Override
    void check() {
        run.refuseScript("Preparing");
    }

    @Override
    void perform(Migrator migrator, List<Rekey> tables) {
        run.perform(
                firnid,
                Way.PREPARE,
                () -> migrator.planPrepare(tables),
                progress -> migrator.prepare(tables, progress),
                List.of("To cut over, run `firnid migrate` with the same tables and options, or start the release"
                        + " that holds the migration. `firnid rollback` undoes the preparation."));
    }
}
