package io.firnid.benchmarks.database;

import static io.firnid.benchmarks.Figure.named;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.Login;
import io.firnid.benchmarks.SmallJvm;
import io.firnid.migrations.KeyType;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Map;

/** The whole in-place run, checks and verification included, against one plain {@code UPDATE} of the same table. */
public final class InPlaceMigration {
    private static final int MILLION = 1_000_000;
    private static final String UNIT = "s a million rows";

    private InPlaceMigration() {}

    public static void run(TestDatabase database) throws Exception {
        Map<String, Figure> small = Figure.inRounds(
                0,
                3,
                UNIT,
                Map.of(
                        "migration, 1M rows", () -> migrate(database, 1, KeyType.SNOWFLAKE),
                        "plain UPDATE", () -> update(database)));
        named(small, "migration, 1M rows").printOver(named(small, "plain UPDATE"), "at most 0.55");
        Map<String, Figure> large = Figure.inRounds(
                0, 1, UNIT, Map.of("migration, 10M rows", () -> migrate(database, 10, KeyType.SNOWFLAKE)));
        named(large, "migration, 10M rows").printOver(named(small, "migration, 1M rows"), "at most 1.5");
    }

    /** The same table, to UUIDv7 keys and to Snowflake keys. */
    public static void uuid(TestDatabase database) throws Exception {
        Map<String, Figure> times = Figure.inRounds(
                0,
                3,
                UNIT,
                Map.of(
                        "UUIDv7",
                        () -> migrate(database, 1, KeyType.UUID_V7),
                        "Snowflake",
                        () -> migrate(database, 1, KeyType.SNOWFLAKE)));
        named(times, "UUIDv7").printOver(named(times, "Snowflake"), "at most 1.3");
    }

    /** Three indexes; times that follow the key only roughly, as in a table with concurrent writers. */
    public static void load(TestDatabase database, int rows) {
        database.execute("""
                DROP SCHEMA IF EXISTS firnid CASCADE;
                DROP SCHEMA public CASCADE;
                CREATE SCHEMA public;
                CREATE TABLE orders (id serial, customer integer NOT NULL, created_at timestamptz NOT NULL,
                                     status text NOT NULL, total numeric(10, 2) NOT NULL);
                INSERT INTO orders (customer, created_at, status, total)
                SELECT abs(hashint4(n) % 50000), timestamptz '2015-01-01Z' + (n * 20 + hashint4(n) % 60) * interval '1 second',
                       'delivered', n % 9000 / 10.0
                FROM generate_series(1, {rows}) n;
                ALTER TABLE orders ADD PRIMARY KEY (id);
                CREATE INDEX ON orders (customer);
                CREATE INDEX ON orders (created_at)""".replace("{rows}", Integer.toString(rows)));
        database.execute("VACUUM ANALYZE orders");
        database.execute("CHECKPOINT");
    }

    private static double update(TestDatabase database) throws Exception {
        load(database, MILLION);
        database.execute("ALTER TABLE orders ADD new_id bigint");
        return Figure.seconds(() -> database.execute("UPDATE orders SET new_id = id"));
    }

    private static double migrate(TestDatabase database, int millions, KeyType type) throws Exception {
        load(database, millions * MILLION);
        return SmallJvm.run(database, InPlaceMigration.class, type.name()).get(0) / millions;
    }

    /** The migration itself, in a JVM with a 64 MB heap. Prints its seconds. */
    public static void main(String[] arguments) throws Exception {
        try (Connection connection = Login.dataSource().getConnection()) {
            List<Rekey> tables =
                    List.of(Rekey.table("orders").createdAt("created_at").keyType(KeyType.valueOf(arguments[0])));
            System.out.println(Figure.seconds(() -> Migrator.on(connection).migrate(tables, Progress.NONE)));
        }
    }
}
