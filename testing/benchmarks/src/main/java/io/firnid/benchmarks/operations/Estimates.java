package io.firnid.benchmarks.operations;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/** A dry run's estimate of time against the run itself. */
public final class Estimates {
    private static final Rekey WIDE = Rekey.table("orders").widenOnly();
    private static final Rekey SNOWFLAKE = Rekey.table("orders").createdAt("created_at");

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

    private static void compare(TestDatabase database, String name, Rekey table, boolean inCopies) throws Exception {
        try (Connection connection = database.connect()) {
            Migrator migrator = Migrator.on(connection).prepareIfLarge(inCopies);
            double estimate = (double) migrator.plan(List.of(table))
                            .estimatedTime()
                            .orElseThrow()
                            .toMillis()
                    / 1000;
            double run = Figure.seconds(() -> migrator.migrate(List.of(table), Progress.NONE));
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
