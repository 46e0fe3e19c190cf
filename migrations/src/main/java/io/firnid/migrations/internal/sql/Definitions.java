package io.firnid.migrations.internal.sql;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Edits definitions as the server prints them, never looking inside a quoted name or a string. */
public final class Definitions {
    private static final Set<String> NO_COLUMN_AFTER = Set.of("::", ".", "COLLATE", "USING");
    private static final Set<String> INTEGER_CASTS = Set.of("smallint", "integer", "bigint");

    private Definitions() {}

    /** The text with its quoted parts blanked, at the same length: search this, and cut the original. */
    public static String masked(String definition) {
        char[] text = definition.toCharArray();
        for (Token token : Token.of(definition)) {
            if (token.kind() == Token.TokenKind.STRING || token.kind() == Token.TokenKind.QUOTED_NAME) {
                Arrays.fill(text, token.start(), token.end(), '_');
            }
        }
        return new String(text);
    }

    /** An index's or a check's definition with some of its columns replaced by other SQL. */
    public static String replaceColumns(String definition, Map<String, String> columns) {
        List<Token> tokens = Token.of(definition);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String replacement = columns.get(token.name());
            // The server prints key words in upper case, and quotes every name that is not in lower case.
            if (replacement != null
                    && (token.kind() == Token.TokenKind.QUOTED_NAME
                            || token.text().equals(token.name()))
                    && !definition.startsWith("(", token.end())
                    && !definition.startsWith(".", token.end())
                    && (i == 0 || !NO_COLUMN_AFTER.contains(tokens.get(i - 1).text()))) {
                text.append(definition, done, token.start()).append(replacement);
                done = token.end();
            }
        }
        return text.append(definition, done, definition.length()).toString();
    }

    /** The text with each {@code (column)::integer} of these columns as the bare column. */
    public static String withoutIntegerCasts(String definition, Set<String> columns) {
        List<Token> tokens = columns.isEmpty() ? List.of() : Token.of(definition);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int i = 1; i + 3 < tokens.size(); i++) {
            Token open = tokens.get(i - 1);
            boolean call = i > 1
                    && tokens.get(i - 2).end() == open.start()
                    && !tokens.get(i - 2).name().isEmpty();
            if (columns.contains(tokens.get(i).name())
                    && open.is("(")
                    && !call
                    && tokens.get(i + 1).is(")")
                    && tokens.get(i + 2).is("::")
                    && tokens.get(i + 3).is("integer")) {
                text.append(definition, done, open.start()).append(tokens.get(i).text());
                done = tokens.get(i + 3).end();
            }
        }
        return text.append(definition, done, definition.length()).toString();
    }

    public static boolean uses(String definition, String column) {
        return !replaceColumns(definition, Map.of(column, "")).equals(definition);
    }

    /** Whether a trigger function's body names this column of {@code NEW} or {@code OLD}. */
    public static boolean usesRowField(String body, String column) {
        List<Token> tokens = Token.of(body);
        return IntStream.range(2, tokens.size())
                .anyMatch(i -> tokens.get(i).name().equals(column)
                        && tokens.get(i - 1).is(".")
                        && (tokens.get(i - 2).is("new") || tokens.get(i - 2).is("old")));
    }

    /** Whether two texts differ only in layout, quoting, parentheses and the casts that a wider column brings. */
    public static boolean alike(String first, String second) {
        return normalizedTokens(first).equals(normalizedTokens(second));
    }

    /** The text without the casts to bigint that the server puts around a constant beside a widened column. */
    public static String withoutAddedCasts(String definition) {
        List<Token> tokens = Token.of(definition);
        Deque<Token> open = new ArrayDeque<>();
        Map<Integer, Map.Entry<Integer, String>> edits = new TreeMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean cast = i + 2 < tokens.size()
                    && tokens.get(i + 1).is("::")
                    && tokens.get(i + 2).is("bigint");
            Token opening = token.is(")") ? open.poll() : null;
            if (token.is("(")) {
                open.push(token);
            } else if (cast && opening != null) {
                edits.put(opening.start(), Map.entry(opening.end(), ""));
                edits.put(token.start(), Map.entry(tokens.get(i + 2).end(), ""));
            } else if (cast && token.is("NULL")) {
                edits.put(token.start(), Map.entry(tokens.get(i + 2).end(), "NULL::integer"));
            }
        }
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Map.Entry<Integer, Map.Entry<Integer, String>> edit : edits.entrySet()) {
            text.append(definition, done, edit.getKey()).append(edit.getValue().getValue());
            done = edit.getValue().getKey();
        }
        return text.append(definition, done, definition.length()).toString();
    }

    /** The text without the cast to bigint of a constant that is combined with one of these columns, where no sum or product can overflow. */
    public static String withoutNeedlessCasts(String definition, Set<String> columns) {
        List<Token> tokens = Token.of(definition);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int i = 0; i + 6 < tokens.size(); i++) {
            if (columns.contains(tokens.get(i).name())
                    && tokens.get(i + 1).text().matches("[%&|#,]")
                    && tokens.get(i + 2).is("(")
                    && tokens.get(i + 3).text().matches("\\d{1,9}")
                    && tokens.get(i + 4).is(")")
                    && tokens.get(i + 5).is("::")
                    && tokens.get(i + 6).is("bigint")) {
                text.append(definition, done, tokens.get(i + 2).start())
                        .append(tokens.get(i + 3).text());
                done = tokens.get(i + 6).end();
            }
        }
        return text.append(definition, done, definition.length()).toString();
    }

    /** Records hold these hashes, so they never change. */
    public static String hash(String definition) {
        return Long.toHexString(SqlText.hash(definition));
    }

    private static List<String> normalizedTokens(String sql) {
        return Token.of(sql).stream()
                .filter(token -> !token.is("(") && !token.is(")") && !token.is("::"))
                .map(token -> token.name().isEmpty() ? token.text() : token.name())
                .filter(text -> !INTEGER_CASTS.contains(text))
                .toList();
    }
}
