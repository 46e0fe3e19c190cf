package io.firnid.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;

/** The name under which the migrations use {@link TransactionScope}. */
public final class Enclosure extends TransactionScope {
    public Enclosure(Connection connection) throws SQLException {
        super(connection);
    }
}
