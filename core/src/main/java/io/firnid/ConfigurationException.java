package io.firnid;

import org.jspecify.annotations.Nullable;

/** A setting, an argument or the set-up is wrong. Trying again does not help until someone changes it. */
public final class ConfigurationException extends FirnidException {
    /** Takes a message that names the cause and the remedy. */
    public ConfigurationException(String message) {
        super(message);
    }

    /** Takes a message that names the cause and the remedy, and the failure behind it. */
    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
