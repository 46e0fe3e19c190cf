package io.firnid.benchmarks.online;

import io.firnid.benchmarks.Figure;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** What a run that waits for its last step costs the application: four clients, a parent and two children a transaction. */
public final class WriteRate {

    private static final int CLIENTS = 4;
    private static final long SPELL_NANOS = TimeUnit.SECONDS.toNanos(3);

    private WriteRate() {}

    public static void run(TestDatabase database) throws Exception {
        Map<String, Callable<Double>> contestants = new LinkedHashMap<>();
        for (String state : List.of("plain", "widening", "rekeying", "copying", "online")) {
            database.execute("CREATE SCHEMA " + state + "; SET search_path = " + state + ";" + """
                    CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT now(), status text);
                    CREATE TABLE lines (id serial PRIMARY KEY, order_id integer NOT NULL REFERENCES orders, item text);
                    CREATE INDEX ON lines (order_id);
                    INSERT INTO orders (status) SELECT 'delivered' FROM generate_series(1, 100000);
                    INSERT INTO lines (order_id, item) SELECT id, 'item' FROM orders""");
            Rekey orders = Rekey.table(state + ".orders");
            try (Connection connection = database.connect()) {
                Migrator migrator = Migrator.on(connection);
                switch (state) {
                    case "widening" -> migrator.prepare(List.of(orders.widenOnly()), Progress.NONE);
                    case "rekeying" -> migrator.prepare(List.of(orders.createdAt("created_at")), Progress.NONE);
                    case "copying" ->
                        migrator.online().migrate(List.of(orders.createdAt("created_at")), Phase.INDEX, Progress.NONE);
                    case "online" ->
                        migrator.online()
                                .migrate(List.of(orders.createdAt("created_at")), Phase.CONSTRAIN, Progress.NONE);
                    default -> {}
                }
            }
            contestants.put(state, () -> rate(database, state));
        }
        database.execute("VACUUM ANALYZE");
        database.execute("CHECKPOINT");
        Map<String, Figure> rates = Figure.inRounds(1, 15, "transactions a second", contestants);
        Figure plain = Figure.named(rates, "plain");
        Figure.named(rates, "widening").printOver(plain, "at least 0.85");
        Figure.named(rates, "rekeying").printOver(plain, "at least 0.85");
        Figure.named(rates, "copying").printOver(plain, "at least 0.85");
        Figure.named(rates, "online").printOver(plain, "");
    }

    private static double rate(TestDatabase database, String schema) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
        try {
            double total = 0;
            for (Future<Double> client :
                    pool.invokeAll(Collections.<Callable<Double>>nCopies(CLIENTS, () -> write(database, schema)))) {
                total += client.get();
            }
            return total;
        } finally {
            pool.shutdown();
        }
    }

    private static double write(TestDatabase database, String schema) throws SQLException {
        try (Connection connection = database.connect();
                PreparedStatement order = connection.prepareStatement(
                        "INSERT INTO " + schema + ".orders (status) VALUES ('new') RETURNING id");
                PreparedStatement line = connection.prepareStatement(
                        "INSERT INTO " + schema + ".lines (order_id, item) VALUES (?, 'item')")) {
            connection.setAutoCommit(false);
            long start = System.nanoTime();
            long commits = 0;
            for (; System.nanoTime() - start < SPELL_NANOS; commits++) {
                try (ResultSet added = order.executeQuery()) {
                    added.next();
                    line.setInt(1, added.getInt(1));
                }
                line.executeUpdate();
                line.executeUpdate();
                connection.commit();
            }
            return (double) commits * 1e9 / (double) (System.nanoTime() - start);
        }
    }
}
