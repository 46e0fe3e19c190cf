package io.firnid.migrations.internal.trial;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.sql.Token;
import io.firnid.migrations.internal.trial.FunctionBody.Statement;
import io.firnid.migrations.internal.trial.StandIns.Analysis;
import io.firnid.migrations.internal.trial.StandIns.Rejected;
import io.firnid.migrations.internal.trial.TracedValue.Content;
import io.firnid.migrations.internal.trial.TracedValue.HeldKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one function through its statements against one shape, keeping track of what its variables hold. */
final class RoutineTrial {
    private static final Map<String, String> BUILT_IN = Map.of(
            "boolean",
            "found",
            "integer",
            "tg_nargs",
            "oid",
            "tg_relid",
            "text[]",
            "tg_argv",
            "text",
            "sqlstate sqlerrm tg_op tg_name tg_when tg_level tg_relname tg_table_name tg_table_schema");

    enum Sort {
        /** The server does not accept it. */
        REJECTED,
        /** It passes analysis, but fails or goes wrong when it runs. */
        WRONG,
        RETIRED,
        /** What {@code plpgsql_check} reports. */
        CHECKED
    }

    /** @param id equal for the same fault in two shapes */
    record Issue(Statement statement, Sort sort, String id, String text) {}

    /**
     * What is learnt of functions from their callers and their bodies.
     *
     * @param arguments by function and parameter, the keys that it is given
     * @param wanted by function and parameter, the keys for which its body takes it
     * @param results by function, the key that it returns
     */
    record Facts(
            Map<Long, Map<String, HeldKey>> arguments,
            Map<Long, Map<String, HeldKey>> wanted,
            Map<Long, TracedValue> results) {
        Facts() {
            this(new HashMap<>(), new HashMap<>(), new HashMap<>());
        }

        /** How much is known that matters to the function's callers. */
        int count(long function) {
            return wanted.getOrDefault(function, Map.of()).size() + (results.containsKey(function) ? 1 : 0);
        }

        Map<String, HeldKey> of(long function) {
            return arguments.computeIfAbsent(function, absent -> new HashMap<>());
        }
    }

    final List<Issue> issues = new ArrayList<>();

    /** For each statement, what it fills and from which column. */
    final Map<Statement, List<List<String>>> copies = new HashMap<>();

    private final StandIns standIns;
    private final TrialCatalog catalog;
    private final Shape shape;
    private final List<String> path;
    private final RoutineDefinition callable;
    private final Facts facts;
    private final Map<String, TracedValue> declared = new HashMap<>();
    private final Map<String, TracedValue> held = new HashMap<>();
    private final Map<String, String> aliases = new HashMap<>();
    private String inserted = "";
    private Statement statement = new Statement(FunctionBody.Kind.QUERY, 0, List.of(), "");
    private int position;

    RoutineTrial(
            StandIns standIns,
            TrialCatalog catalog,
            Shape shape,
            List<String> path,
            RoutineDefinition callable,
            Facts facts) {
        this.standIns = standIns;
        this.catalog = catalog;
        this.shape = shape;
        this.path = path;
        this.callable = callable;
        this.facts = facts;
    }

    RoutineTrial run(List<Statement> statements, RoutineDefinition.@Nullable Firing firing, TrialTransaction bench)
            throws SQLException {
        String table;
        try {
            table = begin(firing);
        } catch (Rejected e) {
            throw new SQLException(e.getMessage(), e);
        }
        for (Statement next : statements) {
            bench.requireReady();
            statement = next;
            position++;
            try {
                new SequenceCalls(shape, path).in(next.sql(), inserted).forEach(text -> note(Sort.WRONG, text, text));
                step(callable.isSql() && position == statements.size());
            } catch (Rejected e) {
                note(Sort.REJECTED, "", String.valueOf(e.getMessage()));
            }
        }
        try {
            for (Map.Entry<Integer, String> error : standIns.check(callable, table)) {
                issues.add(new Issue(
                        new Statement(FunctionBody.Kind.QUERY, error.getKey(), List.of(), ""),
                        Sort.CHECKED,
                        "line " + error.getKey(),
                        error.getValue()));
            }
        } catch (Rejected e) {
            statement = new Statement(FunctionBody.Kind.UNREADABLE, 1, List.of(), "");
            note(Sort.REJECTED, "checker", "plpgsql_check refuses the function: " + e.getMessage());
        }
        return this;
    }

    /** Declares what the function starts with, and returns the stand-in of a trigger's table, or else 0. */
    private String begin(RoutineDefinition.@Nullable Firing firing) throws SQLException, Rejected {
        if (!callable.isSql()) {
            BUILT_IN.forEach((type, names) ->
                    Token.of(names).forEach(name -> declare(name.text(), TracedValue.of("", type, ""), "")));
        }
        int number = 0;
        for (RoutineDefinition.Parameter parameter : callable.parameters()) {
            if (callable.isSql() && !parameter.isInput()) {
                continue;
            }
            String name = parameter.name();
            aliases.put("$" + ++number, name);
            standIns.typed(parameter.type()).ifPresent(type -> {
                declare(name, type, "the parameter " + name);
                if (parameter.isInput() && type.fields().isEmpty()) {
                    held.put(
                            name,
                            TracedValue.of(name, type.type(), "the parameter " + name)
                                    .as(type.isNarrow() ? Content.NARROW_INPUT : Content.INPUT)
                                    .holding(
                                            type.isNarrow()
                                                    ? null
                                                    : facts.of(oid()).get(name)));
                }
            });
        }
        if (firing == null) {
            return "0";
        }
        TracedValue row = standIns.row(shape.schema.table(firing.table()));
        declare("new", row, "NEW");
        declare("old", row, "OLD");
        for (String name : firing.transitions()) {
            standIns.table(name, row.fields());
        }
        return row.type();
    }

    private void step(boolean last) throws SQLException, Rejected {
        String name =
                statement.targets().isEmpty() ? "" : statement.targets().get(0).get(0);
        String sql = statement.sql();
        switch (last && statement.kind() == FunctionBody.Kind.QUERY
                ? FunctionBody.Kind.RETURN_QUERY
                : statement.kind()) {
            case DECLARE -> {
                declared.remove(name);
                held.remove(name);
                aliases.remove(name);
                type(TokenSpan.of(sql)).ifPresent(type -> declare(name, type, "the variable " + name));
            }
            case ALIAS -> aliases.put(name, canonical(sql));
            case QUERY -> assign(statement.targets(), analyse(sql));
            case RETURN -> {
                if (!callable.resultType().endsWith("trigger")) {
                    result(analyse(sql), false);
                }
            }
            case RETURN_QUERY -> result(analyse(sql), !callable.isSql());
            case CALL -> call(statement.targets().get(0), analyse(sql));
            case CREATE_TABLE ->
                standIns.table(
                        name,
                        (TokenSpan.of(sql).at(0).is("(")
                                                && !TokenSpan.of(sql).at(1).is("select")
                                        ? standIns.columns(sql)
                                        : analyse(sql))
                                .stream()
                                        .map(column -> TracedValue.of(
                                                        column.name(), column.type(), name + "." + column.name())
                                                .holding(
                                                        column.key() == null
                                                                ? null
                                                                : column.key().asArgument()))
                                        .toList());
            case UNREADABLE -> throw new Rejected("its SQL is put together at run time");
        }
    }

    private Optional<TracedValue> type(TokenSpan type) throws SQLException, Rejected {
        TokenSpan name = type.before("%");
        if (!type.after("%").at(0).is("type")) {
            return standIns.typed(name.text());
        }
        TracedValue owner = name.size() <= 3 ? declared.get(canonical(name.at(0).name())) : null;
        if (name.size() == 1) {
            return Optional.ofNullable(owner);
        }
        TracedValue field = (owner == null
                        ? standIns.typed(name.to(name.size() - 2).text()).orElse(TracedValue.UNKNOWN)
                        : owner)
                .field(name.at(name.size() - 1).name());
        if (field.name().isEmpty()) {
            throw new Rejected("there is no column " + name.text());
        }
        return Optional.of(TracedValue.of("", field.type(), ""));
    }

    private void declare(String name, TracedValue type, String label) {
        TracedValue variable = TracedValue.of(name, type.type(), label).with(type.fields());
        declared.put(name, variable);
        held.put(name, variable.isNarrow() ? variable.as(Content.NARROW_INPUT) : variable);
    }

    private List<TracedValue> analyse(String sql) throws SQLException, Rejected {
        TokenSpan tokens = TokenSpan.of(sql);
        Map<String, TracedValue> parameters = new LinkedHashMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            String name = tokens.at(i).name();
            TracedValue value = held.get(canonical(name));
            if (value != null) {
                parameters.put(name, value.named(name));
                String field = tokens.at(i + 1).is(".") ? tokens.at(i + 2).name() : "";
                if (name.matches("new|old")
                        && !field.isEmpty()
                        && value.field(field).name().isEmpty()) {
                    throw new Rejected("the row " + tokens.at(i).text() + " has no column " + field);
                }
            }
        }
        Analysis analysis = standIns.analyse(
                tokens.text(token -> token.text().matches("\\$\\d+") ? identifier(token.text()) : token.text()),
                callable.routine().name(),
                List.copyOf(parameters.values()),
                facts.results(),
                "");
        learn(analysis.flow());
        return analysis.row();
    }

    private void learn(KeyFlow flow) {
        flow.calls.forEach(call -> Optional.ofNullable(catalog.callables().get(call.getKey()))
                .ifPresent(callee -> pass(callee, call.getValue(), flow)));
        for (KeyFlow.Problem problem : flow.problems) {
            if (problem.fault() == KeyFlow.Fault.RETIRED) {
                if (Token.of(statement.sql()).stream()
                        .anyMatch(token -> token.name().equals(problem.column()))) {
                    note(Sort.RETIRED, problem.text(), problem.text());
                }
            } else if (problem.fault() != KeyFlow.Fault.ORDER) {
                note(Sort.WRONG, problem.text(), problem.text());
            }
        }
        copies.computeIfAbsent(statement, absent -> new ArrayList<>()).addAll(flow.copies);
        inserted = flow.inserted.isEmpty() ? inserted : flow.inserted;
        for (RoutineDefinition.Parameter parameter : callable.parameters()) {
            Optional.ofNullable(flow.inputs.get("the parameter " + parameter.name()))
                    .ifPresent(key -> {
                        facts.of(oid()).putIfAbsent(parameter.name(), key.asArgument());
                        facts.wanted()
                                .computeIfAbsent(oid(), absent -> new HashMap<>())
                                .putIfAbsent(parameter.name(), key);
                    });
        }
    }

    /** Notes the keys that a function is given, and returns its parameters in the order of the arguments. */
    private List<TracedValue> pass(RoutineDefinition callee, List<TracedValue> arguments, KeyFlow flow) {
        List<RoutineDefinition.Parameter> supplied = callee.supplied();
        List<TracedValue> targets = new ArrayList<>();
        for (TracedValue argument : arguments.subList(0, Math.min(arguments.size(), supplied.size()))) {
            RoutineDefinition.Parameter parameter = supplied.stream()
                    .filter(each -> each.name().equals(argument.name()))
                    .findFirst()
                    .orElse(supplied.get(targets.size()));
            HeldKey wanted = facts.wanted()
                    .getOrDefault(callee.routine().oid(), Map.of())
                    .get(parameter.name());
            if (wanted != null) {
                flow.meet(
                        wanted, argument, "gives " + callee.routine().name() + ", for " + wanted.label() + ", ", true);
            }
            if (argument.key() != null) {
                facts.of(callee.routine().oid())
                        .putIfAbsent(parameter.name(), argument.key().asArgument());
            }
            targets.add(TracedValue.of(
                    "",
                    parameter.type(),
                    "the parameter " + parameter.name() + " of "
                            + callee.routine().name()));
        }
        return targets;
    }

    /** A procedure's arguments must fit one of those that have its name. */
    private void call(List<String> name, List<TracedValue> arguments) throws SQLException, Rejected {
        List<Issue> first = null;
        int before = issues.size();
        for (RoutineDefinition callee : shape.schema.routines(name.get(name.size() - 1)).stream()
                .filter(routine -> (name.size() > 1 ? name.subList(0, 1) : path).contains(routine.schema()))
                .flatMap(routine -> Optional.ofNullable(catalog.callables().get(routine.oid())).stream())
                .filter(callee -> callee.supplied().size() >= arguments.size())
                .toList()) {
            KeyFlow flow = flow();
            store(pass(callee, arguments, flow), arguments);
            learn(flow);
            List<Issue> found = issues.subList(before, issues.size());
            if (found.isEmpty()) {
                return;
            }
            first = first == null ? List.copyOf(found) : first;
            found.clear();
        }
        issues.addAll(first == null ? List.of() : first);
    }

    private void assign(List<List<String>> targets, List<TracedValue> row) throws SQLException, Rejected {
        if (targets.size() == 1 && targets.get(0).size() == 1) {
            String name = canonical(targets.get(0).get(0));
            TracedValue variable = declared.get(name);
            List<TracedValue> fields = expanded(row);
            if (variable == null) {
                held.put(name, standIns.record(fields));
                return;
            } else if (!variable.fields().isEmpty()) {
                store(variable.fields(), fields);
                return;
            }
        }
        for (int i = 0; i < Math.min(targets.size(), row.size()); i++) {
            List<String> target = targets.get(i);
            String name = canonical(target.get(0));
            TracedValue variable = declared.getOrDefault(name, TracedValue.UNKNOWN);
            TracedValue value = row.get(i);
            store(
                    List.of(
                            target.size() > 1
                                    ? held.getOrDefault(name, variable).field(target.get(1))
                                    : variable),
                    List.of(value));
            if (target.size() == 1
                    && declared.containsKey(name)
                    && held.getOrDefault(name, variable).key() == null) {
                if (!variable.isNarrow() || value.content() == Content.LITERAL || value.content() == Content.NARROW) {
                    held.put(name, value.typed(variable.type()));
                }
            }
        }
    }

    /** @param exact whether the types must be the declared ones, as PL/pgSQL requires of rows that are returned */
    private void result(List<TracedValue> row, boolean exact) throws SQLException, Rejected {
        List<TracedValue> wanted = new ArrayList<>(callable.parameters().stream()
                .filter(RoutineDefinition.Parameter::isOutput)
                .map(parameter -> TracedValue.of("", parameter.type(), "the result column " + parameter.name()))
                .toList());
        if (wanted.size() < 2) {
            wanted.clear();
            standIns.typed(callable.resultType())
                    .ifPresent(type -> wanted.addAll(
                            type.fields().isEmpty()
                                    ? List.of(TracedValue.of("", type.type(), "its result"))
                                    : type.fields()));
        }
        List<TracedValue> given = wanted.size() > 1 ? expanded(row) : row;
        if (wanted.isEmpty()
                || (wanted.size() > 1 && statement.kind() == FunctionBody.Kind.RETURN && given.size() == 1)) {
            return;
        }
        if (given.size() != wanted.size()) {
            note(Sort.WRONG, "count", "returns " + given.size() + " columns where " + wanted.size() + " are due");
            return;
        }
        int before = issues.size();
        for (int i = 0; i < wanted.size() && (exact || (wanted.size() > 1 && !callable.isSql())); i++) {
            String type = wanted.get(i).type().replaceAll("\\(.*\\)", "");
            if (!type.equals(given.get(i).type())) {
                note(
                        Sort.WRONG,
                        "type " + i,
                        "returns " + given.get(i).type() + " for "
                                + wanted.get(i).label() + ", which is " + type);
            }
        }
        if (issues.size() == before || given.stream().anyMatch(value -> value.key() != null)) {
            store(wanted, given);
        }
        HeldKey key = given.get(0).key();
        if (given.size() == 1 && key != null && !key.passed() && !wanted.get(0).isNarrow()) {
            facts.results().putIfAbsent(oid(), TracedValue.UNKNOWN.holding(key));
        }
    }

    private static List<TracedValue> expanded(List<TracedValue> row) {
        return row.size() == 1
                        && !row.get(0).fields().isEmpty()
                        && !row.get(0).type().startsWith("json")
                ? row.get(0).fields()
                : row;
    }

    /** Puts values into variables, fields or result columns. Where a key is involved, the server tries the cast. */
    private void store(List<TracedValue> targets, List<TracedValue> values) throws SQLException {
        for (int i = 0; i < Math.min(targets.size(), values.size()); i++) {
            TracedValue target = targets.get(i);
            TracedValue value = values.get(i);
            KeyFlow flow = flow();
            flow.copies.add(List.of(target.label(), value.label()));
            flow.store(target, value);
            learn(flow);
            try {
                if (flow.problems.isEmpty()
                        && (value.key() != null || target.key() != null)
                        && !value.type().equals(target.type())) {
                    learn(standIns.analyse(
                                    "SELECT CAST($1 AS " + target.type() + ")",
                                    "firnid_cast",
                                    List.of(value),
                                    Map.of(),
                                    target.label())
                            .flow());
                }
            } catch (Rejected e) {
                note(
                        Sort.WRONG,
                        "cast " + i,
                        "puts " + value.type() + " into " + target.label() + ", which is " + target.type());
            }
        }
    }

    private KeyFlow flow() {
        return new KeyFlow(catalog.names(), oid -> TracedValue.UNKNOWN, Map.of(), List.of());
    }

    private String canonical(String name) {
        return aliases.getOrDefault(name, name);
    }

    private long oid() {
        return callable.routine().oid();
    }

    private void note(Sort sort, String id, String text) {
        issues.add(new Issue(statement, sort, position + " " + id, text));
    }
}
