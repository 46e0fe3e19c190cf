package io.firnid.migrations.internal.run;

import static java.util.Objects.requireNonNullElse;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;

/**
 * What PostgreSQL's own views show of a runner's backend, to another session.
 *
 * @param waitsFor the sessions that have held it up for more than a second; empty if there are none
 * @param progress how far its statement has come; empty unless that has run for a while
 */
public record Backend(String waitsFor, String progress, long idleSeconds) {
    private static final String QUERY = Sql.resource(Backend.class, "backend.sql");

    /** The oldest first. A prepared transaction has the process ID 0, and only its own role or a monitor sees a session's age. */
    private static final String SESSIONS = """
            SELECT string_agg(who, ', ') FROM (
              SELECT CASE pid WHEN 0 THEN 'a prepared transaction' ELSE pid::text END
                     || coalesce(' (' || state || ', open for ' || round(extract(epoch FROM clock_timestamp() - xact_start)) || ' s)', '')
              FROM (SELECT DISTINCT * FROM (<pids>) found(pid)) found LEFT JOIN pg_catalog.pg_stat_activity USING (pid)
              ORDER BY xact_start LIMIT 5) oldest(who)""";

    /** Empty if the backend is gone. */
    public static Optional<Backend> of(Database database, long pid) throws SQLException {
        for (Backend seen : database.list(
                QUERY,
                row -> new Backend(
                        row.getString(1),
                        row.getLong(3) < 2
                                ? row.getString(2)
                                : (row.getString(2) + " (" + row.getLong(3) + " s in one statement)").strip(),
                        row.getLong(4)),
                pid)) {
            String others = sessions(database, "SELECT unnest(?::int[])", seen.waitsFor());
            return Optional.of(new Backend(
                    others.isEmpty() ? "" : "the sessions with the process IDs " + others,
                    seen.progress(),
                    seen.idleSeconds()));
        }
        return Optional.empty();
    }

    /** The other sessions that hold a lock on one of the tables. */
    static String holding(Database database, Collection<Table> tables) throws SQLException {
        String holders = sessions(
                database,
                """
                SELECT coalesce(pid, 0) FROM pg_catalog.pg_locks
                WHERE granted AND relation = ANY (?::oid[]) AND pid IS DISTINCT FROM pg_backend_pid()
                  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())""",
                SchemaReader.array(tables.stream().map(Table::oid).toList()));
        return "other sessions (process IDs: " + (holders.isEmpty() ? "none now" : holders) + ")";
    }

    /** The sessions that a query yields, each with its state and age; empty if there are none. */
    static String sessions(Database database, String pids, Object... parameters) throws SQLException {
        return requireNonNullElse(
                database.text(Template.of(SESSIONS).with("pids", pids).fill(), parameters), "");
    }
}
