package io.firnid.jdbc.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A pool of one connection with the settings of the application's HikariCP pool, so that it never queues behind it. */
final class SidePool {
    private final HikariDataSource pool;

    private SidePool(HikariDataSource original) {
        pool = new CurrentCredentials(original);
        original.copyStateTo(pool);
        pool.setPoolName("firnid-leases");
        pool.setMaximumPoolSize(1);
        pool.setMinimumIdle(1);
        pool.setIdleTimeout(0);
        pool.setAutoCommit(true);
        pool.setReadOnly(false);
        pool.setConnectionTimeout(LeaseConnection.TIMEOUT_MILLIS);
        pool.setValidationTimeout(LeaseConnection.TIMEOUT_MILLIS / 5);
        pool.setRegisterMbeans(false);
        pool.setAllowPoolSuspension(false);
        pool.setLeakDetectionThreshold(0);
        pool.setScheduledExecutor(null);
        pool.setHealthCheckRegistry(null);
        if (pool.getMetricsTrackerFactory() != null) {
            pool.setMetricsTrackerFactory(null);
        } else {
            pool.setMetricRegistry(null);
        }
    }

    /** Null unless the data source is, or wraps, a HikariCP pool. */
    static @Nullable SidePool beside(DataSource dataSource) {
        try {
            return dataSource.isWrapperFor(HikariDataSource.class)
                    ? new SidePool(dataSource.unwrap(HikariDataSource.class))
                    : null;
        } catch (SQLException | UnsupportedOperationException cannotTell) {
            return null;
        }
    }

    Connection getConnection() throws SQLException {
        return pool.getConnection();
    }

    void close() {
        pool.close();
    }

    /** Asks the original for each new connection's credentials, since they may be rotated or computed. */
    private static final class CurrentCredentials extends HikariDataSource {
        private final HikariConfig original;

        CurrentCredentials(HikariConfig original) {
            this.original = original;
        }

        @Override
        public String getUsername() {
            return original.getUsername();
        }

        @Override
        public String getPassword() {
            return original.getPassword();
        }

        @Override
        public com.zaxxer.hikari.util.Credentials getCredentials() {
            return original.getCredentials();
        }
    }
}
