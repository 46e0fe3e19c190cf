package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import io.firnid.migrations.internal.trial.TracedValue.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records what one statement does with keys, and which of that goes wrong with the new keys. */
final class KeyFlow {
    enum KeyFault {
        /** A key meets a type that is too narrow for it. */
        NARROW,
        /** A key meets a constant that is an old key. */
        LITERAL,
        /** Keys are compared by size, and the new ones may be in another order. */
        ORDER,
        /** A key is generated as the old keys were. */
        SEQUENCE,
        /** An old key column is read after an online migration has stopped filling it. */
        RETIRED
    }

    /** @param text what the SQL does, worded to follow the name of its function or object */
    record KeyProblem(KeyFault fault, String column, String text) {}

    /** The labels of a column or variable that is written, and of what fills it. An unknown label is empty. */
    record Assignment(String target, String source) {
        /** Whether both fill the same target, and from the same source as far as that is known. */
        boolean matches(Assignment other) {
            return target.equals(other.target)
                    && (source.equals(other.source) || target.isEmpty() || source.isEmpty() || other.source.isEmpty());
        }
    }

    /** A call of one of the user's functions. */
    record FunctionCall(long oid, List<TracedValue> arguments) {}

    final Set<KeyProblem> problems = new LinkedHashSet<>();
    final List<Assignment> assignments = new ArrayList<>();
    final List<FunctionCall> calls = new ArrayList<>();

    /** The inputs that are used as keys, by their labels. */
    final Map<String, TracedKey> inputsUsedAsKeys = new HashMap<>();

    /** The table into which the statement inserts, or empty. */
    String insertedTable = "";

    /** Records that a value is put into a column or a variable, and what is wrong with that. */
    void store(TracedValue target, TracedValue value) {
        assignments.add(new Assignment(target.label(), value.label()));
        TracedKey key = target.key();
        if (key == null && value.key() != null && target.isNarrow()) {
            reportNarrowing(value.key(), target.type(), target.label());
        } else if (key != null && value.kind() == ValueKind.SEQUENCE && key.primary() && key.timeBased()) {
            report(
                    KeyFault.SEQUENCE,
                    key,
                    "makes " + key.label() + " in the old way, so that it is no key of the new kind");
        } else if (key != null && value.kind() == ValueKind.FALLBACK) {
            checkUseAsKey(
                    key,
                    TracedValue.of("", "", "a constant").as(ValueKind.LITERAL),
                    "can fill " + key.label() + " with ",
                    true);
        } else if (key != null) {
            checkUseAsKey(key, value, "fills " + key.label() + " with ", true);
        }
    }

    /**
     * Records what is wrong with using a value where a key is expected.
     *
     * @param action the start of the message, which the value's label continues
     * @param mustEqual whether the value has to equal a key, and is not only a bound for keys
     */
    void checkUseAsKey(TracedKey key, TracedValue value, String action, boolean mustEqual) {
        if (value.key() != null || key.argumentOnly()) {
            return;
        }
        if (value.kind() == ValueKind.LITERAL && key.translated()) {
            report(KeyFault.LITERAL, key, action + value.label() + ", which will no longer be that row's key");
        } else if (!key.reverted()
                && (value.kind() == ValueKind.NARROW_INPUT
                        || (value.kind() == ValueKind.NARROW && mustEqual && key.translated()))) {
            reportTooNarrow(key, action + (value.label().isEmpty() ? "an integer" : value.label()));
        } else if (value.kind() == ValueKind.INPUT && mustEqual) {
            inputsUsedAsKeys.put(value.label(), key);
        }
    }

    /** @param target the column or variable that has the narrow type, or empty for a cast */
    void reportNarrowing(TracedKey key, String type, String target) {
        if (!key.reverted()) {
            String action = target.isEmpty()
                    ? "casts " + key.label() + " to "
                    : "puts " + key.label() + " into " + target + " as ";
            reportTooNarrow(key, action + type);
        }
    }

    void reportTooNarrow(TracedKey key, String action) {
        String when = key.timeBased() ? " for the new keys" : " once the keys outgrow it";
        report(KeyFault.NARROW, key, action + ", which is too narrow" + when);
    }

    void reportRetired(TracedValue column) {
        problems.add(new KeyProblem(KeyFault.RETIRED, column.name(), "uses " + column.label()));
    }

    void report(KeyFault fault, TracedKey key, String text) {
        problems.add(new KeyProblem(fault, key.label(), text));
    }
}
