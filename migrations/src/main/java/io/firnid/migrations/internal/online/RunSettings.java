package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The session's settings for the length of a run. The connection may be a pool's, so they are put back. */
final class RunSettings implements AutoCloseable {
    private static final String WATCH_CLIENT = "client_connection_check_interval";
    private static final String NOT_ON_THIS_PLATFORM = "22023";

    private final Database database;
    private final Map<String, String> before = new LinkedHashMap<>();

    RunSettings(Database database) {
        this.database = database;
    }

    void apply(Pace pace) throws SQLException {
        set("statement_timeout", "0");
        set("lock_timeout", String.valueOf(pace.patience().toMillis()));
        // Off, row security raises an error where it would hide rows.
        set("row_security", "off");
        set("default_transaction_isolation", "read committed");
        set("jit", "off");
        set("standard_conforming_strings", "on");
        try {
            // If the runner dies, the server then ends its statement and frees the tables for the next.
            set(WATCH_CLIENT, "1000");
        } catch (SQLException e) {
            if (!NOT_ON_THIS_PLATFORM.equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    private void set(String name, String value) throws SQLException {
        before.put(name, database.text("SELECT pg_catalog.current_setting(?)", name));
        change(name, value);
    }

    private void change(String name, String value) throws SQLException {
        database.text("SELECT pg_catalog.set_config(?, ?, false)", name, value);
    }

    @Override
    public void close() throws SQLException {
        for (Map.Entry<String, String> setting : before.entrySet()) {
            change(setting.getKey(), setting.getValue());
        }
    }
}
