package io.firnid;

import org.jspecify.annotations.Nullable;

/** The root of every refusal and failure that Firnid reports. Its message names the cause and the remedy. */
public abstract class FirnidException extends RuntimeException {
    /** For Firnid's own subtypes. */
    protected FirnidException(String message) {
        super(message);
    }

    /** For Firnid's own subtypes. */
    protected FirnidException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
