package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.OnlineMigrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A parent with children, a junction table and a self-reference, owned by an ordinary role that does not own the firnid
 * schema. Beside each reference stands the name of the row that it should reach.
 */
final class Shop implements AutoCloseable {
    static final List<Rekey> TABLES = List.of(
            Rekey.table("customers").createdAt("created_at"),
            Rekey.table("orders").createdAt("created_at"));

    private static final String SCHEMA = """
            CREATE TABLE customers (
              id serial PRIMARY KEY, name text NOT NULL UNIQUE, lane int NOT NULL,
              referrer_id int REFERENCES customers ON DELETE SET NULL ON UPDATE CASCADE, referrer text,
              created_at timestamptz NOT NULL DEFAULT now(), touched int NOT NULL DEFAULT 0);
            CREATE TABLE orders (
              id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE, lane int NOT NULL,
              customer_id int NOT NULL REFERENCES customers ON DELETE CASCADE ON UPDATE CASCADE, customer text,
              created_at timestamptz NOT NULL DEFAULT now());
            CREATE TABLE watches (
              customer_id int REFERENCES customers ON DELETE CASCADE ON UPDATE CASCADE,
              order_id int REFERENCES orders ON DELETE CASCADE,
              customer text, "order" text, PRIMARY KEY (customer_id, order_id));
            CREATE INDEX ON customers (referrer_id) WHERE referrer_id IS NOT NULL;
            CREATE INDEX ON orders (customer_id, created_at DESC);
            CREATE INDEX ON watches (order_id);
            INSERT INTO customers (name, lane, referrer_id, referrer, created_at)
              SELECT 'c' || i, i % 4, CASE WHEN i > 4 THEN i - 4 END, 'c' || i - 4, timestamptz '2024-01-01Z' - i * interval '1 hour'
              FROM generate_series(1, ROWS) i;
            INSERT INTO orders (name, lane, customer_id, customer, created_at)
              SELECT 'o' || id || '.' || n, lane, id, name, created_at FROM customers, generate_series(1, 2) n;
            INSERT INTO watches SELECT customer_id, id, customer, name FROM orders;
            CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.touched := OLD.touched + 1; RETURN NEW; END';
            CREATE TRIGGER touch BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION touch();
            """;

    final TestDatabase db;
    final PGSimpleDataSource owner;

    Shop(int customers) throws SQLException {
        this(TestDatabase.create(), customers);
    }

    Shop(TestDatabase db, int customers) throws SQLException {
        this(db, SCHEMA.replace("ROWS", String.valueOf(customers)));
    }

    Shop(TestDatabase db, String schema) throws SQLException {
        this.db = db;
        owner = db.createRole();
        db.execute(FirnidSchema.sql() + "; GRANT CREATE ON SCHEMA public TO " + owner.getUser());
        execute(schema);
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = owner.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    <T> T online(Function<OnlineMigrator, T> work) {
        return with(migrator -> work.apply(migrator.online()));
    }

    <T> T with(Function<Migrator, T> work) {
        try (Connection connection = owner.getConnection()) {
            return work.apply(Migrator.on(connection));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Plan migrate(Phase through) {
        return migrate(TABLES, through);
    }

    Plan migrate(List<Rekey> tables, Phase through) {
        return online(online -> online.migrate(tables, through, Progress.NONE));
    }

    OnlineStatus status() {
        return online(OnlineMigrator::status).get(0);
    }

    /** Every column, index, constraint, trigger and function of the user's schema. */
    List<String> catalog() {
        return db.rows("""
                WITH t AS (SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r')
                SELECT concat_ws(' ', attrelid::regclass, attname, atttypid::regtype, attnotnull, attidentity, pg_get_expr(adbin, adrelid))
                FROM pg_attribute JOIN t ON t.oid = attrelid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
                WHERE attnum > 0 AND NOT attisdropped
                UNION ALL SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisreplident, indisclustered) FROM pg_index JOIN t ON t.oid = indrelid
                UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(k.oid), obj_description(k.oid, 'pg_constraint'))
                FROM pg_constraint k JOIN t ON t.oid = conrelid
                UNION ALL SELECT concat_ws(' ', pg_get_triggerdef(oid), tgenabled, obj_description(oid, 'pg_trigger')) FROM pg_trigger WHERE NOT tgisinternal
                UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
                ORDER BY 1""");
    }

    /** Requires that every reference of one generation reaches the row that its writer meant. */
    void assertReferencesRight(Release release) {
        assertThat(db.rows(release.sql("""
                SELECT o.name FROM orders o LEFT JOIN customers c ON c.<key> = o.<customer> WHERE c.name IS DISTINCT FROM o.customer
                UNION ALL
                SELECT c.name FROM customers c LEFT JOIN customers r ON r.<key> = c.<referrer>
                WHERE r.name IS DISTINCT FROM (SELECT name FROM customers WHERE name = c.referrer)
                UNION ALL
                SELECT w.customer FROM watches w LEFT JOIN customers c ON c.<key> = w.<customer> LEFT JOIN orders o ON o.<key> = w.<order>
                WHERE (c.name, o.name) IS DISTINCT FROM (w.customer, w."order")"""))).isEmpty();
    }

    /** Requires that no row is empty, and that Firnid's own verification passes. */
    void assertMigrated() throws SQLException {
        assertReferencesRight(Release.NEW);
        for (String table : List.of("customers", "orders")) {
            assertThat(db.number("SELECT count(*) FROM " + table + " WHERE snowflake_id IS NULL OR public_id IS NULL"))
                    .isZero();
            assertThat(db.text("SELECT bool_and(firnid.id_time(snowflake_id) - created_at BETWEEN '0' AND '1 ms') FROM "
                            + table + " WHERE created_at < '2024-01-02Z'"))
                    .isEqualTo("t");
        }
        assertThat(catalog()).noneMatch(line -> line.contains("NOT VALID") || line.matches("CREATE.* INDEX .* f . ."));
        try (Connection connection = owner.getConnection()) {
            assertThat(Migrator.on(connection).verify(TABLES).problems()).isEmpty();
        }
    }

    @Override
    public void close() {
        db.close();
    }
}
