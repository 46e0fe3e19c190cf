package io.firnid.hibernate.internal;

import static io.firnid.hibernate.HibernateSettings.ID_SOURCE;
import static io.firnid.hibernate.HibernateSettings.LEASE_DATA_SOURCE;

import io.firnid.ConfigurationException;
import io.firnid.Snowflake;
import io.firnid.internal.Settings;
import io.firnid.jdbc.internal.RecordedLayout;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.hibernate.boot.registry.classloading.spi.ClassLoaderService;
import org.hibernate.boot.registry.classloading.spi.ClassLoadingException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** A factory's keys, and what the factory must close because it made it. */
record IdSource(LongSupplier ids, @Nullable AutoCloseable owned) {
    private static final System.Logger LOG = System.getLogger(IdSource.class.getName());

    static IdSource open(Map<String, Object> hibernate, SessionFactoryImplementor factory) {
        FactorySettings ours = FactorySettings.of(hibernate);
        Object given = ours.idSource();
        Object leases = ours.leaseDataSource();
        Settings settings = ours.text();
        Connections connections = new Connections(hibernate, factory);

        if (given instanceof Snowflake snowflake) {
            RecordedLayout.require(connections.borrowed(), snowflake.status().namespace(), snowflake.layout());
            return new IdSource(snowflake::nextId, null);
        }
        if (given != null) {
            return given instanceof LongSupplier ids ? new IdSource(ids, null) : instantiate(given, factory);
        }
        if (leases != null && !(leases instanceof DataSource)) {
            throw new ConfigurationException(LEASE_DATA_SOURCE + " must be a javax.sql.DataSource object, but is a "
                    + leases.getClass().getName() + ". Set it in code.");
        }
        RecordedLayout.require(connections.borrowed(), settings.namespace(), settings.layout());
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

    void close() {
        try {
            if (owned != null) {
                owned.close();
            }
        } catch (Exception e) {
            LOG.log(Level.WARNING, "The source of keys failed to close.", e);
        }
    }
}
