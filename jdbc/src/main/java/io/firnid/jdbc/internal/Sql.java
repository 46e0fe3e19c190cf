package io.firnid.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** The one place where names and values become SQL text, and the small change of running it. */
public final class Sql {
    private Sql() {}

    /** Work on a connection. */
    public interface Work<T> {
        T run() throws SQLException;
    }

    /** A name in double quotes, which the server takes exactly as it is spelt. */
    public static String identifier(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new ConfigurationException(Typed.quote(name) + " cannot be a name in PostgreSQL. Correct it.");
        }
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A string constant that means the same whatever {@code standard_conforming_strings} is. */
    public static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
    }

    /** The text of a script that lies beside a class. */
    public static String resource(Class<?> beside, String name) {
        try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Does the work in the connection's transaction, or in one of its own if the connection is in autocommit mode. */
    public static <T> T atomically(Connection connection, Work<T> work) throws SQLException {
        if (!connection.getAutoCommit()) {
            return work.run();
        }
        connection.setAutoCommit(false);
        try {
            T result = work.run();
            connection.commit();
            connection.setAutoCommit(true);
            return result;
        } catch (SQLException | RuntimeException | Error failure) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException broken) {
                failure.addSuppressed(broken);
            }
            throw failure;
        }
    }
}
