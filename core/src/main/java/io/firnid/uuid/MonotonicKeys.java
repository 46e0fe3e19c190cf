package io.firnid.uuid;

import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;

/**
 * Keeps a library's keys rising. The libraries count up within a millisecond, but start afresh when they are given an
 * earlier one, as after a clock step or from a thread that was overtaken. So they are never given one.
 */
final class MonotonicKeys {
    private final ReentrantLock lock = new ReentrantLock();
    private final InstantSource clock;
    private final LongFunction<UUID> library;
    private long latest;

    MonotonicKeys(InstantSource clock, LongFunction<UUID> library) {
        this.clock = clock;
        this.library = library;
    }

    UUID next() {
        long now = Timestamps.millis(clock.instant());
        lock.lock();
        try {
            latest = Math.max(latest, now);
            return library.apply(latest);
        } finally {
            lock.unlock();
        }
    }
}
