package io.firnid.migrations.internal.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names by SQL's rules, without asking the server to parse them. */
final class IdentifierParser {
    private static final String PART = "\"(?:[^\"]|\"\")+\"|[^.\"]+";
    private static final Pattern QUALIFIED = Pattern.compile("(" + PART + ")\\.(" + PART + ")");

    private IdentifierParser() {}

    static String unquote(String name) {
        return name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name.toLowerCase(Locale.ROOT);
    }

    /** Every reading of a table's name as schema and name, the most literal first; no schema is an empty one. */
    static List<List<String>> readings(String text) {
        List<List<String>> readings = new ArrayList<>(List.of(List.of("", text)));
        for (int dot = text.indexOf('.', 1); dot > 0; dot = text.indexOf('.', dot + 1)) {
            readings.add(List.of(text.substring(0, dot), text.substring(dot + 1)));
        }
        Matcher parts = QUALIFIED.matcher(text);
        readings.add(
                parts.matches()
                        ? List.of(unquote(parts.group(1)), unquote(parts.group(2)))
                        : List.of("", unquote(text)));
        return readings;
    }
}
