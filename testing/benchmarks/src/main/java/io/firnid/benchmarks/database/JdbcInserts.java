package io.firnid.benchmarks.database;

import static io.firnid.benchmarks.Figure.named;

import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.benchmarks.Figure;
import io.firnid.jdbc.KeyedTable;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The insert helper against the same batch written out, both making both IDs for each row. */
public final class JdbcInserts {
    private static final int ROWS = 1_000_000;
    private static final int BATCH = 1000;
    private static final String TITLE = "A title of ordinary length";

    private JdbcInserts() {}

    public static void run(TestDatabase database) throws Exception {
        database.execute(
                "CREATE TABLE items (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, title text, quantity integer)");
        try (Snowflake ids = Snowflake.builder()
                        .machineIds(PostgresLeases.in(database.dataSource()))
                        .build();
                Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            Map<String, Figure> rates = Figure.inRounds(
                    0,
                    3,
                    "thousand rows/s",
                    Map.of(
                            "KeyedTable", () -> rate(database, connection, () -> withHelper(connection, ids)),
                            "written out", () -> rate(database, connection, () -> writtenOut(connection, ids))));
            named(rates, "KeyedTable").printOver(named(rates, "written out"), "0.95");
        }
    }

    private static double rate(TestDatabase database, Connection connection, Figure.Work inserts) throws Exception {
        database.execute("TRUNCATE items; CHECKPOINT");
        return ROWS
                / 1e3
                / Figure.seconds(() -> {
                    inserts.run();
                    connection.commit();
                });
    }

    private static void withHelper(Connection connection, Snowflake ids) throws SQLException {
        List<Object[]> rows = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            rows.add(new Object[] {TITLE, row});
        }
        KeyedTable.of(ids, "items", "title", "quantity").insertAll(connection, rows);
    }

    private static void writtenOut(Connection connection, Snowflake ids) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO items VALUES (?, ?, ?, ?)")) {
            for (int row = 0; row < ROWS; row++) {
                insert.setLong(1, ids.nextId());
                insert.setObject(2, PublicId.random().uuid());
                insert.setString(3, TITLE);
                insert.setInt(4, row);
                insert.addBatch();
                if ((row + 1) % BATCH == 0) {
                    insert.executeBatch();
                }
            }
        }
    }
}
