package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The one connection that carries a generator's lease traffic, apart from the application's own. For one thread. */
final class LeaseConnection {
    static final int TIMEOUT_MILLIS = 5000;
    private static final int TIMEOUTS_PER_ATTEMPT = 6;

    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    private final DataSource given;
    private @Nullable SidePool sidePool;
    private @Nullable CompletableFuture<Connection> opening;
    private @Nullable Borrowed kept;
    private int timeouts;

    LeaseConnection(DataSource given) {
        this.given = given;
    }

    /** Does the work in autocommit mode, with a bound on every wait. */
    <T> T use(Work<T> work) throws SQLException {
        if (sidePool == null && kept == null && PgJdbc.visible("com.zaxxer.hikari.HikariDataSource")) {
            sidePool = SidePool.beside(given);
        }
        if (sidePool != null) {
            try (Borrowed borrowed = Borrowed.of(sidePool.getConnection())) {
                return work.on(borrowed.connection());
            }
        }
        if (kept == null) {
            kept = Borrowed.of(open());
        }
        try {
            return work.on(kept.connection());
        } catch (SQLException | RuntimeException e) {
            giveBack();
            throw e;
        }
    }

    /** Any data source may block for ever, so another thread asks it. An attempt that is still under way is reused. */
    private Connection open() throws SQLException {
        CompletableFuture<Connection> attempt = opening == null ? startOpening() : opening;
        opening = attempt;
        try {
            Connection connection = attempt.get(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
            opening = null;
            return connection;
        } catch (ExecutionException e) {
            opening = null;
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (TimeoutException e) {
            if (++timeouts % TIMEOUTS_PER_ATTEMPT == 0) {
                abandonOpening();
            }
            throw new SQLTimeoutException("The data source gave no connection within " + TIMEOUT_MILLIS + " ms.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The thread was interrupted while it connected.", e);
        }
    }

    private CompletableFuture<Connection> startOpening() {
        CompletableFuture<Connection> attempt = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        attempt.complete(given.getConnection());
                    } catch (SQLException | RuntimeException e) {
                        attempt.completeExceptionally(e);
                    }
                },
                "firnid-connect");
        thread.setDaemon(true);
        thread.start();
        return attempt;
    }

    private void abandonOpening() {
        if (opening != null) {
            var unused = opening.thenAccept(LeaseConnection::closeQuietly);
            opening = null;
        }
    }

    private void giveBack() {
        if (kept != null) {
            kept.close();
            kept = null;
        }
    }

    void close() {
        giveBack();
        abandonOpening();
        if (sidePool != null) {
            sidePool.close();
        }
    }

    private static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // There is nothing left to free.
        }
    }

    /** A connection set up for lease traffic, with what it takes to hand it back as it came. */
    private record Borrowed(Connection connection, boolean autoCommit, int networkTimeout) implements AutoCloseable {
        static Borrowed of(Connection connection) throws SQLException {
            try {
                boolean autoCommit = connection.getAutoCommit();
                if (!autoCommit && PgJdbc.inTransaction(connection) && hasWritten(connection)) {
                    throw new ConfigurationException(
                            "The data source handed Firnid a connection in the middle of someone"
                                    + " else's transaction. Give PostgresLeases a pool, or a data source of its own.");
                }
                connection.setAutoCommit(true);
                return new Borrowed(connection, autoCommit, swapTimeout(connection, TIMEOUT_MILLIS));
            } catch (SQLException e) {
                closeQuietly(connection);
                throw e;
            }
        }

        @Override
        public void close() {
            try (Statement statement = connection.createStatement()) {
                if (PgJdbc.inTransaction(connection)) {
                    statement.execute("ROLLBACK");
                }
                swapTimeout(connection, networkTimeout);
                connection.setAutoCommit(autoCommit);
            } catch (SQLException broken) {
                // Closing it is all that remains to do.
            }
            closeQuietly(connection);
        }

        /** A pool's own test query may have opened the transaction, and ending that one harms nobody. */
        private static boolean hasWritten(Connection connection) throws SQLException {
            try (Statement statement = connection.createStatement();
                    var row =
                            statement.executeQuery("SELECT pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL")) {
                return row.next() && row.getBoolean(1);
            }
        }

        private static int swapTimeout(Connection connection, int millis) throws SQLException {
            // Another database is about to be refused by name, and a pool would close it over an unsupported call.
            if (!PostgresStore.PRODUCT.equals(connection.getMetaData().getDatabaseProductName())) {
                return 0;
            }
            try {
                int before = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, millis);
                return before;
            } catch (SQLFeatureNotSupportedException notPostgres) {
                return 0;
            }
        }
    }
}
