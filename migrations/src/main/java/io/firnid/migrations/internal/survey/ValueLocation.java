package io.firnid.migrations.internal.survey;

import io.firnid.internal.UserText;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of one.
 *
 * @param member the member of the JSON objects in it; empty for a list in JSON or text; null for the values as they are
 * @param type the value of the type column in its rows, if it has one
 * @param label what that value stands for in a table of types, or empty
 * @param untyped whether it is only the rows that have no type, among others that have
 */
public record ValueLocation(
        TableColumn column,
        @Nullable String member,
        @Nullable Column typeColumn,
        String type,
        String label,
        boolean untyped) {
    ValueLocation(TableColumn column, @Nullable String member, @Nullable Column typeColumn, String type, String label) {
        this(column, member, typeColumn, type, label, false);
    }

    static ValueLocation of(TableColumn column) {
        return new ValueLocation(column, null, null, "", "");
    }

    /** The location as a reference, if it can be declared as one. */
    public Optional<Reference> reference(TableColumn key) {
        Column type = typeColumn;
        if (member != null
                || untyped
                || !ReferenceResolver.fits(key, column)
                || (type != null && column.column().isArray())) {
            return Optional.empty();
        }
        return Optional.of(
                type == null ? NameLookup.plain(column) : new Reference.Polymorphic(column, type, this.type));
    }

    @Override
    public String toString() {
        String part = member == null || member.isEmpty()
                ? column.toString()
                : "The member " + UserText.quote(member) + " of " + column;
        if (typeColumn != null && untyped) {
            return part + ", where " + typeColumn.name() + " is NULL or empty,";
        }
        return typeColumn == null || type.isEmpty()
                ? part
                : part + ", where " + typeColumn.name() + " is " + UserText.quote(type)
                        + (label.isEmpty() ? "" : " (" + label + ")") + ",";
    }
}
