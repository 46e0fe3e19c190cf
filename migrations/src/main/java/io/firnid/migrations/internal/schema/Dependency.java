package io.firnid.migrations.internal.schema;

import org.jspecify.annotations.Nullable;

/**
 * That one object is built on another.
 *
 * @param base the table, view or function underneath
 * @param column the column of it that is used; null for its whole row or row type, or for the object as such
 * @param kind a {@link Definition.ObjectKind}, or {@code TRIGGER}, {@code GENERATED} or {@code OTHER}
 * @param wholeRow whether it is also built on the table's columns as a whole
 */
public record Dependency(
        long base,
        boolean onFunction,
        @Nullable String column,
        boolean wholeRow,
        String kind,
        long oid,
        String label) {}
