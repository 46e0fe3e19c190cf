package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.OnlineMigrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.Plan;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the online mode, and its run. */
final class OnlineOptions {
    @Option(
            names = "--online",
            order = 39,
            description = "Migrate beside the running application, into new columns. Run it again to continue.")
    boolean chosen;

    @Option(
            names = "--through",
            paramLabel = "PHASE",
            order = 40,
            description =
                    "Online: the last phase to run: expand, fill, index, constrain (the default), switch or contract.")
    @Nullable
    String through;

    @Option(
            names = "--rows-per-second",
            paramLabel = "NUMBER",
            order = 43,
            description = "Online: the fill's rate limit; none by default.")
    @Nullable
    String rate;

    @Option(
            names = "--max-replica-lag",
            paramLabel = "DURATION",
            order = 44,
            description = "Online: pause the fill while a replica lags by more; 10s by default.")
    @Nullable
    String maxLag;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            order = 45,
            description =
                    "Online: how long to keep trying for a lock, or to wait for a replica or another runner; 10m by default.")
    @Nullable
    String patience;

    @Option(
            names = "--fire-triggers",
            order = 46,
            description = "Online: let the tables' update triggers fire for the fill.")
    boolean fireTriggers;

    /** Without this, a forgotten {@code --online} would lock a live table for a whole rewrite. */
    void check(RunOptions run) {
        if (!chosen
                && (fireTriggers || Stream.of(through, rate, maxLag, patience).anyMatch(Objects::nonNull))) {
            throw new ConfigurationException(
                    "--through, --rows-per-second, --max-replica-lag, --patience and --fire-triggers belong to the online mode. Add --online, or leave them out.");
        }
        if (chosen && run.printSql) {
            throw new ConfigurationException(
                    "The online mode retries and commits as it goes, so it cannot be printed as a script. Use --dry-run to see its steps.");
        }
    }

    int perform(Firnid firnid, RunOptions run, Migrator migrator, List<Rekey> tables) {
        Phase last = through == null ? Phase.CONSTRAIN : Typed.choice("--through", through, Phase.class);
        OnlineMigrator online = paced(waiting(migrator, run.lockTimeout, patience));
        Terminal terminal = firnid.terminal;
        Plan plan;
        try (OnlineTicks ticks = new OnlineTicks(terminal)) {
            plan = run.dryRun ? online.plan(tables, last) : online.migrate(tables, last, ticks);
        }
        PlanReport report =
                PlanReport.of(plan, run.dryRun, plan.nothingToDo() || run.dryRun ? List.of() : List.of(next(last)));
        firnid.print(report, () -> {
            report.print(terminal);
            terminal.list("Steps", run.dryRun ? report.steps() : List.of());
        });
        return Firnid.OK;
    }

    /** The online mode, with the waits that were typed. */
    static OnlineMigrator waiting(Migrator migrator, @Nullable String lockTimeout, @Nullable String patience) {
        OnlineMigrator online = migrator.online();
        if (lockTimeout != null) {
            online = online.lockTimeout(Typed.duration("--lock-timeout", lockTimeout));
        }
        return patience == null ? online : online.patience(Typed.duration("--patience", patience));
    }

    private OnlineMigrator paced(OnlineMigrator plain) {
        OnlineMigrator online = plain.fireTriggers(fireTriggers);
        if (rate != null) {
            online = online.rowsPerSecond(Typed.number("--rows-per-second", rate));
        }
        return maxLag == null ? online : online.maxReplicaLag(Typed.duration("--max-replica-lag", maxLag));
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
