package io.firnid.migrations.internal.spec;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.finding.Acceptance;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is asked of a run besides its tables.
 *
 * @param chosen the settings that were not left to their defaults; a duration in milliseconds, a flag as 0 or 1
 */
public record RunOptions(
        KeySpace space,
        Acceptance accepted,
        Map<Setting, Long> chosen,
        @Nullable Tenant tenant) {
    public static final RunOptions DEFAULT = new RunOptions(KeySpace.DEFAULT, Acceptance.NONE, Map.of(), null);
    private static final Duration ATTEMPT = Duration.ofMillis(100);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(30);

    /** The names of those that a run stores never change. */
    public enum Setting {
        LOCK_TIMEOUT,
        ONLINE_LOCK_TIMEOUT,
        PATIENCE,
        MAX_LAG,
        ROWS_PER_SECOND,
        MAX_ROWS,
        LOOKUP_BYTES,
        FIRE_TRIGGERS,
        DROP_PUBLIC_IDS,
        NARROW,
        PREPARE_IF_LARGE,
        /** With the next two: that part of the key space was chosen, and so is not taken from a stored run. */
        LAYOUT,
        NAMESPACE,
        DATACENTER,
        /** The run undoes an earlier one. */
        REVERT,
        /** The run only keeps a preparation up to date, and never begins one. */
        FOLLOW,
        /** The run is part of an application's start, under Flyway's lock. */
        UNDER_FLYWAY,
        /** The open transaction is Flyway's, for this migration alone. */
        OWNS_TRANSACTION
    }

    public RunOptions {
        chosen = Map.copyOf(chosen);
    }

    public RunOptions with(KeySpace other) {
        return new RunOptions(other, accepted, chosen, tenant);
    }

    public RunOptions with(Acceptance other) {
        return new RunOptions(space, other, chosen, tenant);
    }

    public RunOptions with(Tenant other) {
        return new RunOptions(space, accepted, chosen, other);
    }

    public RunOptions with(Setting setting, long value) {
        Map<Setting, Long> more = new HashMap<>(chosen);
        more.put(setting, value);
        return new RunOptions(space, accepted, more, tenant);
    }

    public RunOptions with(Setting setting, boolean value) {
        return with(setting, value ? 1 : 0);
    }

    public RunOptions with(Setting setting, String what, Duration value) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofDays(7)) > 0) {
            throw new ConfigurationException("The " + what + " is " + value + ". Choose one from 1 ms to 7 days.");
        }
        return with(setting, value.toMillis());
    }

    public RunOptions withRate(long rows) {
        if (rows < 1) {
            throw new ConfigurationException("The rate limit is " + rows + " rows a second. Choose 1 or more.");
        }
        return with(Setting.ROWS_PER_SECOND, rows);
    }

    public boolean is(Setting flag) {
        return chosen.getOrDefault(flag, 0L) != 0;
    }

    /** The wait for each lock of a run that stops the application anyway. */
    public Duration lockTimeout() {
        return duration(Setting.LOCK_TIMEOUT, LOCK_WAIT);
    }

    public long maxRows() {
        return chosen.getOrDefault(Setting.MAX_ROWS, Long.MAX_VALUE);
    }

    /** The server memory for looking keys up. */
    public long lookupBytes() {
        return chosen.getOrDefault(Setting.LOOKUP_BYTES, 768L << 20);
    }

    public Pace onlinePace() {
        return pace(duration(Setting.ONLINE_LOCK_TIMEOUT, ATTEMPT), Duration.ofMinutes(10));
    }

    public Pace preparingPace() {
        return pace(duration(Setting.LOCK_TIMEOUT, ATTEMPT), Duration.ofMinutes(10));
    }

    /** The same call may run in place, so a long lock timeout bounds all the attempts and not each of them. */
    public Pace cutoverPace() {
        return lockTimeout().compareTo(Duration.ofSeconds(1)) > 0
                ? pace(ATTEMPT, lockTimeout())
                : pace(lockTimeout(), LOCK_WAIT);
    }

    private Pace pace(Duration attempt, Duration patience) {
        return new Pace(
                attempt,
                duration(Setting.PATIENCE, patience),
                chosen.getOrDefault(Setting.ROWS_PER_SECOND, 0L),
                duration(Setting.MAX_LAG, Duration.ofSeconds(10)));
    }

    private Duration duration(Setting setting, Duration fallback) {
        return Duration.ofMillis(chosen.getOrDefault(setting, fallback.toMillis()));
    }
}
