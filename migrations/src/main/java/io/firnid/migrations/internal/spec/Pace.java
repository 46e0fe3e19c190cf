package io.firnid.migrations.internal.spec;

import java.time.Duration;

/**
 * How gently a run goes beside the application.
 *
 * @param lockTimeout how long one attempt may make the application queue
 * @param patience how long any one wait may last: for a lock, a replica, an old transaction or another runner
 * @param rowsPerSecond the backfill's limit; 0 for none
 * @param fireTriggers whether the backfill fires the user's triggers
 */
public record Pace(
        Duration lockTimeout, Duration patience, long rowsPerSecond, Duration maxLag, boolean fireTriggers) {}
