package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.report.OnlineStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say whether a plan is run or only shown. */
final class PlanOptions {
    @Option(names = "--dry-run", description = "Check the data and show the plan, changing nothing.")
    boolean dryRun;

    @Option(names = "--print-sql", description = "Only print the SQL script. Not for --online or --each-schema.")
    boolean printSql;

    @Option(names = "--verbose", description = SharedHelp.VERBOSE)
    boolean verbose;

    @Option(names = "--lock-timeout", paramLabel = "DURATION", description = SharedHelp.LOCK_TIMEOUT)
    @Nullable
    String lockTimeout;

    @Mixin
    final AcceptOption accept = new AcceptOption();

    /** Whether the tables come in an order of urgency, which a report keeps. */
    boolean fullestFirst;

    Optional<Duration> lockTimeout() {
        return Optional.ofNullable(lockTimeout).map(text -> UserText.duration("--lock-timeout", text));
    }

    RunOptions runOptions() {
        RunOptions options = accept.applyTo(RunOptions.DEFAULT);
        return lockTimeout()
                .map(options.pace()::withLockTimeout)
                .map(options::with)
                .orElse(options);
    }

    void refuseScript(String work) {
        if (printSql) {
            throw new ConfigurationException(work
                    + " retries and commits as it goes, so it cannot be printed as a script. Use --dry-run to see its"
                    + " steps.");
        }
    }

    /** A script and a rewrite under one lock take all the tables together. */
    List<List<TableRequest>> groups(MigrationEngine engine, List<TableRequest> tables, boolean inPlace) {
        if (tables.isEmpty()) {
            return List.of();
        }
        if (inPlace
                && engine.status().stream().anyMatch(OnlineStatus::prepared)
                && tables.stream()
                        .flatMap(table -> engine.status(table).stream())
                        .anyMatch(OnlineStatus::prepared)) {
            throw new ConfigurationException(
                    "These tables are prepared. Leave out --in-place to cut over, or run `firnid rollback` first.");
        }
        return inPlace || printSql ? List.of(tables) : engine.groups(tables);
    }

    static void printScript(Firnid firnid, String sql) {
        firnid.print(Map.of("sql", sql), () -> firnid.terminal.out().print(sql));
    }
}
