package io.firnid.migrations.internal.run;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;

/** Puts the settings back that a run changes, since the connection may be a pool's or the transaction the caller's. */
final class SavedSettings implements AutoCloseable {
    private final Database database;
    private final String restore;

    SavedSettings(Database database) throws SQLException {
        this.database = database;
        boolean local = database.inTransaction();
        restore = "SELECT "
                + String.join(
                        ", ",
                        database.list(
                                "SELECT name, pg_catalog.current_setting(name) FROM pg_catalog.unnest(?::text[]) name WHERE pg_catalog.current_setting(name, true) IS NOT NULL",
                                row -> "pg_catalog.set_config(" + literal(row.getString(1)) + ", "
                                        + literal(row.getString(2)) + ", " + local + ")",
                                "{" + String.join(",", SessionSettings.NAMES) + "}"));
    }

    @Override
    public void close() throws SQLException {
        database.execute(restore);
    }
}
