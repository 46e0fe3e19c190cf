package io.firnid;

import java.time.Duration;

/**
 * Hears of a generator's rare events; an ID issued without waiting calls nothing here. Methods are called from callers'
 * threads and from the renewer, at the same time, and must not block. What they throw is logged and ignored.
 */
public interface SnowflakeListener {
    /** The generator can issue under this machine ID, at start-up or after a loss. */
    default void leaseAcquired(int machineId) {}

    /** The generator stopped issuing under this machine ID, and tries for a lease again. */
    default void leaseLost(int machineId, String reason) {}

    /** An attempt to renew or claim a lease failed, and will be repeated. */
    default void renewalFailed(FirnidException failure) {}

    /** A call waited for the clock or a lease, and then got its ID. */
    default void waited(Duration time) {}

    /** A call is about to throw. */
    default void refused(Refusal cause, FirnidException refusal) {}
}
