package io.firnid.migrations.internal.model;

/** What the translation of a key gives for a value that its map lacks. */
public enum OnMissingKey {
    /** There is no such value, since a check has refused it. */
    IMPOSSIBLE,
    KEPT,
    NULL
}
