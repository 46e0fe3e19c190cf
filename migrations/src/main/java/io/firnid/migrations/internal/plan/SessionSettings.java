package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The settings of a run. Whoever applies them puts them back, since the connection may be a pool's. */
public final class SessionSettings {
    /** With row security off, the server raises an error where it would hide rows. Not every version has every name. */
    private static final Map<String, String> VALUES = new TreeMap<>(Map.ofEntries(
            Map.entry("statement_timeout", "0"),
            Map.entry("transaction_timeout", "0"),
            Map.entry("idle_session_timeout", "0"),
            Map.entry("default_transaction_isolation", "read committed"),
            Map.entry("row_security", "off"),
            Map.entry("jit", "off"),
            // A shared hash table of work_mem would overflow a container's /dev/shm, which has 64 MB by default.
            Map.entry("enable_parallel_hash", "off"),
            Map.entry("check_function_bodies", "off"),
            Map.entry("default_tablespace", ""),
            Map.entry("default_table_access_method", "heap"),
            Map.entry("standard_conforming_strings", "on"),
            Map.entry("client_min_messages", "notice")));

    /**
     * With these the server itself ends, within ten seconds, the connection of a runner that has frozen or lost its network,
     * and so gives its locks back.
     */
    public static final Map<String, String> WATCH = Collections.unmodifiableMap(new TreeMap<>(Map.of(
            "idle_in_transaction_session_timeout", "8s",
            "tcp_keepalives_idle", "4",
            "tcp_keepalives_interval", "1",
            "tcp_keepalives_count", "4",
            "tcp_user_timeout", "8000")));

    /** The first of them alone, for a transaction that only reads the catalog. */
    public static final String NO_IDLING = "SET LOCAL idle_in_transaction_session_timeout = '8s'";

    /** Every setting that a plan may change. */
    public static final List<String> NAMES = List.copyOf(concat(
            VALUES.keySet(),
            WATCH.keySet(),
            List.of(
                    "lock_timeout",
                    "TimeZone",
                    "parallel_tuple_cost",
                    "work_mem",
                    "maintenance_work_mem",
                    "client_connection_check_interval")));

    /** Times are read in UTC, whatever the session's zone. */
    public static final String UTC = "SET LOCAL timezone = 'UTC'";

    private SessionSettings() {}

    /**
     * Has the server's parallel workers share a statement that yields a whole table. The planner would not ask them, since it
     * takes a random value to be as cheap as an addition.
     */
    public static List<String> inParallel(String statement) {
        return List.of("SET LOCAL parallel_tuple_cost = 0", statement, "SET LOCAL parallel_tuple_cost = DEFAULT");
    }

    /** Runs a statement as it would run on any other day: under row security, and in the database's time zone and date style. */
    public static String withUserSettings(String statement) {
        return SqlText.block(Template.of(Sql.resource(SessionSettings.class, "as-usual.sql"))
                .with("statement", statement)
                .fill());
    }

    /** The statement that applies them, for the transaction or for the session. */
    public static String statement(Duration lockTimeout, boolean local) {
        return SqlText.block(Template.of("""
                BEGIN
                  PERFORM set_config(name, value, <local>)
                  FROM (VALUES <values>, ('lock_timeout', '<timeout>')) wanted(name, value)
                  WHERE current_setting(name, true) IS NOT NULL;
                  PERFORM set_config(name, '128MB', <local>) FROM unnest(ARRAY['work_mem', 'maintenance_work_mem']) name
                  WHERE pg_size_bytes(current_setting(name)) < pg_size_bytes('128MB');
                  -- If the client dies, the server gives the locks back at once. Not every platform can tell.
                  BEGIN
                    PERFORM set_config('client_connection_check_interval', '1000', <local>);
                  EXCEPTION WHEN invalid_parameter_value THEN
                    NULL;
                  END;
                END""")
                .with("local", local)
                .with(
                        "values",
                        join(
                                concat(VALUES.entrySet(), WATCH.entrySet()),
                                value -> "(" + literal(value.getKey()) + ", " + literal(value.getValue()) + ")"))
                .with("timeout", lockTimeout.toMillis())
                .fill());
    }
}
