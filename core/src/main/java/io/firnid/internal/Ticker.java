package io.firnid.internal;

import java.util.concurrent.locks.LockSupport;

/** Monotonic time and sleep, behind an interface so that a simulation can own both. */
public interface Ticker {
    Ticker SYSTEM = new Ticker() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public void park(long nanos) {
            LockSupport.parkNanos(nanos);
        }
    };

    long nanoTime();

    /** Sleeps for about this long, or less if the thread is woken or interrupted. */
    void park(long nanos);
}
