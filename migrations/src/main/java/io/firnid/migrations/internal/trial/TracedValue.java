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
        Content content,
        @Nullable HeldKey key,
        List<TracedValue> fields) {
    static final TracedValue UNKNOWN = of("", "text", "");

    enum Content {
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
     * That a column holds keys which change.
     *
     * @param translated whether old rows get other values
     * @param timed whether the keys are long from the start, and not only once they outgrow {@code integer}
     * @param own whether it is the key itself, and no reference
     * @param passed whether it is only what some caller gives to a function
     * @param restored whether a revert gives it its old type, for which nothing is too narrow
     */
    record HeldKey(
            String label,
            boolean uuid,
            boolean translated,
            boolean timed,
            boolean own,
            boolean passed,
            boolean restored) {
        /** The length of its text. */
        int digits() {
            return uuid ? 36 : 19;
        }

        HeldKey asArgument() {
            return new HeldKey(label, uuid, false, timed, false, true, restored);
        }
    }

    static TracedValue of(String name, String type, String label) {
        return new TracedValue(name, type, label, Content.PLAIN, null, List.of());
    }

    TracedValue named(String other) {
        return new TracedValue(other, type, label, content, key, fields);
    }

    TracedValue typed(String other) {
        return new TracedValue(name, other, label, content, key, fields);
    }

    TracedValue as(Content other) {
        return new TracedValue(name, type, label, other, key, fields);
    }

    TracedValue holding(@Nullable HeldKey other) {
        return new TracedValue(name, type, label, content, other, fields);
    }

    TracedValue with(List<TracedValue> others) {
        return new TracedValue(name, type, label, content, key, others);
    }

    /** The field at a place that is counted from 1. */
    TracedValue field(long place) {
        return place < 1 || place > fields.size() ? UNKNOWN : fields.get((int) place - 1);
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

    /** The one that matters most of several values, any of which may be the result. */
    static TracedValue either(List<TracedValue> values) {
        return values.stream()
                .filter(value -> value.key() != null)
                .findFirst()
                .or(() -> values.stream()
                        .filter(value -> value.content() != Content.PLAIN
                                || !value.fields().isEmpty())
                        .findFirst())
                .orElse(values.size() == 1 ? values.get(0) : UNKNOWN);
    }

    /** What is computed from values is as large as a key among them, but is no longer a column or a constant. */
    static TracedValue computed(List<TracedValue> values) {
        TracedValue value = either(values.stream()
                .filter(each -> each.content() != Content.LITERAL)
                .toList());
        return value.key() == null && value.content().compareTo(Content.INPUT) >= 0
                ? value
                : UNKNOWN.holding(value.key()).with(value.fields());
    }
}
