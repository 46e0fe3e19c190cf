package io.firnid.migrations.internal.survey;

import io.firnid.internal.Typed;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A place that seems to hold a table's keys, and the evidence.
 *
 * @param confidence how much the names say; doubtful if the rows alone speak
 * @param values the different values in the sample, or -1 if the rows could not be read
 * @param keys how many of them are the table's keys
 * @param renewed how many of them can only be its new keys, where the legacy ones were looked for
 * @param rivals the keys of the other tables that its name fits as well
 */
public record Holder(
        Place place,
        TableColumn key,
        Confidence confidence,
        boolean named,
        int values,
        int keys,
        int renewed,
        List<TableColumn> rivals) {
    Holder(Place place, TableColumn key, Confidence confidence, boolean named, int values, int keys) {
        this(place, key, confidence, named, values, keys, 0, List.of());
    }

    /**
     * A column, or a part of one.
     *
     * @param member the member of the JSON objects in it; empty for a list in JSON or text; null for the values as they are
     * @param type the value of the type column in its rows, if it has one
     * @param label what that value stands for in a table of types, or empty
     * @param untyped whether it is only the rows that have no type, among others that have
     */
    public record Place(
            TableColumn column,
            @Nullable String member,
            @Nullable Column typeColumn,
            String type,
            String label,
            boolean untyped) {
        Place(TableColumn column, @Nullable String member, @Nullable Column typeColumn, String type, String label) {
            this(column, member, typeColumn, type, label, false);
        }

        static Place of(TableColumn column) {
            return new Place(column, null, null, "", "");
        }

        /** The place as a reference, if it can be declared as one. */
        public Optional<Reference> reference(TableColumn key) {
            Column type = typeColumn;
            if (member != null
                    || untyped
                    || !References.fits(key, column)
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
                    : "The member " + Typed.quote(member) + " of " + column;
            if (typeColumn != null && untyped) {
                return part + ", where " + typeColumn.name() + " is NULL or empty,";
            }
            return typeColumn == null || type.isEmpty()
                    ? part
                    : part + ", where " + typeColumn.name() + " is " + Typed.quote(type)
                            + (label.isEmpty() ? "" : " (" + label + ")") + ",";
        }
    }

    public TableColumn column() {
        return place.column();
    }

    /** Whether only its name speaks for it, since it has no values. */
    public boolean isEmpty() {
        return values == 0;
    }

    /** The reference that declaring it would make; empty if it cannot be declared as it is. */
    public Optional<Reference> reference() {
        return place.reference(key)
                .filter(found -> place.typeColumn() == null || !place.type().isEmpty());
    }

    /** Whether its evidence is enough to declare it unasked. A type that names the table, or an audit table, needs little more. */
    public boolean isStrong() {
        if (isEmpty()) {
            return confidence == Confidence.EXACT && !column().column().isText();
        }
        return values > 0
                && confidence != Confidence.DOUBTFUL
                && (option() != TableOption.REFERENCED_BY || 2 * keys > values);
    }

    /** The option that declares it. */
    public TableOption option() {
        if (place.typeColumn() != null) {
            return TableOption.POLYMORPHIC_REFERENCE;
        }
        return !column().column().isArray() && Words.isInCopy(column())
                ? TableOption.AUDITED_IN
                : TableOption.REFERENCED_BY;
    }

    /** That option's arguments. An audit table is named by itself for the key of the table that it copies. */
    public List<String> arguments(Spelling spelling) {
        String name = spelling.of(column()).toString();
        Column type = place.typeColumn();
        if (type != null) {
            return List.of(name, spelling.of(type), place.type().isEmpty() ? "TYPE" : place.type());
        }
        boolean copiesKey = option() == TableOption.AUDITED_IN
                && column().name().equals(key.name())
                && Words.copies(column().table(), key.table());
        return List.of(copiesKey ? spelling.of(column().table()) : name);
    }

    public String evidence() {
        return values < 0
                ? "its rows cannot be read, or not in time, so only its name speaks"
                : isEmpty()
                        ? "by its name alone; it holds no values"
                        : keys + " of its " + values + " sampled values are keys of " + key.table();
    }
}
