package io.firnid.jdbc.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * What Firnid asks of an open connection of PostgreSQL's own driver. The driver is the user's to bring, so it may be absent, as beside
 * another database, or out of sight in an application server. Only the nested class names its types.
 */
public final class PgJdbc {
    private static final boolean PRESENT = visible("org.postgresql.PGStatement");

    private PgJdbc() {}

    /** Whether an optional library's class can be loaded from here. */
    static boolean visible(String className) {
        try {
            Class<?> found = Class.forName(className, false, PgJdbc.class.getClassLoader());
            // The library may be on the class path while this module is on the module path.
            PgJdbc.class.getModule().addReads(found.getModule());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Whether the connection is known to have a transaction open. */
    static boolean inTransaction(Connection connection) throws SQLException {
        return PRESENT && DriverCalls.inTransaction(connection);
    }

    /** Ends a transaction that a failed statement has left open in autocommit mode. */
    static void rollBack(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
        }
    }

    /** The driver's own connection beneath a pool's wrapper, where it can be seen. */
    static Connection physical(Connection connection) throws SQLException {
        return PRESENT ? DriverCalls.physical(connection) : connection;
    }

    /** Keeps a statement from being prepared on the server, which would be session state. */
    static void neverPrepare(Statement statement) throws SQLException {
        if (PRESENT) {
            DriverCalls.neverPrepare(statement);
        }
    }

    /** The server's own words for a failure, without the driver's positions and call stacks. */
    public static String reason(SQLException failure) {
        return PRESENT ? DriverCalls.reason(failure) : String.valueOf(failure.getMessage());
    }

    /** Streams the output of a {@code COPY ... TO STDOUT}, and returns its rows. A failure to write is an {@link UncheckedIOException}. */
    public static long copyOut(Connection connection, String sql, OutputStream out) throws SQLException {
        return DriverCalls.copyOut(connection, sql, out);
    }

    private static final class DriverCalls {
        private DriverCalls() {}

        static long copyOut(Connection connection, String sql, OutputStream out) throws SQLException {
            try {
                return connection.unwrap(BaseConnection.class).getCopyAPI().copyOut(sql, out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        static boolean inTransaction(Connection connection) throws SQLException {
            return connection.isWrapperFor(BaseConnection.class)
                    && connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
        }

        static Connection physical(Connection connection) throws SQLException {
            return connection.isWrapperFor(BaseConnection.class) ? connection.unwrap(BaseConnection.class) : connection;
        }

        static void neverPrepare(Statement statement) throws SQLException {
            if (statement.isWrapperFor(PGStatement.class)) {
                statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            }
        }

        static String reason(SQLException failure) {
            ServerErrorMessage server = failure instanceof PSQLException e ? e.getServerErrorMessage() : null;
            if (server == null || server.getMessage() == null) {
                return String.valueOf(failure.getMessage());
            }
            return server.getMessage() + (server.getDetail() == null ? "" : " (" + server.getDetail() + ")");
        }
    }
}
