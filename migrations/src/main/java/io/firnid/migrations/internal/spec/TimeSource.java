package io.firnid.migrations.internal.spec;

import org.jspecify.annotations.Nullable;

/** Where a row's time comes from. */
public record TimeSource(
        SourceKind kind, String text, @Nullable String parentColumn) {
    /** What {@code text} is: a column of times or of numbers, SQL, or a column that refers to a parent. */
    public enum SourceKind {
        COLUMN,
        EPOCH_SECONDS,
        EPOCH_MILLIS,
        EXPRESSION,
        PARENT
    }

    /** The text as an expression that a comment in it cannot run out of. */
    public String expression() {
        return "(" + text + (text.contains("--") ? "\n)" : ")");
    }

    /** Whether the time stands in one column of the row itself. */
    public boolean isOwnColumn() {
        return kind != SourceKind.EXPRESSION && kind != SourceKind.PARENT;
    }
}
