package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import java.util.List;
import java.util.Optional;

/**
 * A location that seems to hold a table's keys, and the evidence.
 *
 * @param confidence how surely the names identify the table; doubtful if only the values suggest it
 * @param named whether a name or a shared sequence led to the table, and not the values alone
 * @param valueCount the different values in the sample, or -1 if the rows could not be read
 * @param keyCount how many of them are the table's keys
 * @param newKeyCount how many of them can only be its new keys, where the legacy ones were looked for
 * @param otherKeys the keys of the other tables that its name fits as well
 */
public record SuspectedReference(
        ValueLocation location,
        TableColumn key,
        Confidence confidence,
        boolean named,
        int valueCount,
        int keyCount,
        int newKeyCount,
        List<TableColumn> otherKeys) {
    SuspectedReference(
            ValueLocation location,
            TableColumn key,
            Confidence confidence,
            boolean named,
            int valueCount,
            int keyCount) {
        this(location, key, confidence, named, valueCount, keyCount, 0, List.of());
    }

    public TableColumn column() {
        return location.column();
    }

    /** Whether it has no values, so that only its name is evidence. */
    public boolean isEmpty() {
        return valueCount == 0;
    }

    /** The reference that declaring it would make; empty if it cannot be declared as it is. */
    public Optional<Reference> reference() {
        return location.reference(key)
                .filter(found ->
                        location.typeColumn() == null || !location.type().isEmpty());
    }

    /** Whether the evidence is enough to declare it in a proposal. A polymorphic or audit column needs fewer matching values. */
    public boolean isStrong() {
        if (isEmpty()) {
            return confidence == Confidence.EXACT && !column().column().isText();
        }
        return valueCount > 0
                && confidence != Confidence.DOUBTFUL
                && (option() != TableOption.REFERENCED_BY || 2 * keyCount > valueCount);
    }

    /** The option that declares it. */
    public TableOption option() {
        if (location.typeColumn() != null) {
            return TableOption.POLYMORPHIC_REFERENCE;
        }
        return !column().column().isArray() && NameWords.isInCopy(column())
                ? TableOption.AUDITED_IN
                : TableOption.REFERENCED_BY;
    }

    /** That option's arguments. An audit table is named by itself for the key of the table that it copies. */
    public List<String> arguments(SpecNames specNames) {
        String name = specNames.of(column()).toString();
        Column type = location.typeColumn();
        if (type != null) {
            return List.of(name, specNames.of(type), location.type().isEmpty() ? "TYPE" : location.type());
        }
        boolean copiesKey = option() == TableOption.AUDITED_IN
                && column().name().equals(key.name())
                && !column().identifiesItsRows()
                && NameWords.copies(column().table(), key.table());
        return List.of(copiesKey ? specNames.of(column().table()) : name);
    }

    public String evidence() {
        return valueCount < 0
                ? "its rows cannot be read, or not in time, so only its name speaks"
                : isEmpty()
                        ? "by its name alone; it holds no values"
                        : keyCount + " of its " + valueCount + " sampled values are keys of " + key.table();
    }
}
