package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.schema.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds how one column is used in a definition, as PostgreSQL prints it. */
final class ColumnUses {
    private static final String NAME = "\\w+|\"(?:[^\"]|\"\")+\"";
    private static final String NUMBER = "\\(*'?(?:ARRAY\\[\\(*'?|\\{)?(\\d+)(?![\\w.])";
    private static final String NARROW_CAST = "::(?:smallint|integer|real|double precision)\\b";
    private static final Pattern CALL = Pattern.compile("(" + NAME + ")\\(");

    /** The column passed bare to a function, as its argument number {@code position}, counted from 0. */
    record Argument(String function, int position) {}

    private final String definition;
    private final String column;

    /** A qualified name counts only under the table's own name or one of its aliases. */
    ColumnUses(Place place, String definition) {
        this.definition = definition;
        String table = spelt(place.table().name());
        List<String> qualifiers = new ArrayList<>(List.of(table, "new", "old"));
        Matcher alias = Pattern.compile("\\." + table + " (" + NAME + ")").matcher(definition);
        while (alias.find()) {
            qualifiers.add(Pattern.quote(alias.group(1)));
        }
        column = "(?<![\\w\".])(?:(?:" + String.join("|", qualifiers) + ")\\.)?"
                + spelt(place.column().name()) + "(?![\\w\"])";
    }

    /** A number that the column is compared with, unless the comparison only says that it is positive. */
    Optional<String> comparedNumber() {
        Matcher found = Pattern.compile(column + "\\)?(?:::\\w+)? (=|<>|<=?|>=?|IS DISTINCT FROM) (?:ANY |ALL )?"
                        + NUMBER + "|\\(" + NUMBER + " (?:=|<>|<=?|>=?) " + column)
                .matcher(definition);
        while (found.find()) {
            String value = found.group(found.group(1) == null ? 3 : 2);
            boolean merelyPositive = (value.equals("0") && !found.group().contains("ARRAY"))
                    || (value.equals("1") && ">=".equals(found.group(1)));
            if (!merelyPositive) {
                return Optional.of(value);
            }
        }
        return Optional.empty();
    }

    boolean meetsNarrowCast() {
        return first("(" + column + "\\)?" + NARROW_CAST + "|" + column + " = [^=]*\\)" + NARROW_CAST + ")")
                .isPresent();
    }

    boolean isOrderedAgainstColumn() {
        return first("(" + column + " [<>]=? [a-z\"])").isPresent();
    }

    Optional<String> narrowOperatorClass() {
        return first(column + " (\\S*int[24]_\\w*ops)");
    }

    List<Argument> arguments() {
        Pattern bare = Pattern.compile(" ?" + column + "[,)]");
        List<Argument> arguments = new ArrayList<>();
        Matcher call = CALL.matcher(definition);
        while (call.find()) {
            int depth = 0;
            int position = 0;
            for (int at = call.end() - 1; at < definition.length(); at++) {
                char c = definition.charAt(at);
                depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
                if (depth == 0) {
                    break;
                }
                if (depth == 1 && (c == '(' || c == ',')) {
                    if (bare.matcher(definition)
                            .region(at + 1, definition.length())
                            .lookingAt()) {
                        arguments.add(new Argument(call.group(1), position));
                    }
                    position++;
                }
            }
        }
        return arguments;
    }

    private Optional<String> first(String regex) {
        Matcher found = Pattern.compile(regex).matcher(definition);
        return found.find() ? Optional.of(found.group(1)) : Optional.empty();
    }

    private static String spelt(String name) {
        return "\"?" + Pattern.quote(name.replace("\"", "\"\"")) + "\"?";
    }
}
