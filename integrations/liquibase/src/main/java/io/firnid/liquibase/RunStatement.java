package io.firnid.liquibase;

import io.firnid.FirnidException;
import java.sql.Connection;
import java.sql.SQLException;
import liquibase.database.Database;
import liquibase.database.PreparedStatementFactory;
import liquibase.exception.DatabaseException;
import liquibase.statement.AbstractSqlStatement;
import liquibase.statement.ExecutablePreparedStatement;

/** A run, as the one kind of statement that Liquibase lets execute itself. Making it changes nothing. */
final class RunStatement extends AbstractSqlStatement implements ExecutablePreparedStatement {
    private final String description;
    private final Database database;
    private final Connection connection;
    private final boolean alone;
    private final Runnable run;

    /**
     * A change that is alone in its changeset commits for itself, which a cutover needs. Any other joins the changeset's
     * transaction, so that a failure also undoes the changes beside it.
     */
    RunStatement(String description, Database database, Connection connection, boolean alone, Runnable run) {
        this.description = description;
        this.database = database;
        this.connection = connection;
        this.alone = alone;
        this.run = run;
    }

    @Override
    @SuppressWarnings("try") // the search path is only held
    public void execute(PreparedStatementFactory unused) throws DatabaseException {
        try {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(autoCommit || alone);
            try (DefaultSchema unusedPath = new DefaultSchema(connection, database)) {
                run.run();
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(autoCommit);
                }
            }
        } catch (FirnidException | SQLException e) {
            throw new DatabaseException(e.getMessage(), e);
        }
    }

    @Override
    public String getFormattedStatement(Database unused) {
        return description;
    }

    @Override
    public String toString() {
        return description;
    }
}
