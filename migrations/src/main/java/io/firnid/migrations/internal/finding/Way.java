package io.firnid.migrations.internal.finding;

/** The ways in which keys are changed. A revert takes one of the first two. */
public enum Way {
    IN_PLACE,
    PREPARED,
    ONLINE
}
