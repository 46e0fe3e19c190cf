package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out the text that a function passes to {@code EXECUTE}, from its string constants and the variables built of them. */
final class DynamicSql {
    private static final Pattern PLACEHOLDER = Pattern.compile("%(?:(\\d{1,3})\\$)?([sIL%])");

    /** How many characters of dynamic SQL are put together for one function. */
    private static final int MAX_CHARACTERS = 1_000_000;

    /** The variables whose text is known. */
    private final Map<String, String> texts;

    private long charactersBuilt;

    DynamicSql(Map<String, String> texts) {
        this.texts = new HashMap<>(texts);
    }

    /** Remembers the text that a variable is given, or forgets the variable if the value is no known text. */
    void assign(String variable, TokenSpan value) {
        if (value.at(0).kind() == Token.TokenKind.STRING
                || value.at(0).is("format")
                || texts.containsKey(value.at(0).name())) {
            texts.put(variable, evaluate(value, 0));
        } else {
            texts.remove(variable);
        }
    }

    /** The statements that an {@code EXECUTE} runs, with the expressions of its {@code USING} in place of the parameters. */
    List<TokenSpan> statementsOf(TokenSpan execute) {
        List<TokenSpan> using = execute.after("using").split(",");
        return TokenSpan.of(evaluate(execute.from(1).before("using"), 0)).split(";").stream()
                .map(statement -> TokenSpan.of(statement.text(token -> substitute(token, using))))
                .toList();
    }

    private String substitute(Token token, List<TokenSpan> using) {
        int number = token.text().matches("\\$\\d{1,3}")
                ? Integer.parseInt(token.text().substring(1))
                : 0;
        return number < 1 || number > using.size() || charactersBuilt > MAX_CHARACTERS
                ? token.text()
                : counted("(" + using.get(number - 1).text() + ")");
    }

    /** The text that an expression yields. Each part that is not known stands in it as SQL for its value. */
    private String evaluate(TokenSpan expression, int depth) {
        StringBuilder text = new StringBuilder();
        for (TokenSpan part : expression.split("||")) {
            if (charactersBuilt > MAX_CHARACTERS) {
                return "()";
            }
            Token first = part.at(0);
            String name = part.before("::").size() == 1
                    ? first.name()
                    : part.before("::").text().toLowerCase(Locale.ROOT);
            List<TokenSpan> arguments = depth < 10 ? part.from(1).inside().split(",") : List.of();
            if (part.size() == 1 && first.kind() == Token.TokenKind.STRING) {
                text.append(counted(first.content()));
            } else if (texts.containsKey(name)) {
                text.append(counted(texts.getOrDefault(name, "")));
            } else if (first.is("format") && !arguments.isEmpty()) {
                int next = 1;
                Matcher placeholder = PLACEHOLDER.matcher(evaluate(arguments.get(0), depth + 1));
                while (placeholder.find() && charactersBuilt <= MAX_CHARACTERS) {
                    String style = placeholder.group(2);
                    next = placeholder.group(1) == null ? next : Integer.parseInt(placeholder.group(1));
                    TokenSpan argument = style.equals("%") || next < 1 || next >= arguments.size()
                            ? TokenSpan.EMPTY
                            : arguments.get(next++);
                    String value = argument.isEmpty()
                            ? "%"
                            : style.equals("L") ? "(" + argument.text() + ")" : evaluate(argument, depth + 5);
                    placeholder.appendReplacement(text, Matcher.quoteReplacement(counted(value)));
                }
                placeholder.appendTail(text);
            } else if (arguments.size() == 1 && first.name().startsWith("quote_")) {
                text.append(
                        first.is("quote_ident")
                                ? evaluate(arguments.get(0), depth + 1)
                                : part.from(1).text());
            } else {
                text.append('(').append(part.text()).append(')');
            }
        }
        return text.toString();
    }

    private String counted(String text) {
        charactersBuilt += text.length() + 1;
        return text;
    }
}
