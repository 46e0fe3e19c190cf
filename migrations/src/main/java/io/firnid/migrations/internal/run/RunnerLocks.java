package io.firnid.migrations.internal.run;

import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * Advisory locks that keep two runners off one table. They are polled for, never waited on: a waiter's snapshot would
 * hold up the other runner's concurrent index build, and the two would deadlock.
 */
final class RunnerLocks implements AutoCloseable {
    /** "firo". */
    private static final int CLASS = 0x6669726f;

    private final Database database;
    private final Set<Table> held = new HashSet<>();

    RunnerLocks(Database database) {
        this.database = database;
    }

    /** Whether any session is at work on one of the tables. */
    static boolean taken(Database database, Collection<Table> tables) throws SQLException {
        return database.holds(
                """
                SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 2 AND classid = ?::oid
                               AND objid = ANY (?::oid[]) AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))""", CLASS, SchemaReader.array(tables.stream().map(Table::oid).toList()));
    }

    /** Takes all, or ends up with none. In the caller's transaction they last as long as that does. */
    boolean take(Collection<Table> tables) throws SQLException {
        boolean joined = database.inTransaction();
        for (Table table : tables) {
            if (!held.contains(table)) {
                if (!database.holds(
                        "SELECT pg_catalog.pg_try_advisory_" + (joined ? "xact_" : "") + "lock(?, ?)", CLASS, (int)
                                table.oid())) {
                    close();
                    return false;
                }
                if (!joined) {
                    held.add(table);
                }
            }
        }
        return true;
    }

    @Override
    public void close() throws SQLException {
        for (Table table : held) {
            database.holds("SELECT pg_catalog.pg_advisory_unlock(?, ?)", CLASS, (int) table.oid());
        }
        held.clear();
    }
}
