package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A run of tokens. Searches look outside parentheses and brackets only, and no index is out of range. */
record TokenSpan(List<Token> tokens) {
    static final TokenSpan EMPTY = new TokenSpan(List.of());
    private static final Token END = new Token(Token.TokenKind.SIGN, "", 0);

    static TokenSpan of(String sql) {
        return new TokenSpan(Token.of(sql));
    }

    int size() {
        return tokens.size();
    }

    boolean isEmpty() {
        return tokens.isEmpty();
    }

    Token at(int index) {
        return index < 0 || index >= size() ? END : tokens.get(index);
    }

    TokenSpan from(int start) {
        return start >= size() ? EMPTY : new TokenSpan(tokens.subList(start, size()));
    }

    TokenSpan to(int end) {
        return end >= size() ? this : new TokenSpan(tokens.subList(0, end));
    }

    /** The index of the first of these words or signs, or else the size. */
    int find(String... words) {
        return find(0, words);
    }

    int find(int start, String... words) {
        int depth = 0;
        for (int i = start; i < size(); i++) {
            Token token = at(i);
            depth -= token.is(")") || token.is("]") ? 1 : 0;
            for (String word : words) {
                if (token.is(word)
                        && (word.equals(";")
                                || (depth <= 0
                                        && !(token.kind() == Token.TokenKind.WORD
                                                && at(i - 1).is("."))))) {
                    return i;
                }
            }
            depth += token.is("(") || token.is("[") ? 1 : 0;
        }
        return size();
    }

    boolean has(String... words) {
        return find(words) < size();
    }

    TokenSpan before(String... words) {
        return to(find(words));
    }

    TokenSpan after(String... words) {
        return from(find(words) + 1);
    }

    /** What the parentheses at its start hold. */
    TokenSpan inside() {
        return at(0).is("(") ? before(")").from(1) : EMPTY;
    }

    List<TokenSpan> split(String sign) {
        List<TokenSpan> parts = new ArrayList<>();
        for (int start = 0; start < size(); ) {
            int end = find(start, sign);
            parts.add(new TokenSpan(tokens.subList(start, end)));
            start = end + 1;
        }
        return parts;
    }

    /** Its SQL on one line, without comments. */
    String text() {
        return text(Token::text);
    }

    String text(Function<Token, String> printer) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < size(); i++) {
            text.append(i > 0 && at(i - 1).end() < at(i).start() ? " " : "").append(printer.apply(at(i)));
        }
        return text.toString();
    }
}
