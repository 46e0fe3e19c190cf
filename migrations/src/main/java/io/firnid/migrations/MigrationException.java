package io.firnid.migrations;

import io.firnid.FirnidException;

/** A migration failed. In place it was rolled back; online, the next run continues it. */
public class MigrationException extends FirnidException {
    MigrationException(String message) {
        super(message);
    }

    MigrationException(String message, Throwable cause) {
        super(message, cause);
    }
}
