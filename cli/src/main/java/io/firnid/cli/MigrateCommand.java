package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        header = "Change the keys of tables, with every reference to them.",
        description = {
            "Small tables are rewritten in one transaction. Large ones are prepared, unless they are already, and then cut over. Start with --dry-run.",
            "%nExample:",
            "  firnid migrate --table orders --created-at created_at --dry-run"
        },
        footer = {
            "%nMore examples:",
            "  firnid migrate --table orders --created-at placed --zone UTC --referenced-by audit.order_id",
            "  firnid migrate --table bill --created-at issued_at --table item --created-at-of-parent bill_id",
            "  firnid migrate --spec keys.yaml --print-sql > V2__keys.sql",
            "  firnid migrate --all --widen-only --each-schema 'tenant_*'",
            "  firnid migrate --online --table orders --created-at created_at"
        })
final class MigrateCommand extends MigrationCommand {
    @Option(
            names = "--online",
            description = "Migrate into new columns, so that old and new releases can run together.")
    boolean online;

    @Option(
            names = "--through",
            paramLabel = "PHASE",
            description = "The last phase to run: expand, fill, index, constrain (the default), switch or contract.")
    @Nullable
    String through;

    @Option(names = "--in-place", description = SharedHelp.IN_PLACE)
    boolean inPlace;

    @Override
    void check() {
        if (online && all) {
            throw new ConfigurationException("A widening needs no restart, and so no --online. Leave that out.");
        } else if (online) {
            run.refuseScript("The online mode");
        } else if (through != null || pace.fireTriggers) {
            throw new ConfigurationException(
                    "--through and --fire-triggers belong to the online mode. Add --online, or leave them out.");
        }
        if (inPlace && (online || pace.anyGiven())) {
            throw new ConfigurationException(
                    "--in-place locks the tables for one rewrite, so it goes neither with --online nor with"
                            + " --rows-per-second, --max-replica-lag or --patience. Leave it out, or them.");
        }
    }

    @Override
    RunOptions withOwnOptions(RunOptions options) {
        // A script is one transaction, so it is that of a rewrite or of a cutover.
        RunOptions own = options.with(Flag.PREPARE_IF_LARGE, !inPlace && !run.printSql);
        return run.lockTimeout()
                .filter(timeout -> online)
                .map(own.pace()::withOnlineLockTimeout)
                .map(own::with)
                .orElse(own);
    }

    @Override
    GroupRunner.GroupWork work(Function<MigrationEngine, List<TableRequest>> tables) {
        if (!online) {
            return new GroupRunner.GroupWork(
                    RunKind.IN_PLACE,
                    engine -> run.groups(engine, tables.apply(engine), inPlace),
                    MigrationEngine::plan,
                    MigrationEngine::migrate,
                    List.of());
        }
        // One release is written against all the tables, so they go through each phase together.
        Phase last = through == null ? Phase.CONSTRAIN : UserText.choice("--through", through, Phase.class);
        return new GroupRunner.GroupWork(
                RunKind.ONLINE,
                engine -> List.of(tables.apply(engine)),
                (engine, group) -> engine.planOnline(group, last),
                (engine, group, progress) -> engine.migrateOnline(group, last, progress),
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
