package io.firnid.benchmarks.database;

import io.firnid.benchmarks.Figure;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Map;

/** How a dry run's time grows with the referencing tables or partitions. */
public final class Planning {

    private static final List<Rekey> TABLES = List.of(Rekey.table("shop").createdAt("created_at"));

    private Planning() {}

    public static void run(TestDatabase unused) throws Exception {
        for (String kind : List.of("tables", "partitions")) {
            try (TestDatabase few = with(kind, 100);
                    TestDatabase many = with(kind, 1000)) {
                for (String way : List.of("in place", "prepared")) {
                    String name = way + ", %d " + kind;
                    Map<String, Figure> times = Figure.inRounds(
                            1,
                            3,
                            "s",
                            Map.of(
                                    name.formatted(100),
                                    () -> plan(few, way),
                                    name.formatted(1000),
                                    () -> plan(many, way)));
                    Figure.named(times, name.formatted(1000))
                            .printOver(Figure.named(times, name.formatted(100)), "about 10");
                }
            }
        }
    }

    private static TestDatabase with(String kind, int count) {
        TestDatabase database = TestDatabase.create();
        database.execute("""
                CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz NOT NULL);
                CREATE TABLE item (part int, shop_id int REFERENCES shop) PARTITION BY LIST (part);
                CREATE INDEX ON item (shop_id)""");
        database.execute("DO $$ BEGIN FOR n IN 1.." + count + " LOOP EXECUTE format('"
                + (kind.equals("tables")
                        ? "CREATE TABLE item%s (shop_id int REFERENCES shop); CREATE INDEX ON item%1$s (shop_id)"
                        : "CREATE TABLE item%s PARTITION OF item FOR VALUES IN (%1$s)")
                + "', n); COMMIT; END LOOP; END $$");
        return database;
    }

    private static double plan(TestDatabase database, String way) throws Exception {
        try (Connection connection = database.connect()) {
            // A thousand tables need more locks than a default server has, and only the plan is made here.
            Migrator migrator = Migrator.on(connection).accept("lock-table");
            return Figure.seconds(
                    () -> (way.equals("prepared") ? migrator.planPrepare(TABLES) : migrator.plan(TABLES)).sql());
        }
    }
}
