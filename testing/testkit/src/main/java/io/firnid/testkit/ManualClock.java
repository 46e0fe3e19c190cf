package io.firnid.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock of millisecond precision that moves only when told. Threads may share it. */
public final class ManualClock implements InstantSource {
    private final AtomicLong millis;

    /** Starts the clock at the given time. */
    public ManualClock(Instant start) {
        millis = new AtomicLong(start.toEpochMilli());
    }

    /** Moves the clock; a negative step moves it back. */
    public void advance(Duration step) {
        millis.addAndGet(step.toMillis());
    }

    /** Puts the clock at the given time. */
    public void set(Instant time) {
        millis.set(time.toEpochMilli());
    }

    @Override
    public long millis() {
        return millis.get();
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis());
    }
}
