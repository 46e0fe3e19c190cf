package io.firnid.benchmarks.operations;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/** A dry run's estimate of time against the run itself. */
public final class Estimates {
    private static final TableRequest WIDE = TableRequest.of("orders").with(Option.WIDEN_ONLY, "");
    private static final TableRequest SNOWFLAKE = TableRequest.of("orders").with(Option.COLUMN, "created_at");

    private Estimates() {}

    public static void small(TestDatabase database) throws Exception {
        InPlaceMigration.load(database, 2_000_000);
        compare(database, "2M rows, widened in copies", WIDE, true);
        compare(database, "2M rows, new keys in copies", SNOWFLAKE, true);
        InPlaceMigration.load(database, 2_000_000);
        compare(database, "2M rows, widened in place", WIDE, false);
        compare(database, "2M rows, new keys in place", SNOWFLAKE, false);
    }

    public static void large(TestDatabase database) throws Exception {
        InPlaceMigration.load(database, 10_000_000);
        compare(database, "10M rows, widened in copies", WIDE, true);
        compare(database, "10M rows, new keys in copies", SNOWFLAKE, true);
    }

    private static void compare(TestDatabase database, String name, TableRequest table, boolean inCopies)
            throws Exception {
        try (Connection connection = database.connect()) {
            MigrationEngine engine =
                    new MigrationEngine(connection, RunOptions.DEFAULT.with(Flag.PREPARE_IF_LARGE, inCopies));
            double estimate = (double) engine.plan(List.of(table))
                            .estimatedTime()
                            .orElseThrow()
                            .toMillis()
                    / 1000;
            double run = Figure.seconds(() -> engine.migrate(List.of(table), Progress.NONE));
            System.out.printf(
                    Locale.ROOT,
                    "  => %s: estimated %.1f s / ran %.1f s = %.2f (target: 0.5 to 2)%n",
                    name,
                    estimate,
                    run,
                    estimate / run);
        }
    }
}
