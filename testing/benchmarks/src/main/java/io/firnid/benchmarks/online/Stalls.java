package io.firnid.benchmarks.online;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The slowest write, at 200 a second, while a parent and its children migrate with a long reader in the way. */
public final class Stalls {
    private static final int WRITERS = 8;
    private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(WRITERS) / 200;
    private static final List<String> WRITES = List.of(
            "UPDATE orders SET status = 'returned' WHERE id = ?",
            "INSERT INTO lines (order_id) VALUES (?)",
            "UPDATE lines SET order_id = order_id % 1000 + 1 WHERE id = ? / 4",
            "INSERT INTO orders (customer, created_at, status, total) VALUES (?, now(), 'new', 1)");

    /** The same writes once the keys are new ones. */
    private static final List<String> MIGRATED_WRITES = List.of(
            "UPDATE orders SET status = 'returned' WHERE legacy_id = ?",
            "INSERT INTO lines (order_id) SELECT id FROM orders WHERE legacy_id = ?",
            "UPDATE lines SET order_id = (SELECT min(id) FROM orders) WHERE id = ? / 4",
            WRITES.get(3));

    private Stalls() {}

    static void load(TestDatabase database, int rows) {
        InPlaceMigration.load(database, rows);
        database.execute(
                "CREATE TABLE lines (id serial PRIMARY KEY, order_id integer NOT NULL REFERENCES orders); CREATE INDEX ON lines (order_id);"
                        + "INSERT INTO lines (order_id) SELECT n FROM generate_series(1, " + rows / 4
                        + ") n; ANALYZE lines");
    }

    public static void online(TestDatabase database) throws Exception {
        int rows = 1_000_000;
        load(database, rows);
        List<Rekey> tables = List.of(Rekey.table("orders").createdAt("created_at"));
        long slowest = 0;
        underWrites(database, rows, "no migration", () -> Thread.sleep(5000));
        try (Connection connection = database.connect()) {
            for (Phase phase : List.of(Phase.EXPAND, Phase.FILL, Phase.INDEX, Phase.CONSTRAIN, Phase.SWITCH)) {
                slowest = Math.max(
                        slowest,
                        behindReaders(
                                database,
                                rows,
                                phase.toString(),
                                progress -> Migrator.on(connection).online().migrate(tables, phase, progress)));
            }
        }
        System.out.println("  => slowest write " + slowest + " ms (target: at most 250)");
    }

    /** The slowest write during a run that meets a long reader at its start, and again near its end. */
    static long behindReaders(TestDatabase database, int rows, String name, Consumer<Progress> run) throws Exception {
        return underWrites(database, rows, name, () -> {
            List<CompletableFuture<Void>> readers = new ArrayList<>();
            run.accept((number, total, step) -> {
                if (number == 1
                        || (readers.size() == 1
                                && step.description().matches(".*(Add the constraint|Verify the copy).*"))) {
                    readers.add(longReader(database));
                }
            });
            readers.forEach(CompletableFuture::join);
        });
    }

    /** Returns once a transaction has read the parent. It then keeps its lock and its snapshot for three seconds. */
    private static CompletableFuture<Void> longReader(TestDatabase database) {
        CompletableFuture<Void> reader = CompletableFuture.runAsync(
                () -> database.execute("SELECT pg_sleep(3) FROM (SELECT FROM orders LIMIT 1) one"),
                work -> new Thread(work).start());
        while (!reader.isDone()
                && database.rows(
                                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
                        .isEmpty()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return reader;
    }

    /** The milliseconds of the slowest write during the work. A write that fails ends the benchmark. */
    static long underWrites(TestDatabase database, int rows, String name, Figure.Work work) throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        List<String> writes =
                database.rows("SELECT FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attname = 'legacy_id'")
                                .isEmpty()
                        ? WRITES
                        : MIGRATED_WRITES;
        ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
        List<Future<LongSummaryStatistics>> writers = IntStream.range(0, WRITERS)
                .mapToObj(seed -> pool.submit(() -> write(database, writes, rows, seed, stop)))
                .toList();
        long start = System.nanoTime();
        try {
            work.run();
        } finally {
            stop.set(true);
            pool.shutdown();
        }
        LongSummaryStatistics all = new LongSummaryStatistics();
        for (Future<LongSummaryStatistics> writer : writers) {
            all.combine(writer.get());
        }
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "    %-12s %6.1f s, %3.0f writes a second, slowest %d ms%n",
                name,
                seconds,
                (double) all.getCount() / seconds,
                all.getMax());
        return all.getMax();
    }

    private static LongSummaryStatistics write(
            TestDatabase database, List<String> writes, int rows, int seed, AtomicBoolean stop) throws Exception {
        LongSummaryStatistics millis = new LongSummaryStatistics();
        Random random = new Random(System.nanoTime() + seed);
        try (Connection connection = database.connect()) {
            for (long due = System.nanoTime() + seed * GAP_NANOS / WRITERS; !stop.get(); due += GAP_NANOS) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                long start = System.nanoTime();
                try (PreparedStatement statement =
                        connection.prepareStatement(writes.get(random.nextInt(writes.size())))) {
                    statement.setInt(1, 1 + random.nextInt(rows));
                    statement.executeUpdate();
                }
                millis.accept(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            }
        }
        return millis;
    }
}
