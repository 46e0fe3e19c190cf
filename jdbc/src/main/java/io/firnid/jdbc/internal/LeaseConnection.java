package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.internal.ConnectionRace.Opened;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The one connection that carries a generator's lease traffic, apart from the application's own. For one thread. */
final class LeaseConnection {
    static final int TIMEOUT_MILLIS = 5000;

    /** The SQLSTATEs of a session that has turned read-only, is on a standby, or whose role has lost its rights or is gone. */
    private static final Set<String> SPOILT_SESSION = Set.of("25006", "42501", "42704");

    interface ConnectionCallback<T> {
        T on(Connection connection) throws SQLException;
    }

    private final ConnectionRace connector;
    private @Nullable Borrowed kept;

    LeaseConnection(DataSource given) {
        connector = new ConnectionRace(given);
    }

    /** Does the work in autocommit mode, with a bound on every wait. After any failure the next call connects anew. */
    <T> T use(ConnectionCallback<T> work) throws SQLException {
        if (kept != null && kept.outlived()) {
            giveBack();
        }
        if (kept == null) {
            kept = Borrowed.of(connector.open());
        }
        try {
            return work.on(kept.connection());
        } catch (SQLException e) {
            if (SPOILT_SESSION.contains(String.valueOf(e.getSQLState()))) {
                kept.abort();
            }
            giveBack();
            throw e;
        } catch (RuntimeException e) {
            giveBack();
            throw e;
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
        connector.close();
    }

    /** A connection set up for lease traffic, with what it takes to hand it back as it came. */
    private record Borrowed(Opened opened, long sinceNanos, boolean autoCommit, int networkTimeout) {
        static Borrowed of(Opened opened) throws SQLException {
            Connection connection = opened.connection();
            try {
                // First, since the check below already waits for the server.
                int networkTimeout = swapTimeout(connection, TIMEOUT_MILLIS);
                boolean autoCommit = connection.getAutoCommit();
                if (!autoCommit && PgJdbc.inTransaction(connection) && hasWritten(connection)) {
                    swapTimeout(connection, networkTimeout);
                    throw new ConfigurationException(
                            "The data source handed Firnid a connection in the middle of someone"
                                    + " else's transaction. Give PostgresLeases a pool, or a data source of its own.");
                }
                connection.setAutoCommit(true);
                return new Borrowed(opened, System.nanoTime(), autoCommit, networkTimeout);
            } catch (SQLException e) {
                opened.close();
                throw e;
            }
        }

        Connection connection() {
            return opened.connection();
        }

        /** The application's connections follow a changed address as they are retired, and so must this one. */
        boolean outlived() {
            SidePool pool = opened.sidePool();
            return pool != null
                    && !pool.lifetime().isZero()
                    && System.nanoTime() - sinceNanos >= pool.lifetime().toNanos();
        }

        /** Ends the session. A pool would take it for healthy, and hand it out again. */
        void abort() {
            try {
                PgJdbc.physical(connection()).abort(Runnable::run);
            } catch (SQLException alreadyBroken) {
                // Then the session has ended by itself.
            }
        }

        void close() {
            try {
                if (PgJdbc.inTransaction(connection())) {
                    PgJdbc.rollBack(connection());
                }
                swapTimeout(connection(), networkTimeout);
                connection().setAutoCommit(autoCommit);
            } catch (SQLException broken) {
                // Closing it is all that remains to do.
            }
            opened.close();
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
