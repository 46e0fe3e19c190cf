package io.firnid.benchmarks.online;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.Login;
import io.firnid.benchmarks.SmallJvm;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/** The fill of a table that nobody else writes, and the one statement that it is measured against. */
public final class QuietFill {
    private QuietFill() {}

    /** Seconds a million rows, for one {@code UPDATE} that sets the same columns. */
    static double update(TestDatabase database, int rows, boolean publicId) throws Exception {
        InPlaceMigration.load(database, rows);
        long before = heap(database);
        database.execute("ALTER TABLE orders ADD new_id bigint" + (publicId ? ", ADD public_id uuid" : ""));
        double seconds = Figure.seconds(() -> database.execute(
                "UPDATE orders SET new_id = id" + (publicId ? ", public_id = gen_random_uuid()" : "")));
        System.out.printf(
                Locale.ROOT,
                "    UPDATE%s: %.1f s, heap %.2fx%n",
                publicId ? " with public ID" : "",
                seconds,
                (double) heap(database) / (double) before);
        return seconds * 1e6 / rows;
    }

    /** Seconds a million rows for the fill phase. The runner has a 64 MB heap, and goes on through switch. */
    static double fill(TestDatabase database, int rows, boolean publicId) throws Exception {
        InPlaceMigration.load(database, rows);
        long before = heap(database);
        List<Double> seconds = SmallJvm.run(database, QuietFill.class, String.valueOf(publicId));
        double grown = (double) heap(database) / (double) before;
        // What the new columns themselves take, which no fill can avoid.
        database.execute("CREATE UNLOGGED TABLE packed AS TABLE orders");
        double packed = (double) database.number("SELECT pg_relation_size('packed')") / (double) before;
        System.out.printf(
                Locale.ROOT,
                "    online%s: expand %.1f s, fill %.1f s, the rest through switch %.1f s, heap %.2fx (a packed copy %.2fx)%n",
                publicId ? " with public ID" : "",
                seconds.get(0),
                seconds.get(1),
                seconds.get(2),
                grown,
                packed);
        return seconds.get(1) * 1e6 / rows;
    }

    /** The runner. Prints the seconds that it took to reach each of three phases. */
    public static void main(String[] arguments) throws Exception {
        Rekey orders = Rekey.table("orders").createdAt("created_at");
        List<Rekey> tables = List.of(Boolean.parseBoolean(arguments[0]) ? orders : orders.withoutPublicId());
        try (Connection connection = Login.dataSource().getConnection()) {
            for (Phase phase : List.of(Phase.EXPAND, Phase.FILL, Phase.SWITCH)) {
                System.out.println(
                        Figure.seconds(() -> Migrator.on(connection).online().migrate(tables, phase, Progress.NONE)));
            }
        }
    }

    private static long heap(TestDatabase database) {
        return database.number("SELECT pg_relation_size('orders')");
    }
}
