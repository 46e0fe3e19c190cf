/** Laid over the project {@code plain}, this makes it a modular application. */
module com.example.shop {
    requires flyway.core;
    requires io.firnid.hibernate;
    requires io.firnid.migrations;
    requires jakarta.persistence;
    requires java.naming;
    requires org.hibernate.orm.core;

    opens com.example.shop to
            org.hibernate.orm.core;
    // Flyway reads the SQL files through the class loader, which sees only packages that are open to all.
    opens db.migration;
}
