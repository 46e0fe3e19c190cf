package io.firnid.migrations.report;

/** Something that a plan or a refusal points out. Immutable. Only Firnid implements it. */
public interface Finding {
    /** How much a finding weighs, from least to most. */
    enum Severity {
        /** Good to know. */
        NOTE,
        /** Worth a look. The run goes ahead. */
        WARNING,
        /** The run is refused unless the finding is accepted. */
        BLOCKER,
        /** The run is refused, since it would fail or lose data. It cannot be accepted. */
        ERROR
    }

    /** The kind of finding, such as {@code orphans}. Codes stay the same between releases. */
    String code();

    /** Its weight in this run. A blocker that was accepted is a warning. */
    Severity severity();

    /** The table, column or other object that it concerns, as {@code accept} takes it after the code and a colon. */
    String subject();

    /** What was found. */
    String message();

    /** What to do about it; may be empty. */
    String remedy();
}
