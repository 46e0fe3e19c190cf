package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.trial.TracedValue.computed;
import static io.firnid.migrations.internal.trial.TracedValue.mostRelevant;

import io.firnid.migrations.internal.trial.KeyFlow.KeyFault;
import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import io.firnid.migrations.internal.trial.TracedValue.ValueKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a cast, an operator or a built-in function does to the keys among its arguments. */
record KeyOperations(CatalogNames names, KeyFlow flow) {
    /** Values of a function node's {@code funcformat}. */
    private static final int EXPLICIT_CAST = 1;

    private static final int IMPLICIT_CAST = 2;

    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=", "@>", "<@", "&&");

    /** The operators and functions whose result is as large as a key among their arguments. */
    private static final Set<String> KEY_PRESERVING = Set.of(
            "+ - * || max min abs unnest array_agg array_append array_prepend array_cat array_remove lag lead first_value last_value to_json to_jsonb row_to_json"
                    .split(" "));

    static boolean isCast(QueryNode function) {
        return function.number("funcformat") == EXPLICIT_CAST || function.number("funcformat") == IMPLICIT_CAST;
    }

    /** @param destination the column or variable that takes the result, or empty */
    TracedValue cast(QueryNode node, TracedValue value, String destination) {
        TracedValue result = value.typed(names.typeOf(node, value));
        TracedKey key = value.key();
        if (key == null) {
            return node.is("COERCEVIAIO") && result.isNarrow() && value.kind() != ValueKind.LITERAL
                    ? result.as(ValueKind.NARROW_INPUT)
                    : result;
        }
        // A length or a precision is the second argument of its cast.
        List<QueryNode> arguments = node.list("args");
        long modifier = arguments.size() > 1 ? Constants.integer(arguments.get(1)) - 4 : -1;
        long length = result.type().equals("numeric") ? (modifier >> 16) - (modifier & 0x7ff) : modifier;
        boolean tooShort = modifier > 0 && key.timeBased() && length < key.textLength();
        boolean rounds = key.timeBased()
                && (node.number("funcformat") == EXPLICIT_CAST || !destination.isEmpty())
                && Set.of("real", "double precision").contains(result.type());
        boolean widens =
                node.number("funcformat") == IMPLICIT_CAST && value.type().equals("smallint");
        if ((result.isNarrow() && !widens) || tooShort || rounds) {
            flow.reportNarrowing(key, result.type() + (tooShort ? "(" + length + ")" : ""), destination);
            return TracedValue.UNKNOWN;
        }
        return result;
    }

    TracedValue operator(QueryNode node, List<TracedValue> operands) {
        String name = names.operators().getOrDefault(node.number("opno"), "");
        if (operands.size() == 2 && COMPARISONS.contains(name)) {
            checkComparison(name, operands);
        } else if (name.equals("->") || name.equals("->>")) {
            return operands.get(0).field(Constants.text(node.get("args").item(2)));
        }
        boolean subtractsKeys = name.equals("-") && operands.stream().allMatch(operand -> operand.key() != null);
        TracedValue result = KEY_PRESERVING.contains(name) && !subtractsKeys ? computed(operands) : TracedValue.UNKNOWN;
        TracedKey key = result.key();
        String type = names.typeOf(node, TracedValue.UNKNOWN);
        if (name.equals("||") && !type.endsWith("[]")) {
            return inText(key);
        }
        long constant = operands.stream()
                .filter(operand ->
                        operand.kind() == ValueKind.LITERAL && !operand.type().startsWith("uuid"))
                .mapToLong(operand -> Long.parseLong(operand.label()))
                .max()
                .orElse(0);
        if (key != null && key.timeBased() && name.equals("*") && type.equals("bigint") && constant > 2) {
            flow.report(KeyFault.NARROW, key, "multiplies " + key.label() + " beyond the end of bigint");
        }
        return key != null && key.primary() && name.equals("+") && constant > 0
                ? result.as(ValueKind.SEQUENCE)
                : result;
    }

    private void checkComparison(String operator, List<TracedValue> operands) {
        boolean ordering = operator.matches("[<>]=?");
        for (int i = 0; i < 2; i++) {
            TracedKey key = operands.get(i).key();
            TracedValue other = operands.get(1 - i);
            boolean plainColumn = !operands.get(i).label().isEmpty();
            boolean testsForPositive = other.label().equals("1") && operator.equals(i == 0 ? ">=" : "<=");
            if (key != null && !testsForPositive && (plainColumn || other.kind() != ValueKind.LITERAL)) {
                flow.checkUseAsKey(key, other, "compares " + key.label() + " with ", !ordering);
            }
            if (key != null && key.translated() && ordering && other.key() != null) {
                flow.report(KeyFault.ORDER, key, "relies on the order of " + key.label());
                break;
            }
        }
    }

    TracedValue builtInFunction(String name, QueryNode node, List<TracedValue> arguments) {
        TracedKey key = arguments.size() < 2 ? null : arguments.get(0).key();
        if (key != null && key.timeBased() && name.matches("[lr]pad|to_char")) {
            QueryNode format = node.get("args").item(2);
            long length = name.equals("to_char")
                    ? Constants.text(format).replaceAll("[^09]", "").length()
                    : Constants.integer(format);
            if (length > 0 && length < key.textLength()) {
                flow.reportTooNarrow(key, "fits " + key.label() + " into " + length + " characters with " + name);
            }
        }
        if (name.matches("concat|concat_ws|to_hex")) {
            return inText(mostRelevant(arguments).key());
        }
        if (name.equals("nextval") || name.equals("gen_random_uuid")) {
            return TracedValue.UNKNOWN.as(ValueKind.SEQUENCE);
        }
        return KEY_PRESERVING.contains(name) ? computed(arguments) : TracedValue.UNKNOWN;
    }

    /** A constant that replaces a missing reference is taken to be the key of some row. */
    static TracedValue coalesce(List<TracedValue> values) {
        TracedKey key = values.get(0).key();
        TracedValue last = values.get(values.size() - 1);
        if (key != null && !key.primary() && !values.get(0).label().isEmpty() && last.kind() == ValueKind.LITERAL) {
            return computed(values).as(ValueKind.FALLBACK);
        }
        return last.kind() == ValueKind.SEQUENCE ? computed(values).as(ValueKind.SEQUENCE) : computed(values);
    }

    /** A text that contains a key is at least as long as the key, but identifies no row. */
    private static TracedValue inText(@Nullable TracedKey key) {
        return TracedValue.UNKNOWN.holding(key == null ? null : key.asArgument());
    }
}
