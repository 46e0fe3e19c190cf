package io.firnid.migrations;

import io.firnid.FirnidException;

/** A migration failed. In place it was rolled back; online, the next run continues it. */
public class MigrationException extends FirnidException {
    /** A failure that has no other cause. */
    public MigrationException(String message) {
        super(message);
    }

    /** A failure with its cause. */
    public MigrationException(String message, Throwable cause) {
        super(message, cause);
    }
}
