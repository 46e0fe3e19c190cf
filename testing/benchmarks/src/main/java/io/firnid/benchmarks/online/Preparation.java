package io.firnid.benchmarks.online;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.Login;
import io.firnid.benchmarks.SmallJvm;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.migrations.KeyType;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Preparing and the cutover, against their targets. */
public final class Preparation {

    private static final int MILLION = 1_000_000;
    private static final Rekey WIDE = Rekey.table("orders").widenOnly();
    private static final Rekey SNOWFLAKE = Rekey.table("orders").createdAt("created_at");

    private Preparation() {}

    /** The slowest write while a parent and its children are prepared, and how long the cutover holds its locks. */
    public static void cutover(TestDatabase database) throws Exception {
        prepareAndCutOver(database, "widen", MILLION, WIDE);
        prepareAndCutOver(database, "Snowflake", MILLION, SNOWFLAKE);
        revert(database, MILLION);
        prepareAndCutOver(database, "UUIDv7", MILLION, SNOWFLAKE.keyType(KeyType.UUID_V7));
        partitions(database, 100);
    }

    /** The same for a small and a large table, and the way back. The runner that prepares has a 64 MB heap. */
    public static void largeCutover(TestDatabase database) throws Exception {
        List<Double> seconds = new ArrayList<>();
        // The first round warms this JVM up.
        for (int rows : List.of(100_000, 100_000, 10 * MILLION)) {
            System.out.println("  Snowflake, " + rows + " rows");
            Stalls.load(database, rows);
            Stalls.underWrites(database, rows, "prepare", () -> SmallJvm.run(database, Preparation.class, "forward"));
            try (Connection connection = database.connect()) {
                seconds.add(cutOver(database, Migrator.on(connection), SNOWFLAKE));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "  => until the new keys, %.2f times as long (target: at most 1.5)%n",
                seconds.get(2) / seconds.get(1));
        revert(database, 10 * MILLION);
    }

    private static void revert(TestDatabase database, int rows) throws Exception {
        System.out.println("  revert, " + rows + " rows");
        long slowest =
                Stalls.underWrites(database, rows, "prepare", () -> SmallJvm.run(database, Preparation.class, "back"));
        System.out.println("  => slowest write " + slowest + " ms (target: at most 250)");
        try (Connection connection = database.connect()) {
            cutOver(database, Migrator.on(connection).reverting(), SNOWFLAKE);
        }
    }

    /** The runner that prepares, in one direction. */
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = Login.dataSource().getConnection()) {
            Migrator migrator = Migrator.on(connection);
            (arguments[0].equals("back") ? migrator.reverting() : migrator).prepare(List.of(SNOWFLAKE), Progress.NONE);
        }
    }

    private static void prepareAndCutOver(TestDatabase database, String name, int rows, Rekey table) throws Exception {
        System.out.println("  " + name + ", " + rows + " rows");
        Stalls.load(database, rows);
        try (Connection connection = database.connect()) {
            Migrator migrator = Migrator.on(connection);
            Plan plan = migrator.planPrepare(List.of(table));
            String used = "SELECT pg_database_size(current_database())";
            String logged = "SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint";
            long disk = database.number(used);
            long wal = database.number(logged);
            long slowest = Stalls.behindReaders(
                    database, rows, "prepare", progress -> migrator.prepare(List.of(table), progress));
            System.out.println("  => slowest write " + slowest + " ms (target: at most 250)");
            System.out.printf(
                    Locale.ROOT,
                    "  disk at the end %d MB, estimated peak %d; WAL %d MB, estimated %d%n",
                    (database.number(used) - disk) >> 20,
                    plan.extraDiskBytes() >> 20,
                    (database.number(logged) - wal) >> 20,
                    plan.walBytes() >> 20);
            cutOver(database, migrator, table);
        }
    }

    /** The lock grows with the definitions, not with the rows. */
    private static void partitions(TestDatabase database, int count) throws Exception {
        System.out.println("  Snowflake, a child of " + count + " partitions");
        InPlaceMigration.load(database, 1000);
        database.execute("""
                CREATE TABLE lines (part integer, order_id integer NOT NULL REFERENCES orders) PARTITION BY LIST (part);
                CREATE INDEX ON lines (order_id)""");
        for (int part = 0; part < count; part++) {
            database.execute("CREATE TABLE lines_" + part + " PARTITION OF lines FOR VALUES IN (" + part + ")");
        }
        try (Connection connection = database.connect()) {
            Migrator.on(connection).prepare(List.of(SNOWFLAKE), Progress.NONE);
            cutOver(database, Migrator.on(connection), SNOWFLAKE);
        }
    }

    /** The seconds from its start until the new keys are there. */
    private static double cutOver(TestDatabase database, Migrator migrator, Rekey table) throws Exception {
        int type = database.text("SELECT pg_typeof((NULL::lines).order_id)").equals("integer")
                ? Types.INTEGER
                : Types.BIGINT;
        CompletableFuture<Void> over = new CompletableFuture<>();
        CompletableFuture<Long> swapped = new CompletableFuture<>();
        CompletableFuture<Long> lock = CompletableFuture.supplyAsync(
                () -> longestRead(database, type, over, swapped), work -> new Thread(work).start());
        long start = System.nanoTime();
        double whole;
        try {
            whole = Figure.seconds(() -> migrator.migrate(List.of(table), Progress.NONE));
        } finally {
            swapped.complete(System.nanoTime());
            over.complete(null);
        }
        double untilSwap = (double) (swapped.get() - start) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "  => cutover lock %d ms (target: at most 250); new keys after %.2f s, in a run of %.1f s%n",
                lock.get(),
                untilSwap,
                whole);
        return untilSwap;
    }

    /** A reader that never pauses waits for as long as the lock is held. */
    private static long longestRead(
            TestDatabase database, int type, CompletableFuture<Void> over, CompletableFuture<Long> swapped) {
        long longest = 0;
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (!over.isDone()) {
                long start = System.nanoTime();
                try (ResultSet none = statement.executeQuery("SELECT order_id FROM orders, lines LIMIT 0")) {
                    if (none.getMetaData().getColumnType(1) != type) {
                        swapped.complete(System.nanoTime());
                    }
                }
                longest = Math.max(longest, System.nanoTime() - start);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return TimeUnit.NANOSECONDS.toMillis(longest);
    }

    /** Widening from start to end, against the column swap that people write by hand. */
    public static void widening(TestDatabase database) throws Exception {
        Map<String, Figure> sizes = new LinkedHashMap<>();
        Map<String, Figure> times = Figure.inRounds(
                0,
                3,
                "s",
                Map.of(
                        "prepare and cut over",
                        () -> widen(database, sizes, "prepare and cut over", connection -> {
                            Migrator.on(connection).prepare(List.of(WIDE), Progress.NONE);
                            Migrator.on(connection).migrate(List.of(WIDE), Progress.NONE);
                        }),
                        "by hand",
                        () -> widen(database, sizes, "by hand", Preparation::byHand),
                        "in place",
                        () -> widen(
                                database,
                                sizes,
                                "in place",
                                connection -> Migrator.on(connection)
                                        .maxRows(Long.MAX_VALUE)
                                        .migrate(List.of(WIDE), Progress.NONE))));
        Figure.named(times, "prepare and cut over").printOver(Figure.named(times, "by hand"), "at most 0.3");
        sizes.values().forEach(Figure::print);
        Figure.named(sizes, "prepare and cut over").printOver(Figure.named(sizes, "in place"), "at most 1.05");
    }

    private interface Way {
        void widen(Connection connection) throws SQLException;
    }

    private static double widen(TestDatabase database, Map<String, Figure> sizes, String name, Way way)
            throws Exception {
        InPlaceMigration.load(database, 2 * MILLION);
        try (Connection connection = database.connect()) {
            double seconds = Figure.seconds(() -> way.widen(connection));
            Figure.add(
                    sizes,
                    name,
                    "MB with indexes",
                    (double) database.number("SELECT pg_total_relation_size('orders')") / (1 << 20));
            return seconds;
        }
    }

    private static void byHand(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    ALTER TABLE orders ADD new_id bigint;
                    CREATE FUNCTION copy_id() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.new_id := NEW.id; RETURN NEW; END';
                    CREATE TRIGGER copy_id BEFORE INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION copy_id()""");
            for (int from = 1; from <= 2 * MILLION; from += 10_000) {
                statement.execute("UPDATE orders SET new_id = id WHERE id BETWEEN " + from + " AND " + (from + 9_999));
            }
            statement.execute("CREATE UNIQUE INDEX CONCURRENTLY new_key ON orders (new_id)");
            statement.execute("ALTER TABLE orders ADD CONSTRAINT filled CHECK (new_id IS NOT NULL) NOT VALID");
            statement.execute("ALTER TABLE orders VALIDATE CONSTRAINT filled");
            statement.execute("""
                    DROP FUNCTION copy_id CASCADE;
                    ALTER SEQUENCE orders_id_seq AS bigint OWNED BY orders.new_id;
                    ALTER TABLE orders DROP id, ALTER new_id SET NOT NULL, ALTER new_id SET DEFAULT nextval('orders_id_seq');
                    ALTER TABLE orders RENAME new_id TO id;
                    ALTER TABLE orders ADD CONSTRAINT orders_pkey PRIMARY KEY USING INDEX new_key, DROP CONSTRAINT filled;
                    ANALYZE orders""");
        }
    }
}
