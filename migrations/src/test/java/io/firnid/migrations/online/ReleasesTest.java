package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.Phase;
import io.firnid.testkit.TestDatabase;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

/** The releases of the manual's walk-through, with Hibernate's old and new mappings at work at once. */
class ReleasesTest {
    // The manual's two remedies for the RETURNING * with which the driver fetches an IDENTITY key; each release tries
    // one.
    private static final Map<String, String> NAMED_KEYS = Map.of("hibernate.jdbc.use_get_generated_keys", "false");
    private static final Map<String, String> DRIVER_RETRIES = Map.of("hibernate.connection.autosave", "conservative");

    static class V3__Switch_customer_keys extends CustomerKeys {
        @Override
        protected Phase through() {
            return Phase.SWITCH;
        }
    }

    static class V4__Retire_old_customer_keys extends CustomerKeys {
        @Override
        protected Phase through() {
            return Phase.CONTRACT;
        }
    }

    /** An application that validates its schema, and then serves until it is closed. It never retries. */
    private static final class Instance implements AutoCloseable {
        private final AtomicLong served = new AtomicLong();
        private final CompletableFuture<Void> running;
        private volatile boolean stopping;

        Instance(
                TestDatabase db,
                Map<String, String> settings,
                Consumer<SessionFactory> request,
                Class<?> customer,
                Class<?> purchase)
                throws InterruptedException {
            Configuration configuration = new Configuration()
                    .addAnnotatedClass(customer)
                    .addAnnotatedClass(purchase)
                    .setProperty("hibernate.connection.url", db.url())
                    .setProperty("hibernate.connection.username", db.user())
                    .setProperty("hibernate.connection.password", db.password())
                    .setProperty("hibernate.hbm2ddl.auto", "validate");
            settings.forEach(configuration::setProperty);
            running = CompletableFuture.runAsync(
                    () -> {
                        try (SessionFactory factory = configuration.buildSessionFactory()) {
                            while (!stopping) {
                                request.accept(factory);
                                served.incrementAndGet();
                                LockSupport.parkNanos(10_000_000);
                            }
                        }
                    },
                    work -> new Thread(work).start());
            awaitRequests();
        }

        /** Enough for the driver to have prepared each statement on the server. */
        void awaitRequests() throws InterruptedException {
            long wanted = served.get() + 20;
            while (served.get() < wanted && !running.isDone()) {
                Thread.sleep(10);
            }
            running.getNow(null);
        }

        @Override
        public void close() {
            stopping = true;
            running.join();
        }
    }

    private static void deploy(TestDatabase db, String version) {
        Flyway.configure()
                .dataSource(db.dataSource())
                .baselineOnMigrate(true)
                .javaMigrations(
                        new V2__Add_customer_keys(), new V3__Switch_customer_keys(), new V4__Retire_old_customer_keys())
                .target(version)
                .load()
                .migrate();
    }

    private static void assertEveryPurchaseReachesItsBuyer(TestDatabase db, String join) {
        assertThat(db.rows("SELECT buyer FROM purchases LEFT JOIN customers c ON " + join
                        + " WHERE name IS DISTINCT FROM buyer"))
                .isEmpty();
    }

    @Test
    void threeReleasesChangeTheKeyAndNoRequestFails() throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            db.execute("""
                    CREATE TABLE customers (id serial PRIMARY KEY, name text, created_at timestamptz NOT NULL DEFAULT now());
                    CREATE TABLE purchases (id serial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, buyer text);
                    INSERT INTO customers (name, created_at) SELECT 'old ' || i, now() - i * interval '1 day' FROM generate_series(1, 500) i;
                    INSERT INTO purchases (customer_id, buyer) SELECT id, name FROM customers""");
            try (Instance old = new Instance(
                    db, NAMED_KEYS, OldRelease::serve, OldRelease.Customer.class, OldRelease.Purchase.class)) {
                deploy(db, "2");
                try (Instance fresh = new Instance(
                        db, DRIVER_RETRIES, NewRelease::serve, NewRelease.Customer.class, NewRelease.Purchase.class)) {
                    deploy(db, "3");
                    old.awaitRequests();
                    fresh.awaitRequests();
                    old.close();
                    assertEveryPurchaseReachesItsBuyer(db, "c.id = customer_id");
                    deploy(db, "4");
                    fresh.awaitRequests();
                }
            }
            assertEveryPurchaseReachesItsBuyer(db, "c.snowflake_id = customer_id_snowflake");
            assertThat(db.rows("SELECT DISTINCT left(name, 3), id IS NULL FROM customers"))
                    .containsExactlyInAnyOrder("old|f", "new|f", "new|t");
        }
    }
}
