package io.firnid.jdbc;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.jdbc.internal.Rows;
import io.firnid.jdbc.internal.SchemaRevision;
import io.firnid.jdbc.internal.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/**
 * The {@code firnid} schema, which holds the leases and the SQL functions. A generator or a migration installs it where
 * the role may create a schema; use this class where the application's role may not.
 */
public final class FirnidSchema {
    private static final System.Logger LOG = System.getLogger("io.firnid.jdbc.FirnidSchema");
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    private FirnidSchema() {}

    /**
     * Installs or upgrades the schema, inside the connection's transaction if it has one. Any number of nodes may call
     * this at once. If the schema is current, it takes no lock and needs no rights. An older schema that this role may
     * not upgrade, or that another transaction keeps locked, is left as it is with a warning in the log; Firnid runs on it.
     *
     * @throws ConfigurationException if there is no schema and the role may not create it, or it needs a newer Firnid
     */
    public static void install(Connection connection) throws SQLException {
        if (SchemaRevision.of(connection) >= SchemaRevision.LATEST) {
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql());
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                LOG.log(System.Logger.Level.WARNING, warning.getMessage());
            }
        } catch (SQLException e) {
            if (!INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
                throw e;
            }
            throw new ConfigurationException(
                    "The firnid schema is missing, and this role may not install"
                            + " it. Let a role that may create schemas run `firnid install`, or FirnidSchema.install in a migration.",
                    e);
        }
    }

    /** What {@link #install} runs, as one SQL statement that does nothing if the schema is current. */
    public static String sql() {
        return sql(SchemaRevision.SCRIPTS);
    }

    static String sql(List<List<String>> revisions) {
        StringBuilder steps = new StringBuilder();
        for (int revision = 1; revision <= revisions.size(); revision++) {
            steps.append("IF installed < ").append(revision).append(" THEN\n\n");
            for (String script : revisions.get(revision - 1)) {
                steps.append(Sql.resource(FirnidSchema.class, "schema/" + script))
                        .append('\n');
            }
            steps.append("END IF;\n");
        }
        return Sql.resource(FirnidSchema.class, "schema/install.sql")
                .replace("{revision}", Integer.toString(revisions.size()))
                .replace("{steps}", steps);
    }

    /** The layout in which a namespace's IDs are made; empty if the schema is absent or the namespace was never used. */
    public static Optional<Layout> layout(Connection connection, String namespace) throws SQLException {
        int revision = SchemaRevision.of(connection);
        if (revision == 0) {
            return Optional.empty();
        }
        try (PreparedStatement query = connection.prepareStatement(
                revision == 1
                        ? "SELECT * FROM firnid.namespaces WHERE name = ? AND used"
                        : "SELECT * FROM firnid._find_namespace(?) WHERE used")) {
            query.setString(1, namespace);
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? Optional.of(Rows.layout(row)) : Optional.empty();
            }
        }
    }
}
