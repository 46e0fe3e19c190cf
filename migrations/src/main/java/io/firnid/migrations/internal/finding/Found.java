package io.firnid.migrations.internal.finding;

import io.firnid.migrations.report.Finding;

/** A finding as a value. */
public record Found(Code kind, Severity severity, String subject, String message, String remedy) implements Finding {
    @Override
    public String code() {
        return kind.toString();
    }

    public boolean blocks() {
        return severity.compareTo(Severity.BLOCKER) >= 0;
    }

    /** This finding if it is to stop the run, and otherwise the same as a warning. */
    public Found blockingIf(boolean blocking) {
        return blocking || !blocks() ? this : new Found(kind, Severity.WARNING, subject, message, remedy);
    }

    /** The message and the remedy. */
    public String text() {
        return (message + " " + remedy).stripTrailing();
    }

    /** What accepts this finding and no other. */
    public String id() {
        return code() + ":" + subject;
    }
}
