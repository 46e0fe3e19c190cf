package io.firnid.jdbc;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.jdbc.internal.Rows;
import io.firnid.jdbc.internal.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/**
 * The {@code firnid} schema, which holds the leases and the SQL functions. A generator or a migration installs it where
 * the role may create a schema; use this class where the application's role may not.
 */
public final class FirnidSchema {
    /** The scripts that lead to each version from the one before. A released version's scripts never change. */
    static final List<List<String>> VERSIONS =
            List.of(List.of("1-namespaces.sql", "1-leases.sql", "1-keys.sql", "1-public-ids.sql", "1-short-keys.sql"));

    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    private FirnidSchema() {}

    /**
     * Installs or upgrades the schema, inside the connection's transaction if it has one. Any number of nodes may call
     * this at once. If the schema is current, it takes no lock and needs no rights.
     *
     * @throws ConfigurationException if the role lacks the rights, or the schema is from a newer Firnid
     */
    public static void install(Connection connection) throws SQLException {
        if (version(connection) == VERSIONS.size()) {
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql());
        } catch (SQLException e) {
            if (!INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
                throw e;
            }
            throw new ConfigurationException(
                    "The firnid schema is missing or out of date, and this role may not install"
                            + " it. Let a role that may create schemas run `firnid install`, or FirnidSchema.install in a migration.",
                    e);
        }
    }

    /** What {@link #install} runs, as one SQL statement that does nothing if the schema is current. */
    public static String sql() {
        return sql(VERSIONS);
    }

    static String sql(List<List<String>> versions) {
        StringBuilder steps = new StringBuilder();
        for (int version = 1; version <= versions.size(); version++) {
            steps.append("IF installed < ").append(version).append(" THEN\n\n");
            for (String script : versions.get(version - 1)) {
                steps.append(Sql.resource(FirnidSchema.class, "schema/" + script))
                        .append('\n');
            }
            steps.append("END IF;");
        }
        return Sql.resource(FirnidSchema.class, "schema/install.sql")
                .replace("{version}", Integer.toString(versions.size()))
                .replace("{steps}", steps);
    }

    /** The layout in which a namespace's IDs are made; empty if the schema is absent or the namespace was never used. */
    public static Optional<Layout> layout(Connection connection, String namespace) throws SQLException {
        if (version(connection) == 0) {
            return Optional.empty();
        }
        try (PreparedStatement query =
                connection.prepareStatement("SELECT * FROM firnid.namespaces WHERE name = ? AND used")) {
            query.setString(1, namespace);
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? Optional.of(Rows.layout(row)) : Optional.empty();
            }
        }
    }

    private static int version(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (number(statement, """
                    SELECT count(*) FROM pg_catalog.pg_tables WHERE schemaname = 'firnid' AND tablename = 'schema_version'
                    """) == 0) {
                return 0;
            }
            int version = number(statement, "SELECT max(version) FROM firnid.schema_version");
            if (version > VERSIONS.size()) {
                throw new ConfigurationException("The firnid schema has version " + version
                        + ", but this Firnid knows only versions up to " + VERSIONS.size() + ". Upgrade Firnid.");
            }
            return version;
        }
    }

    private static int number(Statement statement, String query) throws SQLException {
        try (ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getInt(1);
        }
    }
}
