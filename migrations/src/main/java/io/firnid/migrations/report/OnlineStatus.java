package io.firnid.migrations.report;

import io.firnid.migrations.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an online migration stands. Immutable.
 *
 * @param tables the tables that were named for it
 * @param done the last phase that is complete; null until the first is
 * @param running whether a runner is at work on it now
 * @param activity what that runner is doing, or was doing when it stopped; empty between runs
 * @param rowsDone rows filled, over the named tables and those that refer to them
 * @param rowsTotal an estimate until the fill is complete
 * @param rowsPerSecond the fill's recent rate; 0 unless it is running
 */
public record OnlineStatus(
        List<String> tables,
        @Nullable Phase done,
        boolean running,
        String activity,
        long rowsDone,
        long rowsTotal,
        double rowsPerSecond) {
    public OnlineStatus {
        tables = List.copyOf(tables);
    }

    /** How long the fill still needs at its recent rate; empty unless it is running. */
    public Optional<Duration> timeLeft() {
        return rowsPerSecond > 0
                ? Optional.of(Duration.ofSeconds(
                        (long) Math.ceil((double) Math.max(0, rowsTotal - rowsDone) / rowsPerSecond)))
                : Optional.empty();
    }
}
