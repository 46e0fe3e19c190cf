package io.firnid.migrations;

import java.util.Locale;

/** The phases of an online migration, in order. Their names are stored, and enter Flyway checksums. */
public enum Phase {
    /** Numbers the rows, makes empty copies of the tables, and logs their changes from now on. */
    EXPAND,
    /** Copies the rows, with their new keys, references and public IDs. */
    FILL,
    /** Builds the indexes of the copies. */
    INDEX,
    /** Swaps the copies in, with the triggers that keep old and new references in step. From its end, a release that uses the new keys may run. */
    CONSTRAIN,
    /** Moves the primary keys to the new columns. */
    SWITCH,
    /** Drops the triggers and the old referencing columns. No old release may run, and there is no way back. */
    CONTRACT;

    /** The name in lower case, as the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
