package io.firnid.migrations.report;

import java.util.List;

/** What a look at migrated tables found. Immutable. Only Firnid implements it. */
public interface Verification {
    /** Whether nothing is wrong. */
    boolean passed();

    /** The tables that were examined. */
    List<String> tables();

    /** What is wrong. */
    List<String> problems();

    /** What was seen and is not wrong: row counts, spill, times edited since. */
    List<String> notes();
}
