package io.firnid.liquibase;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import liquibase.database.Database;

/**
 * Keeps Liquibase's default schema at the head of the search path until it is closed. Liquibase 5 puts it there for one
 * transaction only, and a run that commits for itself would then find another schema's tables.
 */
final class DefaultSchema implements AutoCloseable {
    private final Connection connection;
    private final String before;

    DefaultSchema(Connection connection, Database database) throws SQLException {
        this.connection = connection;
        try (Statement statement = connection.createStatement();
                ResultSet path = statement.executeQuery("SHOW search_path")) {
            path.next();
            before = path.getString(1);
        }
        set(
                "concat_ws(', ', quote_ident(?), nullif(current_setting('search_path'), ''))",
                database.getDefaultSchemaName());
    }

    @Override
    public void close() throws SQLException {
        if (!connection.isClosed()) {
            set("?", before);
        }
    }

    private void set(String expression, String parameter) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT set_config('search_path', " + expression + ", ?)")) {
            statement.setString(1, parameter);
            statement.setBoolean(2, !connection.getAutoCommit());
            statement.execute();
        }
    }
}
