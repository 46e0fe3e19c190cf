package io.firnid.jdbc;

import io.firnid.FirnidException;
import org.jspecify.annotations.Nullable;

/** No short key could be reserved: its space is too full, or the database did not answer. */
public final class ShortKeyException extends FirnidException {
    /** Takes a message that names the cause and the remedy, and the failure behind it, if any. */
    public ShortKeyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
