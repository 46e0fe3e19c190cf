package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes the body of a PL/pgSQL or SQL function apart into the plain SQL that it runs, in every branch that can be reached. */
final class FunctionBody {
    private static final Set<String> QUERIES =
            Set.of("select", "with", "insert", "update", "delete", "merge", "values", "table");

    enum StatementKind {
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
    record Statement(StatementKind kind, int line, List<List<String>> targets, String sql) {}

    private final List<Statement> statements = new ArrayList<>();
    private final DynamicSql dynamicSql;
    private final Map<String, Statement> cursors = new HashMap<>();
    private final TriggerBranches branches;
    private boolean insideDeclare;
    private boolean insideExecute;
    private int line = 1;

    private FunctionBody(Map<String, String> texts) {
        this.dynamicSql = new DynamicSql(texts);
        this.branches = new TriggerBranches(texts.get("tg_table_name"));
    }

    /** @param texts the variables whose text is known, from which dynamic SQL may be built */
    static List<Statement> read(String source, Map<String, String> texts) {
        FunctionBody body = new FunctionBody(texts);
        int scanned = 0;
        for (TokenSpan statement : TokenSpan.of(source).split(";")) {
            for (TokenSpan rest = statement; !rest.isEmpty(); rest = body.readNext(rest)) {
                for (; scanned < rest.at(0).start(); scanned++) {
                    body.line += source.charAt(scanned) == '\n' ? 1 : 0;
                }
            }
        }
        return body.statements;
    }

    /** Reads a statement, or the control words before one, and returns what is left. */
    private TokenSpan readNext(TokenSpan tokens) {
        String word = tokens.at(0).kind() == Token.TokenKind.WORD
                ? tokens.at(0).name()
                : tokens.at(0).text();
        branches.follow(word, tokens);
        if (word.equals("begin") || word.equals("declare")) {
            insideDeclare = word.equals("declare");
            return tokens.from(tokens.at(1).is("atomic") ? 2 : 1);
        }
        if (word.equals("<") || word.equals("#")) {
            return tokens.from(word.equals("#") ? 3 : 5);
        }
        if (insideDeclare) {
            declare(tokens);
            return TokenSpan.EMPTY;
        }
        switch (word) {
            case "else", "loop", "exception" -> {
                return tokens.from(1);
            }
            case "if", "elsif", "elseif", "when", "while", "case" -> {
                int end = word.equals("case") ? tokens.find("when") : tokens.find("then", "loop");
                select(StatementKind.QUERY, List.of(), tokens.to(end).from(1));
                return tokens.from(word.equals("case") ? end : end + 1);
            }
            case "for", "foreach" -> {
                int end = tokens.find("loop");
                loop(tokens.to(end));
                return tokens.from(end + 1);
            }
            case "exit", "continue" -> select(StatementKind.QUERY, List.of(), tokens.after("when"));
            case "perform", "assert" -> select(StatementKind.QUERY, List.of(), tokens.from(1));
            case "raise" -> {
                select(StatementKind.QUERY, List.of(), tokens.before("using").after(","));
                tokens.after("using")
                        .split(",")
                        .forEach(option -> select(StatementKind.QUERY, List.of(), option.from(2)));
            }
            case "return" -> {
                if (tokens.at(1).is("query")) {
                    query(StatementKind.RETURN_QUERY, List.of(), tokens.from(2));
                } else {
                    select(
                            StatementKind.RETURN,
                            List.of(),
                            tokens.from(tokens.at(1).is("next") ? 2 : 1));
                }
            }
            case "open" -> cursor(tokens.at(1).name(), tokens.after("for"));
            case "fetch" -> fetch(tokens.at(tokens.find("into") - 1).name(), targets(tokens.after("into")));
            case "call" ->
                select(
                        StatementKind.CALL,
                        targets(tokens.before("(").from(1)),
                        tokens.from(tokens.find("(")).inside());
            case "create" -> createTable(tokens);
            default -> assignOrQuery(tokens);
        }
        return TokenSpan.EMPTY;
    }

    private void declare(TokenSpan tokens) {
        List<List<String>> target = List.of(List.of(tokens.at(0).name()));
        if (tokens.at(1).is("alias")) {
            add(StatementKind.ALIAS, target, tokens.at(3).name());
        } else if (tokens.to(4).has("cursor")) {
            tokens.before("for", "is").after("cursor").inside().split(",").forEach(this::variable);
            cursor(tokens.at(0).name(), tokens.after("for", "is"));
        } else {
            variable(tokens);
        }
    }

    private void variable(TokenSpan tokens) {
        List<List<String>> target = List.of(List.of(tokens.at(0).name()));
        TokenSpan type =
                tokens.from(tokens.at(1).is("constant") ? 2 : 1).before("collate", "not", "default", ":=", "=");
        add(StatementKind.DECLARE, target, type.text());
        assign(target, tokens.after("default", ":=", "="));
    }

    private void loop(TokenSpan tokens) {
        List<List<String>> targets = targets(tokens.from(1).before("in", "slice"));
        TokenSpan over = tokens.after("in");
        if (tokens.at(0).is("foreach")) {
            add(
                    StatementKind.QUERY,
                    targets,
                    "SELECT pg_catalog.unnest(" + over.from(1).text() + ")");
        } else if (over.has("..")) {
            add(StatementKind.DECLARE, targets, "integer");
            over.from(over.at(0).is("reverse") ? 1 : 0)
                    .before("by")
                    .split("..")
                    .forEach(bound -> assign(targets, bound));
        } else if (cursors.containsKey(over.at(0).name())) {
            add(StatementKind.DECLARE, targets, "record");
            fetch(over.at(0).name(), targets);
        } else {
            query(StatementKind.QUERY, targets, over);
        }
    }

    private void cursor(String name, TokenSpan query) {
        int before = statements.size();
        query(StatementKind.QUERY, List.of(), query);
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

    private void createTable(TokenSpan tokens) {
        TokenSpan rest = tokens.to(4).has("table") ? tokens.after("table") : TokenSpan.EMPTY;
        rest = rest.from(rest.at(0).is("if") ? 3 : 0);
        if (!rest.isEmpty() && !rest.at(1).is(".")) {
            add(
                    StatementKind.CREATE_TABLE,
                    targets(rest.to(1)),
                    rest.has("as")
                            ? rest.after("as").text()
                            : "(" + rest.from(1).inside().text() + ")");
        }
    }

    private void assignOrQuery(TokenSpan tokens) {
        TokenSpan target = tokens.before(":=", "=");
        if (tokens.has(":=", "=")
                && (target.size() == 1 || tokens.at(1).is(".") || tokens.at(1).is("["))) {
            TokenSpan value = tokens.after(":=", "=");
            assign(targets(target.before("[")), target.has("[") ? TokenSpan.of("ARRAY[" + value.text() + "]") : value);
            return;
        }
        int into = tokens.find("into");
        while (into < tokens.size()
                && (tokens.at(into - 1).is("insert") || tokens.at(into - 1).is("merge"))) {
            into = tokens.find(into + 1, "into");
        }
        int first = into + (tokens.at(into + 1).is("strict") ? 2 : 1);
        int end = first + 1;
        while (tokens.at(end).is(",") || tokens.at(end).is(".")) {
            end += 2;
        }
        query(
                StatementKind.QUERY,
                targets(tokens.to(end).from(first)),
                TokenSpan.of(tokens.to(into).text() + " " + tokens.from(end).text()));
    }

    private void assign(List<List<String>> targets, TokenSpan value) {
        if (!targets.isEmpty() && targets.get(0).size() == 1 && !value.isEmpty()) {
            dynamicSql.assign(targets.get(0).get(0), value);
        }
        select(StatementKind.QUERY, targets, value);
    }

    private void select(StatementKind kind, List<List<String>> targets, TokenSpan expressions) {
        if (!expressions.isEmpty()) {
            add(
                    kind,
                    targets,
                    "SELECT " + (kind == StatementKind.CALL ? asSelectList(expressions) : expressions.text()));
        }
    }

    /** A call's arguments as a select list. Only those that are passed by name get a column name. */
    private static String asSelectList(TokenSpan arguments) {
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

    private void query(StatementKind kind, List<List<String>> targets, TokenSpan tokens) {
        if (tokens.at(0).is("(") || QUERIES.contains(tokens.at(0).name())) {
            add(kind, targets, tokens.text());
        } else if (tokens.at(0).is("execute") && !insideExecute) {
            insideExecute = true;
            for (TokenSpan part : dynamicSql.statementsOf(tokens)) {
                if (part.at(0).is("create")) {
                    createTable(part);
                } else if (part.at(0).is("(")) {
                    add(StatementKind.UNREADABLE, targets, tokens.text());
                } else {
                    query(kind, targets, part);
                }
            }
            insideExecute = false;
        }
    }

    private static List<List<String>> targets(TokenSpan tokens) {
        return tokens.split(",").stream()
                .map(target -> target.split(".").stream()
                        .map(part -> part.at(0).name())
                        .toList())
                .filter(target -> !target.isEmpty())
                .toList();
    }

    private void add(StatementKind kind, List<List<String>> targets, String sql) {
        boolean needsTarget =
                kind == StatementKind.DECLARE || kind == StatementKind.CALL || kind == StatementKind.CREATE_TABLE;
        if (branches.isReachable() && !(needsTarget && targets.isEmpty())) {
            statements.add(new Statement(kind, line, targets, sql));
        }
    }
}
