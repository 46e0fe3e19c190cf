package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Holds the fill back: to its rate limit, and while a replica lags. */
final class Throttle {
    private static final String LAG = """
            SELECT coalesce(max(extract(epoch FROM replay_lag) * 1000), 0)::bigint, count(*) FILTER (WHERE state IS NULL) > 0
            FROM pg_catalog.pg_stat_replication""";

    private final Database database;
    private final Pace pace;
    private final Consumer<String> notes;
    private boolean saidBlind;

    Throttle(Database database, Pace pace, Consumer<String> notes) {
        this.database = database;
        this.pace = pace;
        this.notes = notes;
    }

    /** Sleeps for what is left of the time that so many rows may take. */
    void after(long rows, long nanos) throws SQLException {
        if (pace.rowsPerSecond() > 0) {
            Waiting.sleep(TimeUnit.SECONDS.toNanos(rows) / pace.rowsPerSecond() - nanos);
        }
    }

    void awaitReplicas() throws SQLException {
        Waiting waiting = new Waiting(pace);
        String obstacle = "a replica lagged by more than " + pace.maxLag().toMillis() + " ms";
        for (boolean first = true; lagMillis() > pace.maxLag().toMillis(); first = false) {
            if (first) {
                notes.accept("Paused: " + obstacle + ".");
            }
            waiting.pause(obstacle);
        }
    }

    private long lagMillis() throws SQLException {
        Map.Entry<Long, Boolean> lag = database.list(LAG, row -> Map.entry(row.getLong(1), row.getBoolean(2)))
                .get(0);
        if (lag.getValue() && !saidBlind) {
            saidBlind = true;
            notes.accept(
                    "This role cannot see how far the replicas lag, so the fill will not pause for them. Grant it pg_monitor, or set a rate limit.");
        }
        return lag.getKey();
    }
}
