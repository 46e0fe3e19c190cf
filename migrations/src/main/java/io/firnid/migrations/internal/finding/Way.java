package io.firnid.migrations.internal.finding;

/** The ways in which keys are changed. */
public enum Way {
    IN_PLACE,
    PREPARED,
    ONLINE,
    REVERT
}
