package io.firnid.benchmarks.operations;

import io.firnid.benchmarks.Figure;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;

/** Widening schemas of three small tables: in one process against a shell loop, and among 3,000 against among 300. */
public final class ManyTenants {
    private static final int LOOP_SAMPLE = 6;
    private static final int SAMPLE = 30;

    private ManyTenants() {}

    public static void run(TestDatabase few) throws Exception {
        load(few, 300);
        double loop = 0;
        for (int tenant = 1; tenant <= LOOP_SAMPLE; tenant++) {
            String schema = "tenant_" + tenant;
            loop += Commands.firnid(
                    few,
                    "migrate",
                    "--widen-only",
                    "--table",
                    schema + ".customers",
                    "--table",
                    schema + ".orders",
                    "--table",
                    schema + ".lines");
        }
        try (TestDatabase many = TestDatabase.create()) {
            load(many, 3000);
            try (Connection one = few.connect();
                    Connection other = many.connect()) {
                Iterator<MigrationEngine> amongFew = tenants(one);
                Iterator<MigrationEngine> amongMany = tenants(other);
                Map<String, Figure> times = Figure.inRounds(
                        6,
                        SAMPLE,
                        "s",
                        Map.of(
                                "a tenant among 300",
                                () -> widen(amongFew.next()),
                                "a tenant among 3,000",
                                () -> widen(amongMany.next())));
                Figure.named(times, "a tenant among 3,000")
                        .printOver(Figure.named(times, "a tenant among 300"), "at most 1.5");
            }
        }
        try (TestDatabase fresh = TestDatabase.create()) {
            load(fresh, 300);
            double whole = Commands.firnid(fresh, "migrate", "--all", "--widen-only", "--each-schema", "tenant_*");
            System.out.printf(
                    Locale.ROOT,
                    "  300 tenants in one command %.0f s; the loop %.2f s a tenant, from %d of them%n  => one command / loop = %.2f (target: at most 0.2)%n",
                    whole,
                    loop / LOOP_SAMPLE,
                    LOOP_SAMPLE,
                    whole / (300 * loop / LOOP_SAMPLE));
        }
    }

    private static Iterator<MigrationEngine> tenants(Connection connection) {
        return new MigrationEngine(connection, RunOptions.DEFAULT.with(Flag.PREPARE_IF_LARGE, true))
                .eachSchema("tenant_*").values().stream()
                        .filter(tenant -> !tenant.narrowTables().isEmpty())
                        .limit(6 + SAMPLE)
                        .toList()
                        .iterator();
    }

    /** What the command does for each schema. */
    private static double widen(MigrationEngine tenant) throws Exception {
        return Figure.seconds(
                () -> tenant.groups(tenant.narrowTables()).forEach(group -> tenant.migrate(group, Progress.NONE)));
    }

    private static void load(TestDatabase database, int tenants) {
        database.execute("""
                DO $$ BEGIN FOR n IN 1..%d LOOP
                  EXECUTE format('CREATE SCHEMA tenant_%%1$s; SET LOCAL search_path = tenant_%%1$s; SET LOCAL synchronous_commit = off', n);
                  CREATE TABLE customers (id serial PRIMARY KEY, name varchar(100));
                  CREATE TABLE orders (id serial PRIMARY KEY, customer_id integer NOT NULL REFERENCES customers, total numeric(10, 2));
                  CREATE TABLE lines (id serial PRIMARY KEY, order_id integer NOT NULL REFERENCES orders);
                  INSERT INTO customers (name) SELECT 'c' || generate_series(1, 100);
                  INSERT INTO orders (customer_id, total) SELECT generate_series(1, 100), 9.5;
                  INSERT INTO lines (order_id) SELECT generate_series(1, 100);
                  COMMIT;
                END LOOP; END $$""".formatted(tenants));
        database.execute(
                "ANALYZE pg_class, pg_attribute, pg_attrdef, pg_constraint, pg_depend, pg_index, pg_namespace, pg_trigger, pg_type");
    }
}
