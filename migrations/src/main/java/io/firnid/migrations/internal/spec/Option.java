package io.firnid.migrations.internal.spec;

/** The things that can be declared about a table. The names enter Flyway checksums, so they never change. */
public enum Option {
    COLUMN,
    EPOCH_SECONDS,
    EPOCH_MILLIS,
    EXPRESSION,
    PARENT,
    PARENT_COLUMN,
    ZONE,
    FALLBACK,
    CLAMP,
    KEEP_KEYS,
    PUBLIC_ID_ONLY,
    PUBLIC_ID,
    NO_PUBLIC_ID,
    LEGACY_KEY,
    KEEP_ORPHANS,
    NULL_ORPHANS,
    ACCEPT_KEY_LITERALS,
    NEW_KEY,
    NEW_REFERENCES,
    WIDEN_ONLY,
    UUID_V7
}
