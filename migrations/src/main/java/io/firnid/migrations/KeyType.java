package io.firnid.migrations;

/** The kinds of key that a migration can give a table. */
public enum KeyType {
    /** A 64-bit {@code bigint} in the application's layout. This is the default. */
    SNOWFLAKE,

    /** An RFC 9562 version 7 {@code uuid}, which needs neither an epoch nor a lease. */
    UUID_V7
}
