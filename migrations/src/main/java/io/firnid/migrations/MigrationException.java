package io.firnid.migrations;

import io.firnid.FirnidException;

/** A migration failed and was rolled back. */
public class MigrationException extends FirnidException {
    MigrationException(String message) {
        super(message);
    }

    MigrationException(String message, Throwable cause) {
        super(message, cause);
    }
}
