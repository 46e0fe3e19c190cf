package io.firnid.benchmarks.database;

import io.firnid.benchmarks.Figure;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What it costs a dry run to look for the holders of a key among 500 tables, one of them with ten million rows. */
public final class UndeclaredReferences {
    private static final String SHOP = """
            CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT now());
            INSERT INTO shop SELECT FROM generate_series(1, 10000)""";

    /** Each table has all that must be searched for rare values: a reference that is NULL, a type and an ID, and JSON. */
    private static final String ROWS = """
            SELECT n AS id, NULL::bigint AS shop_id, 'Invoice' AS subject_type, n + 20000 AS subject_id, n % 7 AS quantity,
              md5(n::text) AS remark, jsonb_build_object('colour', 'red', 'size', n % 5) AS details
            FROM generate_series(1, <rows>) n""";

    private UndeclaredReferences() {}

    public static void run(TestDatabase alone) throws Exception {
        try (TestDatabase among = TestDatabase.create()) {
            alone.execute(SHOP);
            among.execute(SHOP);
            among.execute("CREATE TABLE large AS " + ROWS.replace("<rows>", "10000000"));
            for (int i = 2; i < 500; i++) {
                among.execute("CREATE TABLE other" + i + " AS "
                        + (i % 10 == 0
                                        ? ROWS
                                        : "SELECT n AS id, n % 7 AS quantity, n * 13 AS amount, md5(n::text) AS remark, now() AS at FROM generate_series(1, <rows>) n")
                                .replace("<rows>", "2000"));
            }
            among.execute("VACUUM ANALYZE");
            Map<String, Figure> times = Figure.inRounds(
                    1,
                    5,
                    "s",
                    Map.of(
                            "dry run, the table alone",
                            () -> plan(alone),
                            "dry run, among 500 tables",
                            () -> plan(among)));
            System.out.printf(
                    Locale.ROOT,
                    "  => the other tables add %.2f s (target: under 5)%n",
                    Figure.named(times, "dry run, among 500 tables").median()
                            - Figure.named(times, "dry run, the table alone").median());
        }
    }

    private static double plan(TestDatabase database) throws Exception {
        try (Connection connection = database.connect()) {
            return Figure.seconds(() ->
                    Migrator.on(connection).plan(List.of(Rekey.table("shop").createdAt("created_at"))));
        }
    }
}
