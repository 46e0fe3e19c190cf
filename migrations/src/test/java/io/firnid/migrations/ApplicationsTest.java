package io.firnid.migrations;

import static io.firnid.migrations.Shops.PREPARED;
import static io.firnid.migrations.Shops.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import io.firnid.hibernate.UuidV7Id;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's mappings, under Hibernate and HikariCP. */
class ApplicationsTest {

    @Entity(name = "Shop")
    static class NarrowShop {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        String name;
    }

    @Entity(name = "Item")
    static class NarrowItem {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        @ManyToOne
        @JoinColumn(name = "shop_id")
        NarrowShop shop;
    }

    @Entity(name = "Shop")
    static class UuidShop {
        @Id
        @UuidV7Id
        UUID id;

        @GeneratedPublicId
        @Column(name = "public_id")
        UUID publicId;

        String name;
    }

    @Entity(name = "Shop")
    static class SnowflakeShop {
        @Id
        @SnowflakeId
        Long id;

        @GeneratedPublicId
        @Column(name = "public_id")
        UUID publicId;

        String name;
    }

    private static final String RANDOM_KEYS = """
            CREATE TABLE shop (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), created_at timestamptz NOT NULL DEFAULT now(), name text);
            INSERT INTO shop VALUES ('5d0cbb11-7d5e-4c1b-9f6a-0c3e8a1b2f44', '2024-01-01Z', 's1')""";

    private static HikariDataSource pool(Legacy legacy, String options) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(legacy.db.url() + options);
        pool.setUsername(legacy.db.user());
        pool.setPassword(legacy.db.password());
        pool.setMaximumPoolSize(4);
        return pool;
    }

    private static SessionFactory start(HikariDataSource pool, Class<?>... entities) {
        Configuration configuration = new Configuration().setProperty("hibernate.hbm2ddl.auto", "validate");
        configuration.getProperties().put("hibernate.connection.datasource", pool);
        Stream.of(entities).forEach(configuration::addAnnotatedClass);
        return configuration.buildSessionFactory();
    }

    private static void serve(SessionFactory factory) {
        factory.inTransaction(session -> {
            NarrowShop shop = new NarrowShop();
            shop.name = "served";
            session.persist(shop);
            NarrowItem item = new NarrowItem();
            item.shop = shop;
            session.persist(item);
            session.flush();
            session.clear();
            assertThat(session.find(NarrowItem.class, item.id).shop.id).isEqualTo(shop.id);
        });
    }

    @Test
    void theOldReleaseRunsThroughAWideningWithNoFailedRequest() throws Exception {
        try (Legacy legacy = Shops.with("");
                HikariDataSource pool = pool(legacy, "?autosave=conservative")) {
            AtomicInteger served = new AtomicInteger();
            try (SessionFactory factory = start(pool, NarrowShop.class, NarrowItem.class)) {
                AtomicInteger last = new AtomicInteger(Integer.MAX_VALUE);
                List<CompletableFuture<Void>> clients = Stream.generate(() -> CompletableFuture.runAsync(
                                () -> {
                                    while (served.get() < last.get()) {
                                        serve(factory);
                                        served.incrementAndGet();
                                        LockSupport.parkNanos(10_000_000);
                                    }
                                },
                                work -> new Thread(work).start()))
                        .limit(3)
                        .toList();
                try {
                    // By then the driver has prepared each statement on the server.
                    while (served.get() < 40 && clients.stream().noneMatch(CompletableFuture::isDone)) {
                        Thread.sleep(10);
                    }
                    PREPARED.migrate(
                            legacy.migrator(),
                            Rekey.table("shop").widenOnly(),
                            Rekey.table("item").widenOnly());
                } finally {
                    last.set(served.get() + 40);
                    clients.forEach(CompletableFuture::join);
                }
            }
            assertThat(
                            legacy.text(
                                    "SELECT count(*), min(pg_typeof(shop_id)::text) FROM item JOIN shop ON shop.id = shop_id WHERE name = 'served'"))
                    .isEqualTo(served.get() + "|bigint");
            // An instance of the old release that restarts must pass its schema validation too.
            try (SessionFactory restarted = start(pool, NarrowShop.class, NarrowItem.class)) {
                serve(restarted);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theMappingOfUuidV7KeysFindsOldRowsAndAddsLaterOnes(boolean fromRandomKeys) throws Exception {
        try (Legacy legacy = new Legacy(fromRandomKeys ? RANDOM_KEYS : Shops.SCHEMA);
                HikariDataSource pool = pool(legacy, "")) {
            legacy.migrate(Rekey.table("shop").createdAt("created_at").keyType(KeyType.UUID_V7));
            try (SessionFactory factory = start(pool, UuidShop.class)) {
                factory.inTransaction(session -> {
                    UuidShop added = new UuidShop();
                    session.persist(added);
                    List<UuidShop> shops = session.createQuery("from Shop order by id", UuidShop.class)
                            .list();
                    assertThat(shops)
                            .endsWith(added)
                            .allMatch(shop -> shop.id.version() == 7 && shop.publicId.version() == 4);
                    assertThat(shops.get(0).name).isEqualTo("s1");
                });
            }
        }
    }

    @Test
    void theMappingOfSnowflakeKeysFindsARowByTheRandomKeyThatItHad() throws Exception {
        try (Legacy legacy = new Legacy(RANDOM_KEYS);
                HikariDataSource pool = pool(legacy, "")) {
            legacy.migrate(SHOP);
            try (SessionFactory factory = start(pool, SnowflakeShop.class)) {
                factory.inTransaction(session -> {
                    SnowflakeShop added = new SnowflakeShop();
                    session.persist(added);
                    SnowflakeShop old = session.createQuery("from Shop where publicId = :url", SnowflakeShop.class)
                            .setParameter("url", UUID.fromString("5d0cbb11-7d5e-4c1b-9f6a-0c3e8a1b2f44"))
                            .getSingleResult();
                    assertThat(old.name).isEqualTo("s1");
                    assertThat(old.id).isLessThan(added.id);
                });
            }
        }
    }
}
