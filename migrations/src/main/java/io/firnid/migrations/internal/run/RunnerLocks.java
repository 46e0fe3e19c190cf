package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Advisory locks that keep two runners off one table, and show that a runner is alive. They are polled for, never waited on: a
 * waiter's snapshot would hold up the other runner's concurrent index build, and the two would deadlock.
 *
 * <p>A swap gives the tables other OIDs, so the run's own table is locked too.
 */
final class RunnerLocks implements AutoCloseable {
    /** "firo". */
    private static final int CLASS = 0x6669726f;

    /** "firf": a follower's, which keeps nobody off. It shows that one is alive between its turns. */
    private static final int FOLLOWER_CLASS = 0x66697266;

    private final Database database;
    private final Set<Long> followed = new HashSet<>();
    private final Set<Long> held = new HashSet<>();
    private int users;

    RunnerLocks(Database database) {
        this.database = database;
    }

    /** What a runner of a stored run locks, in order. */
    static List<Long> of(Schema schema, RunState state, Collection<Table> more) {
        return concat(
                        more,
                        state.tables(schema),
                        schema.exactly(state.schema(), state.name()).stream().toList())
                .stream()
                .map(Table::oid)
                .distinct()
                .toList();
    }

    /** The backend that is at work on one of the tables. */
    static Optional<Long> holder(Database database, List<Long> tables) throws SQLException {
        return holder(database, CLASS, tables);
    }

    /** A backend that follows the changes of one of the tables. */
    static Optional<Long> follower(Database database, List<Long> tables) throws SQLException {
        return holder(database, FOLLOWER_CLASS, tables);
    }

    private static Optional<Long> holder(Database database, int lockClass, List<Long> tables) throws SQLException {
        return database.list("""
                SELECT pid FROM pg_catalog.pg_locks
                WHERE locktype = 'advisory' AND granted AND objsubid = 2 AND classid = ?::oid AND objid = ANY (?::oid[])
                  AND pid IS NOT NULL AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())""", row -> row.getLong(1), lockClass, SchemaReader.array(tables)).stream()
                .findFirst();
    }

    /** The locks last until the outermost user has closed them. */
    RunnerLocks open() {
        users++;
        return this;
    }

    /** Takes all, or ends up with none. In the caller's transaction they last as long as that does. */
    boolean take(List<Long> tables) throws SQLException {
        boolean joined = database.inTransaction();
        for (long table : tables) {
            if (!held.contains(table)) {
                if (!database.holds(
                        "SELECT pg_catalog.pg_try_advisory_" + (joined ? "xact_" : "") + "lock(?, ?)", CLASS, (int)
                                table)) {
                    release();
                    return false;
                }
                if (!joined) {
                    held.add(table);
                }
            }
        }
        return true;
    }

    void follow(long table) throws SQLException {
        if (followed.add(table)) {
            database.holds("SELECT pg_catalog.pg_try_advisory_lock_shared(?, ?)", FOLLOWER_CLASS, (int) table);
        }
    }

    void stopFollowing() throws SQLException {
        for (long table : followed) {
            database.holds("SELECT pg_catalog.pg_advisory_unlock_shared(?, ?)", FOLLOWER_CLASS, (int) table);
        }
        followed.clear();
    }

    @Override
    public void close() throws SQLException {
        if (--users == 0) {
            release();
        }
    }

    private void release() throws SQLException {
        for (long table : held) {
            database.holds("SELECT pg_catalog.pg_advisory_unlock(?, ?)", CLASS, (int) table);
        }
        held.clear();
    }
}
