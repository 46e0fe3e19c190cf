package io.firnid.hibernate;

import static io.firnid.hibernate.Fixture.assertFresh;
import static io.firnid.hibernate.Fixture.byUrl;
import static io.firnid.hibernate.Fixture.machineOf;
import static io.firnid.hibernate.Fixture.persist;
import static io.firnid.hibernate.Fixture.settings;
import static io.firnid.hibernate.Fixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Persistence;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeasingTest {
    private final TestDatabase database = TestDatabase.create();

    @AfterEach
    void drop() {
        database.close();
    }

    /** The machine ID that another node would get from a database now. */
    private static int nextFreeMachine(TestDatabase store) {
        try (Snowflake other = Snowflake.builder()
                .machineIds(PostgresLeases.in(store.dataSource()))
                .build()) {
            return machineOf(other.nextId());
        }
    }

    private static boolean hasLeases(TestDatabase store) {
        return store.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'firnid'") == 1;
    }

    private void assertLeases(SessionFactory factory, TestDatabase store) {
        long key = persist(factory, new Invoice()).id;
        assertFresh(key);
        assertThat(nextFreeMachine(store)).isNotEqualTo(machineOf(key));
    }

    @Test
    void jpaBootstrapNeedsOnlyAUrl() {
        Map<String, String> jdbc = Map.of(
                "jakarta.persistence.jdbc.url", database.url(),
                "jakarta.persistence.jdbc.user", database.user(),
                "jakarta.persistence.jdbc.password", database.password());
        try (EntityManagerFactory factory = Persistence.createEntityManagerFactory("invoices", jdbc);
                EntityManager manager = factory.createEntityManager()) {
            Invoice invoice = new Invoice();
            manager.getTransaction().begin();
            manager.persist(invoice);
            manager.getTransaction().commit();
            assertFresh(invoice.id);
            assertThat(nextFreeMachine(database)).isNotEqualTo(machineOf(invoice.id));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "org.hibernate.engine.jdbc.connections.internal.DriverManagerConnectionProviderImpl, hibernate.connection.pool_size",
        "hikari, hibernate.hikari.maximumPoolSize"
    })
    void aPoolOfOneThatIsBusyInARolledBackTransactionDoesNotStopRenewals(String pool, String size) throws Exception {
        Map<String, Object> settings =
                byUrl(database, "hibernate.connection.provider_class", pool, size, "1", "firnid.lease-duration", "2s");
        try (SessionFactory factory = start(settings, Invoice.class);
                Session session = factory.openSession()) {
            session.beginTransaction();
            session.persist(new Invoice());
            session.flush();
            Thread.sleep(2500);
            Invoice late = new Invoice();
            session.persist(late);
            session.getTransaction().rollback();
            assertFresh(late.id);
        }
    }

    @Test
    void aDataSourceIsLeasedFromWithHibernatesCredentials() {
        var anonymous = database.dataSource();
        anonymous.setUser("nobody");
        Map<String, Object> settings = settings(
                "hibernate.connection.datasource", anonymous,
                "hibernate.connection.username", database.user(),
                "hibernate.connection.password", database.password());
        try (SessionFactory factory = start(settings, Invoice.class)) {
            assertLeases(factory, database);
        }
    }

    @Test
    void twoFactoriesInOneJvmHaveTwoMachineIds() {
        try (SessionFactory one = start(byUrl(database), Invoice.class);
                SessionFactory two =
                        start(settings("hibernate.connection.datasource", database.dataSource()), Invoice.class)) {
            assertThat(machineOf(persist(one, new Invoice()).id))
                    .isNotEqualTo(machineOf(persist(two, new Invoice()).id));
        }
    }

    @Test
    void closingTheFactoryReleasesTheLease() {
        Map<String, Object> pinned = byUrl(database, "firnid.machine-id", "7", "firnid.lease-duration", "10m");
        for (int run = 0; run < 2; run++) {
            try (SessionFactory factory = start(pinned, Invoice.class)) {
                assertThat(machineOf(persist(factory, new Invoice()).id)).isEqualTo(7);
            }
        }
    }

    @Test
    void aFailedStartReleasesTheLease() {
        Map<String, Object> pinned = byUrl(database, "firnid.machine-id", "7", "firnid.lease-duration", "10m");
        pinned.put("hibernate.hbm2ddl.auto", "validate");
        assertThatThrownBy(() -> start(pinned, Invoice.class)).hasMessageContaining("missing table");
        pinned.put("hibernate.hbm2ddl.auto", "update");
        try (SessionFactory factory = start(pinned, Invoice.class)) {
            assertThat(machineOf(persist(factory, new Invoice()).id)).isEqualTo(7);
        }
    }

    static final class Tenants extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String> {
        private final transient Supplier<DataSource> any;
        private final transient DataSource tenant;

        Tenants(Supplier<DataSource> any, DataSource tenant) {
            this.any = any;
            this.tenant = tenant;
        }

        @Override
        protected DataSource selectAnyDataSource() {
            return any.get();
        }

        @Override
        protected DataSource selectDataSource(String name) {
            return tenant;
        }
    }

    @Test
    void multiTenancyLeasesWhereAnyConnectionLeadsAndSaysSo() {
        Tenants tenants = new Tenants(database::dataSource, database.dataSource());
        try (Warnings warnings = new Warnings();
                SessionFactory factory =
                        start(settings("hibernate.multi_tenant_connection_provider", tenants), Invoice.class);
                Session session =
                        factory.withOptions().tenantIdentifier((Object) "a").openSession()) {
            Invoice invoice = new Invoice();
            session.beginTransaction();
            session.persist(invoice);
            session.getTransaction().commit();
            assertThat(nextFreeMachine(database)).isNotEqualTo(machineOf(invoice.id));
            assertThat(warnings.messages)
                    .singleElement()
                    .asString()
                    .contains(database.name(), "firnid.lease-data-source");
        }
    }

    @Test
    void multiTenancyNeverTakesItsNextLeaseFromAnotherDatabase() {
        try (TestDatabase other = TestDatabase.create()) {
            AtomicReference<TestDatabase> any = new AtomicReference<>(database);
            Tenants tenants = new Tenants(() -> any.get().dataSource(), database.dataSource());
            Map<String, Object> settings =
                    settings("hibernate.multi_tenant_connection_provider", tenants, "firnid.lease-duration", "2s");
            try (SessionFactory factory = start(settings, Invoice.class);
                    Session session =
                            factory.withOptions().tenantIdentifier((Object) "a").openSession()) {
                any.set(other);
                database.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                        + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
                assertThatThrownBy(() -> {
                            for (int i = 0; i < 300; i++) {
                                session.persist(new Invoice());
                                Thread.sleep(100);
                            }
                        })
                        .hasStackTraceContaining("another database");
                assertThat(hasLeases(other)).isFalse();
            }
        }
    }

    @Test
    void leasesCanComeFromADatabaseOfTheirOwn() {
        try (TestDatabase store = TestDatabase.create();
                SessionFactory factory = start(
                        byUrl(database, HibernateSettings.LEASE_DATA_SOURCE, store.dataSource()), Invoice.class)) {
            assertLeases(factory, store);
            assertThat(hasLeases(database)).isFalse();
        }
    }

    @Entity(name = "Plain")
    static class Plain {
        @Id
        Long id;
    }

    @Test
    void aFactoryThatNeedsNoKeysTakesNoLease() {
        start(byUrl(database), Plain.class).close();
        try (SessionFactory replica = start(byUrl(database, "firnid.read-only", "true"), Invoice.class)) {
            assertThatThrownBy(() -> persist(replica, new Invoice())).hasMessageContaining("read-only");
        }
        assertThat(hasLeases(database)).isFalse();
    }

    @Test
    void aGivenGeneratorIsUsedAndLeftOpen() {
        try (Snowflake ids =
                Snowflake.builder().machineIds(MachineIds.fixed(99)).build()) {
            Map<String, Object> settings = byUrl(database);
            settings.put(HibernateSettings.ID_SOURCE, ids);
            try (SessionFactory factory = start(settings, Invoice.class)) {
                assertThat(machineOf(persist(factory, new Invoice()).id)).isEqualTo(99);
            }
            assertFresh(ids.nextId());
        }
    }

    public static final class Counter implements LongSupplier, AutoCloseable {
        static final AtomicBoolean CLOSED = new AtomicBoolean();
        private long last;

        @Override
        public long getAsLong() {
            return ++last;
        }

        @Override
        public void close() {
            CLOSED.set(true);
        }
    }

    @Test
    void aSourceNamedByClassIsMadeAndClosedByTheFactory() {
        try (SessionFactory factory =
                start(byUrl(database, "firnid.id-source", Counter.class.getName()), Invoice.class)) {
            assertThat(persist(factory, new Invoice()).id).isOne();
            assertThat(Counter.CLOSED).isFalse();
        }
        assertThat(Counter.CLOSED).isTrue();
    }

    @Test
    void aLayoutOtherThanTheMigrationsIsRefusedWhateverTheStore() throws SQLException {
        try (Connection connection = database.connect()) {
            FirnidSchema.install(connection);
        }
        database.execute("SELECT firnid.use_layout('default', '2010-01-01Z', 41, 0, 10, 12)");
        Map<String, Object> settings = byUrl(database, "firnid.store", "none", "firnid.machine-id", "3");
        assertThatThrownBy(() -> start(settings, Invoice.class))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("2010-01-01", Layout.DEFAULT.toString(), "firnid.layout");
        try (Snowflake given =
                Snowflake.builder().machineIds(MachineIds.fixed(3)).build()) {
            assertThatThrownBy(() -> start(byUrl(database, HibernateSettings.ID_SOURCE, given), Invoice.class))
                    .hasMessageContaining("2010-01-01");
        }
        settings.put("firnid.epoch", "2010-01-01");
        start(settings, Invoice.class).close();
    }

    @Test
    void anotherDatabaseIsToldWhatToSetAndThenWorks() {
        Map<String, Object> settings = settings("hibernate.connection.url", "jdbc:hsqldb:mem:" + database.name());
        assertThatThrownBy(() -> start(settings, Invoice.class))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("PostgreSQL", "firnid.machine-id");
        settings.put("firnid.machine-id", "1");
        try (SessionFactory factory = start(settings, Invoice.class)) {
            Invoice invoice = persist(factory, new Invoice());
            assertThat(factory.<Object>fromSession(session -> session.find(Invoice.class, invoice.id).publicId))
                    .isEqualTo(invoice.publicId);
        }
    }
}
