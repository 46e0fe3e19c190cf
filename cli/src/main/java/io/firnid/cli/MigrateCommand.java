package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.OnlineMigrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.OnlineStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description =
                "Change the keys of tables, with every reference to them. It cuts over if they were prepared, and otherwise runs in place, in one transaction.",
        footer = {
            "%nExamples:",
            "  firnid migrate --url postgres://owner@localhost/shop --table orders --created-at created_at --dry-run",
            "  firnid migrate --table orders --created-at placed --zone UTC --referenced-by audit.order_id",
            "  firnid migrate --table invoice --created-at issued_at \\",
            "                 --table invoice_line --created-at-of-parent invoice_id --print-sql > V2__keys.sql",
            "  firnid migrate --spec keys.yaml --accept key-literal",
            "  firnid migrate --online --table orders --created-at created_at --rows-per-second 20000",
            "  firnid migrate --online --table orders --through switch"
        })
final class MigrateCommand extends MigrationCommand {
    @Option(
            names = "--online",
            order = 39,
            description = "Migrate beside the running application, into new columns. Run it again to continue.")
    boolean online;

    @Option(
            names = "--through",
            paramLabel = "PHASE",
            order = 40,
            description =
                    "Online: the last phase to run: expand, fill, index, constrain (the default), switch or contract.")
    @Nullable
    String through;

    @Override
    void check() {
        if (online) {
            run.refuseScript("The online mode");
        } else if (through != null || pace.pacesBackfill()) {
            // A forgotten --online would lock a live table for a whole rewrite.
            throw new ConfigurationException("--through belongs to the online mode, and --rows-per-second,"
                    + " --max-replica-lag and --fire-triggers to that and to `firnid prepare`. Add --online, or leave"
                    + " them out.");
        }
    }

    @Override
    void perform(Migrator migrator, List<Rekey> tables) {
        if (online) {
            performOnline(migrator.online(), tables);
            return;
        }
        if (pace.patience != null && wouldRewrite(migrator, tables)) {
            throw new ConfigurationException("--patience belongs to a cutover and to the online mode, but these tables"
                    + " are not prepared and would be locked for a whole rewrite. Add --online, run `firnid prepare`"
                    + " first, or leave it out.");
        }
        run.perform(
                firnid,
                Way.IN_PLACE,
                () -> migrator.plan(tables),
                progress -> migrator.migrate(tables, progress),
                List.of());
    }

    private static boolean wouldRewrite(Migrator migrator, List<Rekey> tables) {
        return migrator.status(tables.get(0)).stream().noneMatch(OnlineStatus::prepared)
                && !migrator.plan(tables).nothingToDo();
    }

    private void performOnline(OnlineMigrator plain, List<Rekey> tables) {
        Phase last = through == null ? Phase.CONSTRAIN : Typed.choice("--through", through, Phase.class);
        OnlineMigrator migrator = run.lockTimeout().map(plain::lockTimeout).orElse(plain);
        run.perform(
                firnid,
                Way.ONLINE,
                () -> migrator.plan(tables, last),
                progress -> migrator.migrate(tables, last, progress),
                List.of(next(last)));
    }

    private static String next(Phase done) {
        return "Done through " + done + ". "
                + switch (done) {
                    case EXPAND, FILL, INDEX -> "A release that uses the new keys must wait for constrain.";
                    case CONSTRAIN ->
                        "A release that uses the new keys may now run beside the old one. Next: --through switch.";
                    case SWITCH -> "Once no old release runs, or ever will again: --through contract.";
                    case CONTRACT -> "The migration is over.";
                };
    }
}
