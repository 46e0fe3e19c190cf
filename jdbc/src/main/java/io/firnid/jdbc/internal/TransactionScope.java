package io.firnid.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A transaction, or a savepoint if the connection has one open. It rolls back on close unless it was kept. */
public final class TransactionScope implements AutoCloseable {
    private final Connection connection;
    private final @Nullable Savepoint savepoint;
    private boolean kept;

    public TransactionScope(Connection connection) throws SQLException {
        this.connection = connection;
        savepoint = connection.getAutoCommit() ? null : connection.setSavepoint();
        connection.setAutoCommit(false);
    }

    /** Whether this is a transaction of its own. */
    public boolean outermost() {
        return savepoint == null;
    }

    public void keep() throws SQLException {
        if (savepoint == null) {
            connection.commit();
        }
        kept = true;
    }

    @Override
    public void close() throws SQLException {
        if (savepoint == null) {
            if (!kept) {
                connection.rollback();
            }
            connection.setAutoCommit(true);
            return;
        }
        if (!kept) {
            connection.rollback(savepoint);
        }
        connection.releaseSavepoint(savepoint);
    }
}
