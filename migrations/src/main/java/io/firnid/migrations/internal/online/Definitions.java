package io.firnid.migrations.internal.online;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits definitions as the server prints them, never looking inside a quoted name or a string. */
final class Definitions {
    private static final String QUOTED = "\"(?:[^\"]|\"\")*+\"|'(?:[^']|'')*+'";
    private static final Pattern QUOTES = Pattern.compile(QUOTED);
    private static final Pattern TOKEN = Pattern.compile(QUOTED + "|[A-Za-z_][\\w$]*");
    private static final Pattern NO_COLUMN_BEFORE = Pattern.compile("(?:::|\\.|COLLATE |USING )$");

    private Definitions() {}

    /** The text with its quoted parts blanked, at the same length: search this, and cut the original. */
    static String masked(String definition) {
        return QUOTES.matcher(definition)
                .replaceAll(quoted -> "_".repeat(quoted.group().length()));
    }

    /** An index's or a check's definition over the new columns. It is unchanged if it uses none of the old ones. */
    static String translated(String definition, List<Pair> pairs) {
        Map<String, String> names = new HashMap<>();
        pairs.forEach(pair -> names.put(pair.old().column().name(), pair.newSql()));
        return replaced(definition, names);
    }

    static boolean uses(String definition, String column) {
        return !replaced(definition, Map.of(column, "")).equals(definition);
    }

    private static String replaced(String definition, Map<String, String> names) {
        return TOKEN.matcher(definition).replaceAll(token -> {
            String text = token.group();
            // The server prints key words in upper case, and quotes every name that is not in lower case.
            boolean name = text.startsWith("\"") || text.equals(text.toLowerCase(Locale.ROOT));
            boolean column = name
                    && !definition.startsWith("(", token.end())
                    && !definition.startsWith(".", token.end())
                    && !NO_COLUMN_BEFORE
                            .matcher(definition.substring(0, token.start()))
                            .find();
            String plain =
                    text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
            return Matcher.quoteReplacement(column ? names.getOrDefault(plain, text) : text);
        });
    }
}
