package io.firnid.migrations.internal.spec;

import static java.util.Objects.requireNonNullElse;

import io.firnid.ConfigurationException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The waits and the rate that the user chose. One that is null is left to a stored run, or else to its default. */
public record ChosenPace(
        @Nullable Duration lockTimeout,
        @Nullable Duration onlineLockTimeout,
        @Nullable Duration patience,
        @Nullable Duration maxReplicaLag,
        @Nullable Long rowsPerSecond) {
    public static final ChosenPace NONE = new ChosenPace(null, null, null, null, null);

    private static final Duration LOCK_ATTEMPT = Duration.ofMillis(100);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration MAX_REPLICA_LAG = Duration.ofSeconds(10);

    public ChosenPace withLockTimeout(Duration timeout) {
        Duration checked = checked("lock timeout", timeout, 1);
        return new ChosenPace(checked, onlineLockTimeout, patience, maxReplicaLag, rowsPerSecond);
    }

    public ChosenPace withOnlineLockTimeout(Duration timeout) {
        Duration checked = checked("lock timeout", timeout, 7);
        return new ChosenPace(lockTimeout, checked, patience, maxReplicaLag, rowsPerSecond);
    }

    public ChosenPace withPatience(Duration wait) {
        Duration checked = checked("patience", wait, 7);
        return new ChosenPace(lockTimeout, onlineLockTimeout, checked, maxReplicaLag, rowsPerSecond);
    }

    public ChosenPace withMaxReplicaLag(Duration lag) {
        Duration checked = checked("replica lag", lag, 7);
        return new ChosenPace(lockTimeout, onlineLockTimeout, patience, checked, rowsPerSecond);
    }

    public ChosenPace withRowsPerSecond(long rows) {
        if (rows < 1) {
            throw new ConfigurationException("The rate limit is " + rows + " rows a second. Choose 1 or more.");
        }
        return new ChosenPace(lockTimeout, onlineLockTimeout, patience, maxReplicaLag, rows);
    }

    /** Takes what was not chosen from another choice. */
    public ChosenPace orElse(ChosenPace other) {
        return new ChosenPace(
                lockTimeout == null ? other.lockTimeout : lockTimeout,
                onlineLockTimeout == null ? other.onlineLockTimeout : onlineLockTimeout,
                patience == null ? other.patience : patience,
                maxReplicaLag == null ? other.maxReplicaLag : maxReplicaLag,
                rowsPerSecond == null ? other.rowsPerSecond : rowsPerSecond);
    }

    Duration inPlaceLockTimeout() {
        return requireNonNullElse(lockTimeout, LOCK_WAIT);
    }

    Pace online() {
        return pace(requireNonNullElse(onlineLockTimeout, LOCK_ATTEMPT), PATIENCE);
    }

    Pace preparing() {
        return pace(requireNonNullElse(lockTimeout, LOCK_ATTEMPT), PATIENCE);
    }

    /** The same call may run in place, so a long lock timeout bounds all the attempts and not each of them. */
    Pace cutover() {
        Duration timeout = inPlaceLockTimeout();
        return timeout.compareTo(Duration.ofSeconds(1)) > 0 ? pace(LOCK_ATTEMPT, timeout) : pace(timeout, LOCK_WAIT);
    }

    private Pace pace(Duration attempt, Duration defaultPatience) {
        return new Pace(
                attempt,
                requireNonNullElse(patience, defaultPatience),
                requireNonNullElse(rowsPerSecond, 0L),
                requireNonNullElse(maxReplicaLag, MAX_REPLICA_LAG));
    }

    private static Duration checked(String what, Duration value, int maxDays) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofDays(maxDays)) > 0) {
            throw new ConfigurationException("The " + what + " is " + value + ". Choose one from 1 ms to " + maxDays
                    + (maxDays == 1 ? " day." : " days."));
        }
        return value.truncatedTo(ChronoUnit.MILLIS);
    }
}
