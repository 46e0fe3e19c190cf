package io.firnid.hibernate.internal;

import org.jspecify.annotations.Nullable;

/**
 * A column that inserts depend on.
 *
 * @param origin the key, public ID or short key whose values the column holds, which may be the column itself
 * @param via how it comes to hold them; null for the origin itself
 */
record RequiredColumn(Name column, ColumnRole role, Name origin, MappedReferences.@Nullable ReferenceKind via) {
    enum ColumnRole {
        KEY,
        PUBLIC_ID,
        SHORT_KEY
    }

    /** A column as Hibernate spells it in SQL. */
    record Name(String table, String column) {}
}
