package io.firnid;

import org.jspecify.annotations.Nullable;

/** There is no lease on a machine ID to issue under, or its store failed. */
public final class LeaseException extends FirnidException {
    /** Takes a message that names the cause and the remedy. */
    public LeaseException(String message) {
        super(message);
    }

    /** Takes a message that names the cause and the remedy, and the failure behind it. */
    public LeaseException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
