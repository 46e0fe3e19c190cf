package io.firnid.migrations.internal.run;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Puts the settings back that a run changes, since the connection may be a pool's or the transaction the caller's. */
final class SavedSettings implements AutoCloseable {
    private final Database database;
    private final boolean local;
    private final List<Map.Entry<String, String>> values = new ArrayList<>();

    SavedSettings(Database database) throws SQLException {
        this.database = database;
        local = database.inTransaction();
        values.addAll(database.list(
                "SELECT name, pg_catalog.current_setting(name) FROM pg_catalog.unnest(?::text[]) name WHERE pg_catalog.current_setting(name, true) IS NOT NULL",
                row -> Map.entry(row.getString(1), row.getString(2)),
                "{" + String.join(",", SessionSettings.NAMES) + "}"));
    }

    /** A transaction keeps the run's locks until it ends. If it is Firnid's or a migration tool's, the server watches it for as long. */
    void keepIdleTimeout() {
        values.removeIf(value -> local && SessionSettings.WATCH.containsKey(value.getKey()));
    }

    @Override
    public void close() throws SQLException {
        database.execute("SELECT "
                + join(
                        values,
                        value -> "pg_catalog.set_config(" + literal(value.getKey()) + ", " + literal(value.getValue())
                                + ", " + local + ")"));
    }
}
