package io.firnid.benchmarks.operations;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.testkit.TestDatabase;
import java.util.Map;

/** {@code firnid map} in a heap of 64 MB, against psql's copy of the same columns. */
public final class KeyMapExport {
    private KeyMapExport() {}

    public static void run(TestDatabase database) throws Exception {
        InPlaceMigration.load(database, 1);
        Commands.firnid(database, "migrate", "--table", "orders", "--created-at", "created_at");
        // The map reads no index, and rows in the migrated shape load far faster than they migrate.
        database.execute("ALTER TABLE orders DROP CONSTRAINT orders_pkey; TRUNCATE orders");
        database.rows("SELECT indexrelid::regclass FROM pg_index WHERE indrelid = 'orders'::regclass")
                .forEach(index -> database.execute("DROP INDEX " + index));
        database.execute("""
                INSERT INTO orders (id, legacy_id, public_id, customer, created_at, status, total)
                SELECT 3000000000000000000 + n, n, lpad(to_hex(n), 32, 'a')::uuid, 1, now(), 'delivered', 9.5 FROM generate_series(1, 10000000) n;
                ALTER TABLE orders ADD PRIMARY KEY (id)""");
        database.execute("VACUUM orders");
        Map<String, Figure> times = Figure.inRounds(
                0,
                2,
                "s",
                Map.of(
                        "firnid map", () -> Commands.firnid(database, "map", "--table", "orders"),
                        "psql",
                                () -> Commands.psql(
                                        database,
                                        "\\copy (SELECT legacy_id, id, public_id FROM orders) TO STDOUT CSV HEADER")));
        Figure.named(times, "firnid map").printOver(Figure.named(times, "psql"), "at most 2");
    }
}
