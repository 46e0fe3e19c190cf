package io.firnid.migrations.internal.inplace;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.request.Limits;
import java.util.List;

/** The settings of a run. They last for its transaction; a runner inside a longer one puts them back. */
public final class Session {
    /** Every setting that a plan may change. */
    public static final List<String> CHANGED = List.of(
            "lock_timeout",
            "statement_timeout",
            "timezone",
            "row_security",
            "jit",
            "check_function_bodies",
            "default_tablespace",
            "default_table_access_method",
            "standard_conforming_strings",
            "client_min_messages",
            "work_mem",
            "maintenance_work_mem",
            "client_connection_check_interval");

    private Session() {}

    /** Bounds the wait for each lock. */
    public static String lockTimeout(Limits limits) {
        return "SET LOCAL lock_timeout = " + limits.lockTimeout().toMillis();
    }

    static List<String> settings(Limits limits) {
        return List.of(
                lockTimeout(limits), Sql.resource(Session.class, "settings.sql").stripTrailing());
    }
}
