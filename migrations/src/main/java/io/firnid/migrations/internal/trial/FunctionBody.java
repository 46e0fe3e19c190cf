package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the body of a PL/pgSQL or SQL function apart into the plain SQL that it runs, in every branch that can be reached. */
final class FunctionBody {
    private static final Set<String> QUERIES =
            Set.of("select", "with", "insert", "update", "delete", "merge", "values", "table");
    private static final Pattern PLACEHOLDER = Pattern.compile("%(?:(\\d{1,3})\\$)?([sIL%])");
    /** How many characters of dynamic SQL are put together for one function. */
    private static final int MAX_TEXT = 1_000_000;

    enum Kind {
        /** Its target is the variable, and its SQL the type. */
        DECLARE,
        /** Its target is another name for the variable in its SQL. */
        ALIAS,
        QUERY,
        /** A query of the one value that is returned. */
        RETURN,
        RETURN_QUERY,
        /** Its target is the procedure, and its SQL a query of the arguments. */
        CALL,
        /** Its target is the table, and its SQL the list of columns or the query. */
        CREATE_TABLE,
        /** Dynamic SQL whose text is not known. */
        UNREADABLE
    }

    /** @param targets the variables that take the result, each a name and perhaps a field */
    record Statement(Kind kind, int line, List<List<String>> targets, String sql) {}

    private final List<Statement> statements = new ArrayList<>();
    private final Map<String, String> texts;
    private final Map<String, Statement> cursors = new HashMap<>();
    private final TriggerBranches branches;
    private boolean declaring;
    private boolean dynamic;
    private int line = 1;
    private long spelt;

    private FunctionBody(Map<String, String> texts) {
        this.texts = new HashMap<>(texts);
        this.branches = new TriggerBranches(texts.get("tg_table_name"));
    }

    /** @param texts the variables whose text is known, from which dynamic SQL may be built */
    static List<Statement> read(String source, Map<String, String> texts) {
        FunctionBody body = new FunctionBody(texts);
        int counted = 0;
        for (TokenSpan statement : TokenSpan.of(source).split(";")) {
            for (TokenSpan rest = statement; !rest.isEmpty(); rest = body.next(rest)) {
                for (; counted < rest.at(0).start(); counted++) {
                    body.line += source.charAt(counted) == '\n' ? 1 : 0;
                }
            }
        }
        return body.statements;
    }

    /** Reads a statement, or the control words before one, and returns what is left. */
    private TokenSpan next(TokenSpan s) {
        String word =
                s.at(0).kind() == Token.Kind.WORD ? s.at(0).name() : s.at(0).text();
        branches.follow(word, s);
        if (word.equals("begin") || word.equals("declare")) {
            declaring = word.equals("declare");
            return s.from(s.at(1).is("atomic") ? 2 : 1);
        }
        if (word.equals("<") || word.equals("#")) {
            return s.from(word.equals("#") ? 3 : 5);
        }
        if (declaring) {
            declare(s);
            return TokenSpan.EMPTY;
        }
        switch (word) {
            case "else", "loop", "exception" -> {
                return s.from(1);
            }
            case "if", "elsif", "elseif", "when", "while", "case" -> {
                int end = word.equals("case") ? s.find("when") : s.find("then", "loop");
                select(Kind.QUERY, List.of(), s.to(end).from(1));
                return s.from(word.equals("case") ? end : end + 1);
            }
            case "for", "foreach" -> {
                int end = s.find("loop");
                loop(s.to(end));
                return s.from(end + 1);
            }
            case "exit", "continue" -> select(Kind.QUERY, List.of(), s.after("when"));
            case "perform", "assert" -> select(Kind.QUERY, List.of(), s.from(1));
            case "raise" -> {
                select(Kind.QUERY, List.of(), s.before("using").after(","));
                s.after("using").split(",").forEach(option -> select(Kind.QUERY, List.of(), option.from(2)));
            }
            case "return" -> {
                if (s.at(1).is("query")) {
                    query(Kind.RETURN_QUERY, List.of(), s.from(2));
                } else {
                    select(Kind.RETURN, List.of(), s.from(s.at(1).is("next") ? 2 : 1));
                }
            }
            case "open" -> cursor(s.at(1).name(), s.after("for"));
            case "fetch" -> fetch(s.at(s.find("into") - 1).name(), targets(s.after("into")));
            case "call" ->
                select(
                        Kind.CALL,
                        targets(s.before("(").from(1)),
                        s.from(s.find("(")).inside());
            case "create" -> createTable(s);
            default -> assignOrQuery(s);
        }
        return TokenSpan.EMPTY;
    }

    private void declare(TokenSpan s) {
        List<List<String>> target = List.of(List.of(s.at(0).name()));
        if (s.at(1).is("alias")) {
            add(Kind.ALIAS, target, s.at(3).name());
        } else if (s.to(4).has("cursor")) {
            s.before("for", "is").after("cursor").inside().split(",").forEach(this::variable);
            cursor(s.at(0).name(), s.after("for", "is"));
        } else {
            variable(s);
        }
    }

    private void variable(TokenSpan s) {
        List<List<String>> target = List.of(List.of(s.at(0).name()));
        TokenSpan type = s.from(s.at(1).is("constant") ? 2 : 1).before("collate", "not", "default", ":=", "=");
        add(Kind.DECLARE, target, type.text());
        assign(target, s.after("default", ":=", "="));
    }

    private void loop(TokenSpan s) {
        List<List<String>> targets = targets(s.from(1).before("in", "slice"));
        TokenSpan over = s.after("in");
        if (s.at(0).is("foreach")) {
            add(Kind.QUERY, targets, "SELECT pg_catalog.unnest(" + over.from(1).text() + ")");
        } else if (over.has("..")) {
            add(Kind.DECLARE, targets, "integer");
            over.from(over.at(0).is("reverse") ? 1 : 0)
                    .before("by")
                    .split("..")
                    .forEach(bound -> assign(targets, bound));
        } else if (cursors.containsKey(over.at(0).name())) {
            add(Kind.DECLARE, targets, "record");
            fetch(over.at(0).name(), targets);
        } else {
            query(Kind.QUERY, targets, over);
        }
    }

    private void cursor(String name, TokenSpan query) {
        int before = statements.size();
        query(Kind.QUERY, List.of(), query);
        if (statements.size() > before) {
            cursors.put(name, statements.get(before));
        }
    }

    private void fetch(String cursor, List<List<String>> targets) {
        Statement query = cursors.get(cursor);
        if (query != null) {
            add(query.kind(), targets, query.sql());
        }
    }

    private void createTable(TokenSpan s) {
        TokenSpan rest = s.to(4).has("table") ? s.after("table") : TokenSpan.EMPTY;
        rest = rest.from(rest.at(0).is("if") ? 3 : 0);
        if (!rest.isEmpty() && !rest.at(1).is(".")) {
            add(
                    Kind.CREATE_TABLE,
                    targets(rest.to(1)),
                    rest.has("as")
                            ? rest.after("as").text()
                            : "(" + rest.from(1).inside().text() + ")");
        }
    }

    private void assignOrQuery(TokenSpan s) {
        TokenSpan target = s.before(":=", "=");
        if (s.has(":=", "=")
                && (target.size() == 1 || s.at(1).is(".") || s.at(1).is("["))) {
            TokenSpan value = s.after(":=", "=");
            assign(targets(target.before("[")), target.has("[") ? TokenSpan.of("ARRAY[" + value.text() + "]") : value);
            return;
        }
        int into = s.find("into");
        while (into < s.size() && (s.at(into - 1).is("insert") || s.at(into - 1).is("merge"))) {
            into = s.find(into + 1, "into");
        }
        int first = into + (s.at(into + 1).is("strict") ? 2 : 1);
        int end = first + 1;
        while (s.at(end).is(",") || s.at(end).is(".")) {
            end += 2;
        }
        query(
                Kind.QUERY,
                targets(s.to(end).from(first)),
                TokenSpan.of(s.to(into).text() + " " + s.from(end).text()));
    }

    private void assign(List<List<String>> targets, TokenSpan value) {
        if (!targets.isEmpty() && targets.get(0).size() == 1 && !value.isEmpty()) {
            String name = targets.get(0).get(0);
            if (value.at(0).kind() == Token.Kind.STRING
                    || value.at(0).is("format")
                    || texts.containsKey(value.at(0).name())) {
                texts.put(name, spell(value, 0));
            } else {
                texts.remove(name);
            }
        }
        select(Kind.QUERY, targets, value);
    }

    private void select(Kind kind, List<List<String>> targets, TokenSpan expressions) {
        if (!expressions.isEmpty()) {
            add(kind, targets, "SELECT " + (kind == Kind.CALL ? named(expressions) : expressions.text()));
        }
    }

    /** A call's arguments as a select list, in which only those that are passed by name have one. */
    private static String named(TokenSpan arguments) {
        return String.join(
                ", ",
                arguments.split(",").stream()
                        .map(argument ->
                                argument.at(1).is("=>") || argument.at(1).is(":=")
                                        ? argument.from(2).text() + " AS "
                                                + argument.at(0).text()
                                        : argument.text() + " AS \"?\"")
                        .toList());
    }

    private void query(Kind kind, List<List<String>> targets, TokenSpan s) {
        if (s.at(0).is("(") || QUERIES.contains(s.at(0).name())) {
            add(kind, targets, s.text());
        } else if (s.at(0).is("execute") && !dynamic) {
            List<TokenSpan> using = s.after("using").split(",");
            TokenSpan text = TokenSpan.of(spell(s.from(1).before("using"), 0));
            dynamic = true;
            for (TokenSpan part : text.split(";")) {
                TokenSpan bound = TokenSpan.of(part.text(token -> {
                    int place = token.text().matches("\\$\\d{1,3}")
                            ? Integer.parseInt(token.text().substring(1))
                            : 0;
                    return place < 1 || place > using.size() || spelt > MAX_TEXT
                            ? token.text()
                            : counted("(" + using.get(place - 1).text() + ")");
                }));
                if (bound.at(0).is("create")) {
                    createTable(bound);
                } else if (bound.at(0).is("(")) {
                    add(Kind.UNREADABLE, targets, s.text());
                } else {
                    query(kind, targets, bound);
                }
            }
            dynamic = false;
        }
    }

    /** The text that an expression yields. Each part that is not known stands in it as SQL for its value. */
    private String spell(TokenSpan expression, int depth) {
        StringBuilder text = new StringBuilder();
        for (TokenSpan part : expression.split("||")) {
            if (spelt > MAX_TEXT) {
                return "()";
            }
            Token first = part.at(0);
            String name = part.before("::").size() == 1
                    ? first.name()
                    : part.before("::").text().toLowerCase(Locale.ROOT);
            List<TokenSpan> arguments = depth < 10 ? part.from(1).inside().split(",") : List.of();
            if (part.size() == 1 && first.kind() == Token.Kind.STRING) {
                text.append(counted(first.content()));
            } else if (texts.containsKey(name)) {
                text.append(counted(texts.getOrDefault(name, "")));
            } else if (first.is("format") && !arguments.isEmpty()) {
                int next = 1;
                Matcher found = PLACEHOLDER.matcher(spell(arguments.get(0), depth + 1));
                while (found.find() && spelt <= MAX_TEXT) {
                    String style = found.group(2);
                    next = found.group(1) == null ? next : Integer.parseInt(found.group(1));
                    TokenSpan argument = style.equals("%") || next < 1 || next >= arguments.size()
                            ? TokenSpan.EMPTY
                            : arguments.get(next++);
                    String value = argument.isEmpty()
                            ? "%"
                            : style.equals("L") ? "(" + argument.text() + ")" : spell(argument, depth + 5);
                    found.appendReplacement(text, Matcher.quoteReplacement(counted(value)));
                }
                found.appendTail(text);
            } else if (arguments.size() == 1 && first.name().startsWith("quote_")) {
                text.append(
                        first.is("quote_ident")
                                ? spell(arguments.get(0), depth + 1)
                                : part.from(1).text());
            } else {
                text.append('(').append(part.text()).append(')');
            }
        }
        return text.toString();
    }

    private String counted(String text) {
        spelt += text.length() + 1;
        return text;
    }

    private static List<List<String>> targets(TokenSpan s) {
        return s.split(",").stream()
                .map(target -> target.split(".").stream()
                        .map(part -> part.at(0).name())
                        .toList())
                .filter(target -> !target.isEmpty())
                .toList();
    }

    private void add(Kind kind, List<List<String>> targets, String sql) {
        boolean needsTarget = kind == Kind.DECLARE || kind == Kind.CALL || kind == Kind.CREATE_TABLE;
        if (branches.isLive() && !(needsTarget && targets.isEmpty())) {
            statements.add(new Statement(kind, line, targets, sql));
        }
    }
}
