package io.firnid.migrations.internal.spec;

import java.time.Duration;

/**
 * How gently a run goes beside the application.
 *
 * @param lockTimeout how long one attempt may make the application queue
 * @param patience how long any one wait may last: for a lock, a replica, an old transaction or another runner
 * @param rowsPerSecond the most rows to copy; 0 for none
 *
 */
public record Pace(Duration lockTimeout, Duration patience, long rowsPerSecond, Duration maxLag) {}
