package io.firnid.benchmarks.database;

import static io.firnid.benchmarks.Figure.named;

import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.benchmarks.Figure;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.TestDatabase;
import io.firnid.uuid.UuidV7;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Insert rate and index size for each kind of primary key, once the table has outgrown the default shared buffers. */
public final class KeyTypes {
    private static final int SLICE = 500_000;
    private static final int SLICES = 8;
    private static final int TIMED_SLICES = 3;
    private static final int BATCH = 5000;

    private record Kind(String name, String keyType, Supplier<Object> keys, boolean publicId) {}

    private KeyTypes() {}

    public static void run(TestDatabase database) throws Exception {
        Map<String, Figure> costs = new HashMap<>();
        try (Snowflake ids = Snowflake.builder()
                .machineIds(PostgresLeases.in(database.dataSource()))
                .build()) {
            for (Kind kind : List.of(
                    new Kind("Snowflake", "int8", ids::nextId, false),
                    new Kind("Snowflake and public ID", "int8", ids::nextId, true),
                    new Kind("UUIDv7", "uuid", UuidV7::next, false),
                    new Kind("UUIDv4", "uuid", () -> PublicId.random().uuid(), false))) {
                costs.put(kind.name(), fill(database, kind));
            }
        }
        for (String other : List.of("Snowflake and public ID", "UUIDv7", "UUIDv4")) {
            named(costs, other).printOver(named(costs, "Snowflake"), "");
        }
    }

    private static Figure fill(TestDatabase database, Kind kind) throws Exception {
        database.execute("DROP TABLE IF EXISTS items; CREATE TABLE items (id " + kind.keyType() + " PRIMARY KEY, "
                + (kind.publicId() ? "public_id uuid UNIQUE, " : "")
                + "title text DEFAULT 'A title of ordinary length'); CHECKPOINT");
        String sql = "INSERT INTO items SELECT * FROM unnest(?" + (kind.publicId() ? ", ?)" : ")");
        List<Double> costs = new ArrayList<>();
        try (Connection connection = database.connect();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            for (int slice = 0; slice < SLICES; slice++) {
                costs.add(1e6
                        / SLICE
                        * Figure.seconds(() -> {
                            for (int row = 0; row < SLICE; row += BATCH) {
                                insert.setArray(1, connection.createArrayOf(kind.keyType(), batch(kind.keys())));
                                if (kind.publicId()) {
                                    insert.setArray(
                                            2,
                                            connection.createArrayOf(
                                                    "uuid",
                                                    batch(() ->
                                                            PublicId.random().uuid())));
                                }
                                insert.executeUpdate();
                            }
                        }));
            }
        }
        Figure cost = new Figure(kind.name(), "us a row", costs.subList(SLICES - TIMED_SLICES, SLICES));
        cost.print();
        System.out.println("    " + database.rows("""
                SELECT relname || ' ' || pg_size_pretty(pg_relation_size(oid)) FROM pg_class WHERE relname LIKE 'items%' ORDER BY 1"""));
        return cost;
    }

    private static Object[] batch(Supplier<Object> values) {
        Object[] batch = new Object[BATCH];
        Arrays.setAll(batch, unused -> values.get());
        return batch;
    }
}
