package io.firnid.hibernate.internal;

import static io.firnid.hibernate.HibernateSettings.ID_SOURCE;
import static io.firnid.hibernate.HibernateSettings.LEASE_DATA_SOURCE;

import io.firnid.ConfigurationException;
import io.firnid.Snowflake;
import io.firnid.internal.Settings;
import io.firnid.jdbc.internal.RecordedLayout;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.hibernate.boot.registry.classloading.spi.ClassLoaderService;
import org.hibernate.boot.registry.classloading.spi.ClassLoadingException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A factory's keys, and what the factory must close because it made it. */
record IdSource(LongSupplier ids, @Nullable AutoCloseable owned) implements AutoCloseable {
    static IdSource open(
            FactorySettings ours, FactoryConnections connections, @Nullable SharedSessionContractImplementor session) {
        Object given = ours.idSource();
        Object leases = ours.leaseDataSource();
        Settings settings = ours.text();
        DataSource database = session == null ? connections.borrowed() : FactoryConnections.heldBy(session);
        if (given instanceof Snowflake snowflake) {
            RecordedLayout.require(database, snowflake.status().namespace(), snowflake.layout());
            return new IdSource(snowflake::nextId, null);
        }
        if (given != null) {
            return given instanceof LongSupplier ids
                    ? new IdSource(ids, null)
                    : instantiate(given, connections.factory());
        }
        if (leases != null && !(leases instanceof DataSource)) {
            throw new ConfigurationException(LEASE_DATA_SOURCE + " must be a javax.sql.DataSource object, but is a "
                    + leases.getClass().getName() + ". Set it in code.");
        }
        RecordedLayout.require(database, settings.namespace(), settings.layout());
        Snowflake snowflake = settings.builder(leases instanceof DataSource own ? own : connections.forLeases())
                .build();
        return new IdSource(snowflake::nextId, snowflake);
    }

    private static IdSource instantiate(Object name, SessionFactoryImplementor factory) {
        try {
            Class<?> type = name instanceof Class<?> given
                    ? given
                    : factory.getServiceRegistry()
                            .requireService(ClassLoaderService.class)
                            .classForName(name.toString().strip());
            LongSupplier ids =
                    type.asSubclass(LongSupplier.class).getConstructor().newInstance();
            return new IdSource(ids, ids instanceof AutoCloseable closeable ? closeable : null);
        } catch (ReflectiveOperationException | ClassCastException | ClassLoadingException e) {
            throw new ConfigurationException(
                    ID_SOURCE + " cannot be \"" + name + "\". Give a Snowflake, a LongSupplier, or the name of a "
                            + "public LongSupplier class with a public constructor that takes nothing.",
                    e);
        }
    }

    @Override
    public void close() throws Exception {
        if (owned != null) {
            owned.close();
        }
    }
}
