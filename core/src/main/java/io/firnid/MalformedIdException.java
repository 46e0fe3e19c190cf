package io.firnid;

import org.jspecify.annotations.Nullable;

/** A text or number is not an ID of the expected form. */
public final class MalformedIdException extends FirnidException {
    /** Takes a message that names the cause and the remedy. */
    public MalformedIdException(String message) {
        super(message);
    }

    /** Takes a message that names the cause and the remedy, and the failure behind it. */
    public MalformedIdException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
