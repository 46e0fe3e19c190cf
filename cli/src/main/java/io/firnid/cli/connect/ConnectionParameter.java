package io.firnid.cli.connect;

import io.firnid.ConfigurationException;

/**
 * One value that the user gave.
 *
 * @param name libpq's keyword or the driver's property
 * @param source how a message names it, such as {@code PGHOST} or {@code host in --url}
 */
record ConnectionParameter(String name, String value, String source) {
    ConnectionParameter withValue(String other) {
        return new ConnectionParameter(name, other, source);
    }

    /** No message shows a value, since a slip can put a password in any of them. */
    ConfigurationException refusal(String reasonAndRemedy) {
        return new ConfigurationException("Cannot honour " + source + ". " + reasonAndRemedy);
    }

    @Override
    public String toString() {
        return source;
    }
}
