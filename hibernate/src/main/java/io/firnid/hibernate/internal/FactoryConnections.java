package io.firnid.hibernate.internal;

import io.firnid.hibernate.HibernateSettings;
import java.lang.System.Logger.Level;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.internal.ConnectionProviderInitiator;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.JdbcConnectionAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** The ways into a factory's database, however Hibernate was told of it. */
record FactoryConnections(Map<String, Object> settings, SessionFactoryImplementor factory) {
    private static final System.Logger LOG = System.getLogger(FactoryConnections.class.getName());
    private static final String DATA_SOURCE = "hibernate.connection.datasource";

    /** Hibernate's own connections, for short work at start-up. */
    DataSource borrowed() {
        return new OpenerDataSource(this::borrow);
    }

    /** The most direct way, since lease traffic must not wait behind the application's. */
    DataSource forLeases() {
        ConnectionProvider provider = factory.getServiceRegistry().getService(ConnectionProvider.class);
        if (provider == null) {
            return settings.get(DATA_SOURCE) instanceof DataSource source ? signedIn(source) : anyTenant();
        }
        if (provider.isUnwrappableAs(DataSource.class)) {
            return signedIn(provider.unwrap(DataSource.class));
        }
        boolean builtInPool = provider.getClass().getPackage() == ConnectionProviderInitiator.class.getPackage();
        if (builtInPool && settings.get("hibernate.connection.url") instanceof String url) {
            Properties properties = ConnectionProviderInitiator.getConnectionProperties(settings);
            return new OpenerDataSource(() -> DriverManager.getConnection(url, properties));
        }
        return borrowed();
    }

    /** Hibernate passes its own user name and password to a data source that it was given. */
    private DataSource signedIn(DataSource source) {
        if (settings.get(DATA_SOURCE) != null && settings.get("hibernate.connection.username") instanceof String user) {
            String password = (String) settings.get("hibernate.connection.password");
            return new OpenerDataSource(() -> source.getConnection(user, password));
        }
        return source;
    }

    /** Two databases would each grant the same machine ID, so the first one reached is the only one accepted. */
    private DataSource anyTenant() {
        AtomicReference<String> first = new AtomicReference<>();
        return new OpenerDataSource(() -> {
            Connection connection = borrow();
            try {
                String database =
                        String.valueOf(connection.getMetaData().getURL()).split("[?;]", 2)[0];
                if (first.compareAndSet(null, database)) {
                    LOG.log(
                            Level.WARNING,
                            "Machine IDs are kept in the database \"{0}\", where getAnyConnection() led. Keys are "
                                    + "unique only if it leads there on every node; set {1} to be sure.",
                            connection.getCatalog(),
                            HibernateSettings.LEASE_DATA_SOURCE);
                } else if (!database.equals(first.get())) {
                    throw new SQLException("getAnyConnection() led to another database than before, and machine IDs "
                            + "must all come from one. Set " + HibernateSettings.LEASE_DATA_SOURCE + ".");
                }
                return connection;
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        });
    }

    /** A session's own connection. Its caller cannot wait for another, since such callers may hold the whole pool. */
    static DataSource heldBy(SharedSessionContractImplementor session) {
        return new OpenerDataSource(
                () -> lent(session.getJdbcCoordinator().getLogicalConnection().getPhysicalConnection(), null));
    }

    private Connection borrow() throws SQLException {
        JdbcConnectionAccess access = factory.getJdbcServices().getBootstrapJdbcConnectionAccess();
        return lent(access.obtainConnection(), access);
    }

    /** A connection whose {@code close} only gives it back to its lender, if it has one. */
    private static Connection lent(Connection connection, @Nullable JdbcConnectionAccess lender) {
        AtomicBoolean released = new AtomicBoolean();
        return (Connection) Proxy.newProxyInstance(
                FactoryConnections.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        if (lender != null && released.compareAndSet(false, true)) {
                            lender.releaseConnection(connection);
                        }
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
