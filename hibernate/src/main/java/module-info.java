/** Snowflake keys and public IDs for Hibernate entities. */
@SuppressWarnings("module") // Some modules named after "to" are absent when this one is compiled.
module io.firnid.hibernate {
    requires transitive io.firnid.jdbc;
    requires jakarta.persistence;
    requires java.naming;
    requires org.hibernate.orm.core;
    requires static jakarta.validation;
    requires static org.jspecify;

    exports io.firnid.hibernate;

    // Hibernate makes the generators, or has Spring make them. The jdbc module reads the SQL file.
    opens io.firnid.hibernate.internal to
            io.firnid.jdbc,
            org.hibernate.orm.core,
            spring.beans,
            spring.core;

    // The constraint validators are left out: a module that provides a service does not start without its interface.
    provides org.hibernate.boot.model.TypeContributor with
            io.firnid.hibernate.internal.FirnidServices;
    provides org.hibernate.boot.spi.MetadataSourcesContributor with
            io.firnid.hibernate.internal.FirnidServices;
    provides org.hibernate.integrator.spi.Integrator with
            io.firnid.hibernate.internal.FirnidIntegrator;
    provides org.hibernate.service.spi.ServiceContributor with
            io.firnid.hibernate.internal.FirnidServices;
    provides org.hibernate.service.spi.SessionFactoryServiceContributor with
            io.firnid.hibernate.internal.FirnidServices;
}
