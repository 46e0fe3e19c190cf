package io.firnid.migrations.internal.sql;

import io.firnid.jdbc.internal.PgJdbc;
import io.firnid.jdbc.internal.TransactionScope;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Queries on one connection. The caller owns the connection and its transaction. */
public final class Database {
    private final Connection connection;

    /** Reads one row. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Work that may fail in the database. */
    @FunctionalInterface
    public interface SqlWork<T> {
        T run() throws SQLException;
    }

    public Database(Connection connection) {
        this.connection = connection;
    }

    public Connection connection() {
        return connection;
    }

    /** Without parameters the text goes to the server as it is, so a user's {@code ?} operator is safe in it. */
    public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        if (parameters.length == 0) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                return readAll(statement.executeQuery(sql), reader);
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return readAll(statement.executeQuery(), reader);
        }
    }

    public List<String> texts(String sql, Object... parameters) throws SQLException {
        return list(sql, row -> row.getString(1), parameters);
    }

    public String text(String sql, Object... parameters) throws SQLException {
        return texts(sql, parameters).get(0);
    }

    public long number(String sql, Object... parameters) throws SQLException {
        return list(sql, row -> row.getLong(1), parameters).get(0);
    }

    public boolean holds(String sql, Object... parameters) throws SQLException {
        return list(sql, row -> row.getBoolean(1), parameters).get(0);
    }

    /** Runs statements and returns the notices that they raised. */
    public List<SQLWarning> execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            List<SQLWarning> notices = new ArrayList<>();
            for (SQLWarning notice = statement.getWarnings(); notice != null; notice = notice.getNextWarning()) {
                notices.add(notice);
            }
            return notices;
        }
    }

    /** Runs a statement and returns the rows that it wrote. */
    public long update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.executeLargeUpdate(sql);
        }
    }

    /** Whether a transaction is open that is not this class's own to end. */
    public boolean inTransaction() throws SQLException {
        return !connection.getAutoCommit();
    }

    /** Changes a setting until the transaction ends. */
    public void set(String setting, String value) throws SQLException {
        texts("SELECT pg_catalog.set_config(?, ?, true)", setting, value);
    }

    /** Does the work and rolls it back, so that neither its settings, its locks nor its failure outlive it. */
    public <T> T leavingNoTrace(SqlWork<T> work) throws SQLException {
        return enclosed(work, false);
    }

    /** Does all of the work or none: in the caller's transaction if there is one, else in its own. */
    public <T> T atomically(SqlWork<T> work) throws SQLException {
        return enclosed(work, true);
    }

    private <T> T enclosed(SqlWork<T> work, boolean keep) throws SQLException {
        try (TransactionScope scope = new TransactionScope(connection)) {
            if (scope.outermost()) {
                // A snapshot taken before the locks would hide rows that were committed while we waited for them.
                execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            }
            T result = work.run();
            if (keep) {
                scope.keep();
            }
            return result;
        }
    }

    /** The server's own words for a failure, without the driver's positions and call stacks. */
    public static String reason(SQLException failure) {
        return PgJdbc.reason(failure);
    }

    private static <T> List<T> readAll(ResultSet rows, RowReader<T> reader) throws SQLException {
        try (rows) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }
}
