package com.example.shop;

import io.firnid.Snowflake;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Migrates the database at a JDBC URL, and saves an order. */
public final class Shop {
    private Shop() {}

    public static void main(String[] arguments) {
        if (!Snowflake.class.getModule().isNamed()) {
            throw new IllegalStateException("Firnid is not on the module path.");
        }
        String url = arguments[0];
        Flyway.configure().dataSource(url, null, null).load().migrate();
        try (SessionFactory factory = new Configuration()
                .addAnnotatedClass(Order.class)
                .setProperty("jakarta.persistence.jdbc.url", url)
                .setProperty("hibernate.hbm2ddl.auto", "validate")
                .buildSessionFactory()) {
            factory.inTransaction(session -> session.persist(new Order()));
        }
    }
}
