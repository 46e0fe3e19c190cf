package io.firnid.migrations.internal.trial;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column, a variable or the result of an expression, and what is known of its content.
 *
 * @param name that of the column or variable; empty for an expression
 * @param label the column, variable or constant from which the content comes, for messages
 * @param fields those of a row
 */
record TracedValue(
        String name,
        String type,
        String label,
        ValueKind kind,
        @Nullable TracedKey key,
        List<TracedValue> fields) {
    static final TracedValue UNKNOWN = of("", "text", "");

    enum ValueKind {
        PLAIN,
        /** A column that an online migration stops filling. */
        RETIRED,
        /** A column that is too narrow for a key. */
        NARROW,
        /** A reference or, where that is NULL, a constant that could be an old key. */
        FALLBACK,
        /** What a caller supplies: an argument, or a number that is read from text. */
        INPUT,
        /** The same, in a type that is too narrow for a key. */
        NARROW_INPUT,
        /** A constant that could be an old key. */
        LITERAL,
        /** A value that is made as old keys were: by a sequence, by counting or at random. */
        SEQUENCE
    }

    /**
     * The changing key that a value holds.
     *
     * @param translated whether old rows get other values
     * @param timeBased whether the keys are long from the start, and not only once they outgrow {@code integer}
     * @param primary whether it is the key itself, and no reference
     * @param argumentOnly whether it is only known to be passed in by some caller
     * @param reverted whether a revert gives it its old type, for which nothing is too narrow
     */
    record TracedKey(
            String label,
            boolean uuid,
            boolean translated,
            boolean timeBased,
            boolean primary,
            boolean argumentOnly,
            boolean reverted) {
        /** The length of its text. */
        int textLength() {
            return uuid ? 36 : 19;
        }

        TracedKey asArgument() {
            return new TracedKey(label, uuid, false, timeBased, false, true, reverted);
        }
    }

    static TracedValue of(String name, String type, String label) {
        return new TracedValue(name, type, label, ValueKind.PLAIN, null, List.of());
    }

    TracedValue named(String other) {
        return new TracedValue(other, type, label, kind, key, fields);
    }

    TracedValue typed(String other) {
        return new TracedValue(name, other, label, kind, key, fields);
    }

    TracedValue as(ValueKind other) {
        return new TracedValue(name, type, label, other, key, fields);
    }

    TracedValue holding(@Nullable TracedKey other) {
        return new TracedValue(name, type, label, kind, other, fields);
    }

    TracedValue with(List<TracedValue> others) {
        return new TracedValue(name, type, label, kind, key, others);
    }

    /** The field at a position that is counted from 1. */
    TracedValue field(long position) {
        return position < 1 || position > fields.size() ? UNKNOWN : fields.get((int) position - 1);
    }

    TracedValue field(String wanted) {
        return fields.stream()
                .filter(field -> field.name.equals(wanted))
                .findFirst()
                .orElse(UNKNOWN);
    }

    boolean isNarrow() {
        return type.startsWith("integer") || type.startsWith("smallint");
    }

    /** Of several values that may each be the result, the one that matters most: a key, or else one of a special kind. */
    static TracedValue mostRelevant(List<TracedValue> values) {
        return values.stream()
                .filter(value -> value.key() != null)
                .findFirst()
                .or(() -> values.stream()
                        .filter(value -> value.kind() != ValueKind.PLAIN
                                || !value.fields().isEmpty())
                        .findFirst())
                .orElse(values.size() == 1 ? values.get(0) : UNKNOWN);
    }

    /** What is computed from values is as large as a key among them, but is no longer a column or a constant. */
    static TracedValue computed(List<TracedValue> values) {
        TracedValue value = mostRelevant(
                values.stream().filter(each -> each.kind() != ValueKind.LITERAL).toList());
        return value.key() == null && value.kind().compareTo(ValueKind.INPUT) >= 0
                ? value
                : UNKNOWN.holding(value.key()).with(value.fields());
    }
}
