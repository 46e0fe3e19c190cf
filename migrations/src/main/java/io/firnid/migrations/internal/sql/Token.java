package io.firnid.migrations.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One word, name, constant or sign of SQL text. All that reads SQL text reads it through {@link #of}. */
public record Token(TokenKind kind, String text, int start) {
    public enum TokenKind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SIGN
    }

    private static final Pattern NEXT = Pattern.compile("""
            (?<skip>\\s++|--[^\\n\\r]*+)
            |(?<string>[eE]'(?:[^'\\\\]++|\\\\.|'')*+'?|'(?:[^']++|'')*+'?)
            |(?<name>"(?:[^"]++|"")*+"?)
            |(?<word>[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+|\\$\\d++)
            |(?<number>\\d++(?:\\.\\d++)?+)
            |(?<dollar>\\$[\\w\\P{ASCII}]*+\\$)
            |/\\*|::|:=|<>|<=|>=|!=|=>|\\|\\||\\.\\.|.""", Pattern.COMMENTS | Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("\\\\.|''", Pattern.DOTALL);

    /** The tokens of any text, without its comments. A quote that is never closed runs to the end. */
    public static List<Token> of(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = NEXT.matcher(sql);
        for (int at = 0; next.find(at); ) {
            int start = next.start();
            at = next.end();
            if (next.group().equals("/*")) {
                at = endOfComment(sql, at);
            } else if (next.group("dollar") != null) {
                int close = sql.indexOf(next.group(), at);
                at = close < 0 ? sql.length() : close + next.group().length();
                tokens.add(new Token(TokenKind.STRING, sql.substring(start, at), start));
            } else if (next.group("skip") == null) {
                tokens.add(new Token(kind(next), next.group(), start));
            }
        }
        return tokens;
    }

    public int end() {
        return start + text.length();
    }

    /** Whether it is this key word, in any case, or this sign. */
    public boolean is(String wordOrSign) {
        return text.equalsIgnoreCase(wordOrSign);
    }

    /** The name that it spells; empty if it is no name. */
    public String name() {
        return switch (kind) {
            case WORD -> text.toLowerCase(Locale.ROOT);
            case QUOTED_NAME ->
                text.substring(1, Math.max(1, text.length() - 1)).replace("\"\"", "\"");
            default -> "";
        };
    }

    /** What a string holds. Of the escapes in an {@code E} string, those for white space become a line break. */
    public String content() {
        int quote = text.startsWith("$") ? text.indexOf('$', 1) + 1 : 1;
        int from = Math.min(text.length(), text.startsWith("$") ? quote : text.indexOf('\'') + 1);
        String inner = text.substring(from, Math.max(from, text.length() - quote));
        if (text.startsWith("$")) {
            return inner;
        }
        return text.startsWith("'")
                ? inner.replace("''", "'")
                : ESCAPE.matcher(inner)
                        .replaceAll(found -> found.group().matches("\\\\[nrt]")
                                ? "\n"
                                : Matcher.quoteReplacement(found.group().substring(1)));
    }

    private static TokenKind kind(Matcher found) {
        if (found.group("string") != null) {
            return TokenKind.STRING;
        }
        if (found.group("name") != null) {
            return TokenKind.QUOTED_NAME;
        }
        if (found.group("word") != null) {
            return TokenKind.WORD;
        }
        return found.group("number") != null ? TokenKind.NUMBER : TokenKind.SIGN;
    }

    private static int endOfComment(String sql, int from) {
        int at = from;
        for (int depth = 1; depth > 0 && at < sql.length(); ) {
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        }
        return at;
    }
}
