package io.firnid;

import org.jspecify.annotations.Nullable;

/** A time cannot go into an ID: the clock stepped, stalled or ran ahead, or the time lies outside the layout. */
public final class ClockException extends FirnidException {
    /** Takes a message that names the cause and the remedy. */
    public ClockException(String message) {
        super(message);
    }

    /** Takes a message that names the cause and the remedy, and the failure behind it. */
    public ClockException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
