package io.firnid.migrations.internal.run;

import io.firnid.migrations.internal.report.RunStatus;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Holds a run's writes back: to its rate limit, while it is paused, and while a replica or the reader of a logical slot lags. */
final class WriteThrottle {
    /** What only stores the log, as pg_receivewal does, never replays it. */
    private static final String REPLICAS = """
            SELECT coalesce(max(extract(epoch FROM replay_lag) * 1000) FILTER (WHERE replay_lsn IS NOT NULL), 0)::bigint,
                   count(*) FILTER (WHERE state IS NULL) > 0,
                   EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE database = current_database())
            FROM pg_catalog.pg_stat_replication""";

    private static final String SLOWEST_SLOT = """
            SELECT slot_name, (confirmed_flush_lsn - '0/0')::bigint, (pg_catalog.pg_current_wal_insert_lsn() - '0/0')::bigint
            FROM pg_catalog.pg_replication_slots WHERE database = current_database() AND wal_status <> 'lost' ORDER BY 2 LIMIT 1""";

    /** A reader that has nothing to read may stay this far behind for good. */
    private static final long SLOT_SLACK_BYTES = 1 << 20;

    private record Replicas(long lagMillis, boolean hidden, boolean slots) {}

    private record Slot(String name, long confirmed, long written) {}

    private final Session session;
    private final Database database;
    private final Pace pace;

    private final Set<String> said = new HashSet<>();

    /** When the log stood where, once a second; a slot's lag is the age of the first that it has not confirmed. */
    private final Deque<Map.Entry<Long, Long>> positions = new ArrayDeque<>();

    private long limit;

    WriteThrottle(Session session, Pace pace) {
        this.session = session;
        this.database = session.database;
        this.pace = pace;
    }

    /** The rate limit as it stood before the last batch; 0 for none. */
    long limit() {
        return limit;
    }

    /** Sleeps for what is left of the time that so many rows may take. Once a second it looks for another limit. */
    void after(long rows, long began) throws SQLException {
        while (limit > 0) {
            long left = TimeUnit.SECONDS.toNanos(rows) / limit - (System.nanoTime() - began);
            Backoff.sleep(Math.min(left, TimeUnit.SECONDS.toNanos(1)));
            if (left <= TimeUnit.SECONDS.toNanos(1)) {
                return;
            }
            limit = session.notes.awaitUnpaused(pace);
        }
    }

    /** Returns when the next batch may be written. */
    void before() throws SQLException {
        limit = session.notes.awaitUnpaused(pace);
        Backoff backoff = new Backoff(pace);
        boolean first = true;
        for (Optional<String> lagging = lagging(); lagging.isPresent(); lagging = lagging(), first = false) {
            String obstacle =
                    lagging.get() + " lagged by more than " + pace.maxLag().toMillis() + " ms";
            if (first) {
                session.progress.note("Paused: " + obstacle + ".");
            }
            session.notes.waiting(RunStatus.PAUSE + obstacle);
            backoff.pause(obstacle);
        }
    }

    private Optional<String> lagging() throws SQLException {
        Replicas replicas = database.list(
                        REPLICAS, row -> new Replicas(row.getLong(1), row.getBoolean(2), row.getBoolean(3)))
                .get(0);
        if (replicas.hidden()) {
            warnCannotSee("the replicas", "pg_monitor");
        }
        if (replicas.lagMillis() > pace.maxLag().toMillis()) {
            return Optional.of("a replica");
        }
        return replicas.slots() ? laggingSlot() : Optional.empty();
    }

    private Optional<String> laggingSlot() throws SQLException {
        if (!database.holds("SELECT has_function_privilege('pg_catalog.pg_current_wal_insert_lsn()', 'EXECUTE')")) {
            warnCannotSee("the logical slots", "EXECUTE on pg_current_wal_insert_lsn()");
            return Optional.empty();
        }
        for (Slot slot :
                database.list(SLOWEST_SLOT, row -> new Slot(row.getString(1), row.getLong(2), row.getLong(3)))) {
            long now = System.nanoTime();
            if (positions.isEmpty() || now - positions.getLast().getKey() > TimeUnit.SECONDS.toNanos(1)) {
                positions.add(Map.entry(now, slot.written()));
            }
            positions.removeIf(position -> position.getValue() <= slot.confirmed() + SLOT_SLACK_BYTES);
            if (!positions.isEmpty()
                    && now - positions.getFirst().getKey() > pace.maxLag().toNanos()) {
                return Optional.of("the reader of the slot " + slot.name());
            }
        }
        return Optional.empty();
    }

    private void warnCannotSee(String what, String right) {
        if (said.add(what)) {
            session.progress.note("This role cannot see how far " + what
                    + " lag, so the backfill will not pause for them. Grant it " + right + ", or set a rate limit.");
        }
    }
}
