package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import java.time.Instant;
import org.flywaydb.core.Flyway;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ShopTest {
    private static final String URL = System.getProperty("database.url");
    private static SessionFactory factory;

    @BeforeAll
    static void migrateAndStart() {
        flyway().migrate();
        factory = new Configuration()
                .addAnnotatedClass(Order.class)
                .setProperty("jakarta.persistence.jdbc.url", URL)
                .setProperty("hibernate.hbm2ddl.auto", "validate")
                .buildSessionFactory();
    }

    @AfterAll
    static void stop() {
        factory.close();
    }

    @Test
    void aSavedOrderIsFoundByItsPublicId() {
        Order saved = new Order();
        factory.inTransaction(session -> session.persist(saved));

        try (Session session = factory.openSession()) {
            assertThat(session.bySimpleNaturalId(Order.class).load(saved.publicId).id)
                    .isEqualTo(saved.id)
                    .isGreaterThan(Layout.DEFAULT.lowestId(saved.createdAt.minusSeconds(1)));
        }
    }

    @Test
    void anOldOrderHasAKeyFromItsTimeAndKeepsItsLines() {
        try (Session session = factory.openSession()) {
            long key = session.createNativeQuery("SELECT order_id FROM order_lines WHERE product = 'mug'", Long.class)
                    .getSingleResult();

            assertThat(session.find(Order.class, key).customer).isEqualTo("second");
            assertThat(Layout.DEFAULT.decode(key).time()).isEqualTo(Instant.parse("2021-01-01T00:00:00Z"));
        }
    }

    @Test
    void theNextStartAcceptsTheChecksumAndMigratesNothing() {
        assertThat(flyway().migrate().migrationsExecuted).isZero();
    }

    private static Flyway flyway() {
        return Flyway.configure().dataSource(URL, null, null).load();
    }
}
