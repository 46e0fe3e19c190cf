package io.firnid.jdbc.internal;

import io.firnid.Witness;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Which ways of noticing a failover, a restore or a copy work on one PostgreSQL server. */
public record Witnesses(int revision, boolean timeline, boolean cluster, boolean marker) {
    /** Revision 1 names its cluster 0 if any of the functions failed, and cannot be asked on a standby. */
    private static final String REVISION_1 = """
            SELECT works, works, false
            FROM pg_catalog.pg_proc p, LATERAL (
                SELECT CASE WHEN pg_catalog.pg_is_in_recovery()
                            THEN pg_catalog.has_function_privilege(p.proowner, 'pg_catalog.pg_current_wal_lsn()', 'EXECUTE')
                            ELSE (firnid._history()).history NOT LIKE '0:%' END) w (works)
            WHERE p.oid = 'firnid._history()'::pg_catalog.regprocedure""";

    /** Asks a database that has the schema. It writes nothing, and works on a standby. */
    public static Witnesses of(Connection connection) throws SQLException {
        int revision = SchemaRevision.of(connection);
        try (Statement statement = connection.createStatement();
                ResultSet row =
                        statement.executeQuery(revision == 1 ? REVISION_1 : "SELECT * FROM firnid._witnesses()")) {
            row.next();
            return new Witnesses(revision, row.getBoolean(1), row.getBoolean(2), row.getBoolean(3));
        }
    }

    /** Whether the promotion of a standby would go unnoticed. */
    public boolean blindToFailover() {
        return !timeline && !marker;
    }

    public List<Witness> list() {
        return List.of(
                Witness.of("history-marker", marker, describeMarker()),
                ofServer(
                        "timeline",
                        timeline,
                        "The WAL timeline shows a promotion or a point-in-time recovery.",
                        "pg_current_wal_lsn() and pg_walfile_name()"),
                ofServer(
                        "cluster-id",
                        cluster,
                        "The system identifier shows a move to another cluster.",
                        "pg_control_system()"),
                Witness.of(
                        "existing-keys",
                        true,
                        "Recent keys in the tables show that a database without leases is a copy."));
    }

    private String describeMarker() {
        if (marker) {
            return "A row in an unlogged table shows a promotion, a crash recovery, a restored dump or a copy.";
        }
        return revision == 1
                ? "The firnid schema is at revision 1, which can miss a restored snapshot or a copy, and whose next_id is"
                        + " slow. Run `firnid install` as the owner of the schema."
                : "A restored snapshot goes unnoticed. Run ALTER TABLE firnid.history_marker SET UNLOGGED.";
    }

    private Witness ofServer(String name, boolean working, String notices, String functions) {
        return Witness.of(
                name,
                working,
                working
                        ? notices
                        : "The owner of the firnid schema cannot run " + functions + ". "
                                + (marker
                                        ? "The history marker notices the same, so nothing needs to be done."
                                        : "A failover can repeat keys until the history marker works."));
    }
}
