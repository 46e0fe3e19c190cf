package io.firnid.migrations.internal.online;

import java.time.Duration;

/**
 * How gently a run goes.
 *
 * @param lockTimeout how long one attempt may make the application queue
 * @param patience how long any one wait may last: for a lock, a replica, an old transaction or another runner
 * @param rowsPerSecond the fill's limit; 0 for none
 * @param fireTriggers whether the user's triggers hear of the fill
 */
public record Pace(Duration lockTimeout, Duration patience, long rowsPerSecond, Duration maxLag, boolean fireTriggers) {
    public static final Pace DEFAULT =
            new Pace(Duration.ofMillis(100), Duration.ofMinutes(10), 0, Duration.ofSeconds(10), false);
}
