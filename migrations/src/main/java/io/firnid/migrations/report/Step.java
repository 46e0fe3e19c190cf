package io.firnid.migrations.report;

import java.util.List;

/** One step of a plan. Immutable. Only Firnid implements it. */
public interface Step {
    /** What it does, in a few words. They are for people, and may change between releases. */
    String description();

    /** Its SQL, without closing semicolons. */
    List<String> statements();
}
