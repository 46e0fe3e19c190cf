package io.firnid.cli;

import io.firnid.internal.Typed;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say whether a plan is run or only shown, and the showing and running themselves. */
final class RunOptions {
    @Option(
            names = "--dry-run",
            order = 20,
            description =
                    "Check the data and show tables, rows, references, locks, extra disk and warnings. Changes nothing.")
    boolean dryRun;

    @Option(names = "--print-sql", order = 21, description = "Print the plan as an SQL script. Changes nothing.")
    boolean printSql;

    @Option(
            names = "--lock-timeout",
            paramLabel = "DURATION",
            order = 22,
            description = "How long to wait for each lock; 30s by default. Online, for each attempt; 100ms.")
    @Nullable
    String lockTimeout;

    Migrator migrator(Connection connection) {
        Migrator migrator = Migrator.on(connection);
        return lockTimeout == null ? migrator : migrator.lockTimeout(Typed.duration("--lock-timeout", lockTimeout));
    }

    /** Shows the plan, or runs it with progress on standard error. */
    int perform(Firnid firnid, Supplier<Plan> plan, Function<Progress, Plan> run) {
        Terminal terminal = firnid.terminal;
        if (printSql) {
            String sql = plan.get().sql();
            firnid.print(Map.of("sql", sql), () -> terminal.out().print(sql));
            return Firnid.OK;
        }
        Ticks ticks = new Ticks(terminal);
        PlanReport report = PlanReport.of(dryRun ? plan.get() : run.apply(ticks), dryRun, ticks.notes);
        firnid.print(report, () -> report.print(terminal));
        return Firnid.OK;
    }

    private static final class Ticks implements Progress {
        private final List<String> notes = new ArrayList<>();
        private final long start = System.nanoTime();
        private final Terminal terminal;

        Ticks(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void starting(int number, int total, Step step) {
            String elapsed = Figures.seconds((System.nanoTime() - start) / 1_000_000);
            terminal.warn(String.format(Locale.ROOT, "%8s  [%d/%d] %s", elapsed, number, total, step.description()));
        }

        @Override
        public void note(String text) {
            notes.add(text);
        }
    }
}
