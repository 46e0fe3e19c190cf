package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.internal.sql.Database;
import io.firnid.testkit.Programs;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dfirnid-test.tenants=300} runs it at full size, and {@code -Dfirnid-test.seed} with other moments and writes. */
@Tag("thorough")
class KilledTenantsTest {
    private static final int TENANTS = Integer.getInteger("firnid-test.tenants", 6);
    private static final long SEED = Long.getLong("firnid-test.seed", 1);
    private static final int KILLS = Math.max(2, TENANTS / 40);

    /** The others come after the preparation, and so are rewritten in place. */
    private static final int PREPARED = Math.max(2, TENANTS / 30);

    private static final String CATALOG = """
            SELECT concat_ws(' ', attrelid::regclass, attnum, attname, atttypid::regtype, attnotnull, pg_get_expr(adbin, adrelid))
            FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
            WHERE attrelid IN (SELECT oid FROM pg_class WHERE oid >= 16384 AND relkind = 'r') AND attnum > 0 AND NOT attisdropped
            UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE oid >= 16384
            UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname <> 'pg_catalog'
            UNION ALL SELECT concat_ws(' ', schemaname, sequencename, data_type, max_value, last_value) FROM pg_sequences
            UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
            UNION ALL SELECT proname FROM pg_proc WHERE oid >= 16384
            UNION ALL SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_'
            ORDER BY 1""";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    /** It gets the same writes, and then a plain ALTER TABLE. */
    @AutoClose
    private final TestDatabase control = TestDatabase.create();

    private final Random random = new Random(SEED);
    private int kills;
    private volatile int tenants;

    private static String schema(int tenant) {
        return "tenant_" + tenant;
    }

    @Test
    void everyTenantEndsAsAPlainAlterTableLeavesIt() throws Exception {
        addTenants(PREPARED);
        AtomicBoolean over = new AtomicBoolean();
        FutureTask<Integer> writer = new FutureTask<>(() -> write(over));
        new Thread(writer).start();
        try {
            runKilled("prepare", KILLS / 2);
            addTenants(TENANTS);
            runKilled("migrate", KILLS);
        } finally {
            over.set(true);
        }
        int writes = writer.get(1, TimeUnit.MINUTES);
        System.out.println(TENANTS + " tenants, " + kills + " kills, " + writes + " writes");
        assertThat(kills).isPositive();
        assertThat(writes).isPositive();

        inEachSchema(control, 0, TENANTS, """
                SET search_path = %s;
                ALTER TABLE customers ALTER id TYPE bigint; ALTER SEQUENCE customers_id_seq AS bigint;
                ALTER TABLE orders ALTER id TYPE bigint, ALTER customer_id TYPE bigint; ALTER SEQUENCE orders_id_seq AS bigint;
                ALTER TABLE lines ALTER id TYPE bigint, ALTER order_id TYPE bigint; ALTER SEQUENCE lines_id_seq AS bigint""");
        assertThat(database.rows(CATALOG)).isEqualTo(control.rows(CATALOG));
        for (int tenant = 0; tenant < TENANTS; tenant++) {
            String rows = ("SELECT t::text FROM %1$s.customers t UNION ALL SELECT t::text FROM %1$s.orders t"
                            + " UNION ALL SELECT t::text FROM %1$s.lines t ORDER BY 1")
                    .formatted(schema(tenant));
            assertThat(database.rows(rows)).as(schema(tenant)).isEqualTo(control.rows(rows));
        }
    }

    private void addTenants(int until) throws SQLException {
        for (TestDatabase each : List.of(database, control)) {
            inEachSchema(each, tenants, until, """
                    CREATE SCHEMA %1$s; SET search_path = %1$s;
                    CREATE TABLE customers (id serial PRIMARY KEY, name text);
                    CREATE TABLE orders (id serial PRIMARY KEY, customer_id integer NOT NULL REFERENCES customers, total numeric);
                    CREATE TABLE lines (id serial PRIMARY KEY, order_id integer REFERENCES orders ON DELETE CASCADE);
                    CREATE INDEX ON lines (order_id);
                    INSERT INTO customers (name) SELECT 'c' || n FROM generate_series(1, 20) n;
                    INSERT INTO orders (customer_id, total) SELECT n, n FROM generate_series(1, 20) n;
                    INSERT INTO lines (order_id) SELECT generate_series(1, 20)""");
        }
        tenants = until;
    }

    private static void inEachSchema(TestDatabase each, int from, int until, String sql) throws SQLException {
        try (Connection connection = each.connect()) {
            for (int tenant = from; tenant < until; tenant++) {
                new Database(connection)
                        .execute(sql.replace("%1$s", schema(tenant)).replace("%s", schema(tenant)));
            }
        }
    }

    /** Each kill comes at a random moment after the process has finished one more group or begun a new one. */
    private void runKilled(String command, int rounds) throws Exception {
        String work =
                "SELECT count(*) FILTER (WHERE attname = 'details' OR attname = 'customer_id' AND atttypid = 'int8'::regtype)"
                        + " || ' ' || count(*) FROM pg_attribute WHERE attname IN ('details', 'customer_id')";
        for (int round = 0; round <= rounds; round++) {
            String before = database.text(work);
            ProcessBuilder builder = new ProcessBuilder(
                            Programs.ofJdk("java"),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Firnid.class.getName(),
                            command,
                            "--all",
                            "--widen-only",
                            "--each-schema",
                            "tenant_*",
                            "--url",
                            database.url(),
                            "--user",
                            database.user())
                    .redirectErrorStream(true)
                    .redirectOutput(Path.of("target", "killed-tenants.log").toFile());
            builder.environment().put("PGPASSWORD", database.password());
            Process process = builder.start();
            try {
                if (round == rounds) {
                    assertThat(process.waitFor(20, TimeUnit.MINUTES)).isTrue();
                    assertThat(process.exitValue())
                            .as(Files.readString(Path.of("target", "killed-tenants.log")))
                            .isZero();
                }
                for (int i = 0;
                        i < 6000 && process.isAlive() && database.text(work).equals(before);
                        i++) {
                    Thread.sleep(250);
                }
                kills += process.waitFor(random.nextInt(Math.max(500, 10 * TENANTS)), TimeUnit.MILLISECONDS) ? 0 : 1;
            } finally {
                assertThat(process.destroyForcibly().waitFor(1, TimeUnit.MINUTES))
                        .isTrue();
            }
        }
    }

    /** Most writes go to the tenant that a runner holds a lock in. One that has to give way is not counted. */
    private int write(AtomicBoolean over) throws Exception {
        Random choices = new Random(SEED);
        int writes = 0;
        try (Connection live = database.connect();
                Connection mirror = control.connect()) {
            String busy = schema(0);
            for (int id = 100; !over.get(); id++) {
                busy = new Database(live).texts("""
                        SELECT nspname FROM pg_locks JOIN pg_class c ON c.oid = coalesce(relation, objid) JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE nspname ~ '^tenant' AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) LIMIT 1""").stream().findFirst().orElse(busy);
                String sql = """
                        INSERT INTO %1$s.orders VALUES (%2$d, 1, 0); INSERT INTO %1$s.lines VALUES (%2$d, %2$d);
                        UPDATE %1$s.customers SET name = 'c%2$d' WHERE id = %3$d; DELETE FROM %1$s.orders WHERE id = %4$d""".formatted(
                                id % 4 == 0 ? schema(choices.nextInt(tenants)) : busy,
                                id,
                                1 + choices.nextInt(20),
                                id - 1 - choices.nextInt(20));
                try {
                    new Database(live).execute(sql);
                    new Database(mirror).execute(sql);
                    writes++;
                } catch (SQLException e) {
                    assertThat(e.getSQLState()).as(e.toString()).isIn("40001", "40P01");
                }
                Thread.sleep(100);
            }
        }
        return writes;
    }
}
