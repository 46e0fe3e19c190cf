package io.firnid.migrations.internal.trial;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.sql.Token;
import io.firnid.migrations.internal.trial.FunctionBody.Statement;
import io.firnid.migrations.internal.trial.FunctionBody.StatementKind;
import io.firnid.migrations.internal.trial.KeyFlow.Assignment;
import io.firnid.migrations.internal.trial.RoutineProblem.ProblemKind;
import io.firnid.migrations.internal.trial.StandIns.Analysis;
import io.firnid.migrations.internal.trial.StandIns.Rejected;
import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tries the statements of one function, in order, against one simulated schema, and collects what goes wrong. */
final class RoutineTrial {
    final List<RoutineProblem> problems = new ArrayList<>();

    /** For each statement, what it fills and from which column. */
    final Map<Statement, List<Assignment>> assignments = new HashMap<>();

    private final StandIns standIns;
    private final TrialCatalog catalog;
    private final SimulatedSchema simulated;
    private final List<String> searchPath;
    private final RoutineDefinition function;
    private final InferredKeys inferredKeys;
    private final RoutineVariables variables;
    private String lastInsertedTable = "";
    private Statement statement = new Statement(StatementKind.QUERY, 0, List.of(), "");
    private int position;

    RoutineTrial(
            StandIns standIns,
            TrialCatalog catalog,
            SimulatedSchema simulated,
            List<String> searchPath,
            RoutineDefinition function,
            InferredKeys inferredKeys) {
        this.standIns = standIns;
        this.catalog = catalog;
        this.simulated = simulated;
        this.searchPath = searchPath;
        this.function = function;
        this.inferredKeys = inferredKeys;
        this.variables = new RoutineVariables(standIns);
    }

    RoutineTrial run(
            List<Statement> statements,
            RoutineDefinition.@Nullable TriggerBinding trigger,
            TrialTransaction transaction)
            throws SQLException {
        String table;
        try {
            table = begin(trigger);
        } catch (Rejected e) {
            throw new SQLException(e.getMessage(), e);
        }
        for (Statement next : statements) {
            transaction.requireReady();
            statement = next;
            position++;
            try {
                new SequenceCalls(simulated, searchPath)
                        .findIn(next.sql(), lastInsertedTable)
                        .forEach(text -> report(ProblemKind.WRONG_AT_RUN_TIME, text, text));
                tryStatement(function.isSql() && position == statements.size());
            } catch (Rejected e) {
                report(ProblemKind.REJECTED, "", String.valueOf(e.getMessage()));
            }
        }
        try {
            for (Map.Entry<Integer, String> error : standIns.runPlpgsqlCheck(function, table)) {
                problems.add(new RoutineProblem(
                        new Statement(StatementKind.QUERY, error.getKey(), List.of(), ""),
                        ProblemKind.PLPGSQL_CHECK,
                        "line " + error.getKey(),
                        error.getValue()));
            }
        } catch (Rejected e) {
            statement = new Statement(StatementKind.UNREADABLE, 1, List.of(), "");
            report(ProblemKind.REJECTED, "checker", "plpgsql_check refuses the function: " + e.getMessage());
        }
        return this;
    }

    /** Declares what the function starts with, and returns the stand-in of a trigger's table, or else 0. */
    private String begin(RoutineDefinition.@Nullable TriggerBinding trigger) throws SQLException, Rejected {
        variables.declareParameters(function, inferredKeys.receivedBy(oid()));
        if (trigger == null) {
            return "0";
        }
        TracedValue row = standIns.row(simulated.schema.table(trigger.table()));
        variables.declareTriggerRows(row);
        for (String name : trigger.transitionTables()) {
            standIns.table(name, row.fields());
        }
        return row.type();
    }

    /** @param givesResult whether it is the last statement of an SQL function */
    private void tryStatement(boolean givesResult) throws SQLException, Rejected {
        String name =
                statement.targets().isEmpty() ? "" : statement.targets().get(0).get(0);
        String sql = statement.sql();
        switch (givesResult && statement.kind() == StatementKind.QUERY
                ? StatementKind.RETURN_QUERY
                : statement.kind()) {
            case DECLARE -> variables.declareVariable(name, sql);
            case ALIAS -> variables.declareAlias(name, sql);
            case QUERY -> assign(statement.targets(), analyse(sql));
            case RETURN -> {
                if (!function.resultType().endsWith("trigger")) {
                    checkResult(analyse(sql), false);
                }
            }
            case RETURN_QUERY -> checkResult(analyse(sql), !function.isSql());
            case CALL -> callProcedure(statement.targets().get(0), analyse(sql));
            case CREATE_TABLE -> createTable(name, sql);
            case UNREADABLE -> throw new Rejected("its SQL is put together at run time");
        }
    }

    /** @param sql a list of columns, or a query */
    private void createTable(String name, String sql) throws SQLException, Rejected {
        TokenSpan tokens = TokenSpan.of(sql);
        boolean listsColumns = tokens.at(0).is("(") && !tokens.at(1).is("select");
        List<TracedValue> columns = new ArrayList<>();
        for (TracedValue column : listsColumns ? standIns.columns(sql) : analyse(sql)) {
            columns.add(TracedValue.of(column.name(), column.type(), name + "." + column.name())
                    .holding(column.key() == null ? null : column.key().asArgument()));
        }
        standIns.table(name, columns);
    }

    private List<TracedValue> analyse(String sql) throws SQLException, Rejected {
        TokenSpan tokens = TokenSpan.of(sql);
        Analysis analysis = standIns.analyse(
                tokens.text(token -> token.text().matches("\\$\\d+") ? identifier(token.text()) : token.text()),
                function.routine().name(),
                variables.usedIn(tokens),
                inferredKeys.results(),
                "");
        recordFlow(analysis.flow());
        return analysis.row();
    }

    private void recordFlow(KeyFlow flow) {
        flow.calls.forEach(call -> Optional.ofNullable(catalog.functions().get(call.oid()))
                .ifPresent(callee -> inferredKeys.recordCall(callee, call.arguments(), flow)));
        for (KeyFlow.KeyProblem problem : flow.problems) {
            if (problem.fault() == KeyFlow.KeyFault.RETIRED) {
                if (Token.of(statement.sql()).stream()
                        .anyMatch(token -> token.name().equals(problem.column()))) {
                    report(ProblemKind.USES_RETIRED_COLUMN, problem.text(), problem.text());
                }
            } else if (problem.fault() != KeyFlow.KeyFault.ORDER) {
                report(ProblemKind.WRONG_AT_RUN_TIME, problem.text(), problem.text());
            }
        }
        assignments.computeIfAbsent(statement, absent -> new ArrayList<>()).addAll(flow.assignments);
        lastInsertedTable = flow.insertedTable.isEmpty() ? lastInsertedTable : flow.insertedTable;
        inferredKeys.recordParameters(function, flow);
    }

    /** A call is in order if its arguments suit any procedure of that name. Otherwise the problems of the first one count. */
    private void callProcedure(List<String> name, List<TracedValue> arguments) throws SQLException, Rejected {
        List<RoutineProblem> firstProblems = null;
        int problemsBefore = problems.size();
        for (RoutineDefinition callee : simulated.schema.routines(name.get(name.size() - 1)).stream()
                .filter(routine -> (name.size() > 1 ? name.subList(0, 1) : searchPath).contains(routine.schema()))
                .flatMap(routine -> Optional.ofNullable(catalog.functions().get(routine.oid())).stream())
                .filter(callee -> callee.supplied().size() >= arguments.size())
                .toList()) {
            KeyFlow flow = new KeyFlow();
            store(inferredKeys.recordCall(callee, arguments, flow), arguments);
            recordFlow(flow);
            List<RoutineProblem> found = problems.subList(problemsBefore, problems.size());
            if (found.isEmpty()) {
                return;
            }
            firstProblems = firstProblems == null ? List.copyOf(found) : firstProblems;
            found.clear();
        }
        problems.addAll(firstProblems == null ? List.of() : firstProblems);
    }

    private void assign(List<List<String>> targets, List<TracedValue> row) throws SQLException, Rejected {
        if (targets.size() == 1 && targets.get(0).size() == 1) {
            String name = targets.get(0).get(0);
            Optional<TracedValue> variable = variables.declaration(name);
            if (variable.isEmpty()) {
                variables.assignRecord(name, expandSingleRow(row));
                return;
            } else if (!variable.get().fields().isEmpty()) {
                store(variable.get().fields(), expandSingleRow(row));
                return;
            }
        }
        for (int i = 0; i < Math.min(targets.size(), row.size()); i++) {
            List<String> target = targets.get(i);
            store(List.of(variables.target(target)), List.of(row.get(i)));
            if (target.size() == 1) {
                variables.assign(target.get(0), row.get(i));
            }
        }
    }

    /** @param exact whether the types must be the declared ones, as PL/pgSQL requires of rows that are returned */
    private void checkResult(List<TracedValue> row, boolean exact) throws SQLException, Rejected {
        List<TracedValue> expected = new ArrayList<>(function.parameters().stream()
                .filter(RoutineDefinition.Parameter::isOutput)
                .map(parameter -> TracedValue.of("", parameter.type(), "the result column " + parameter.name()))
                .toList());
        if (expected.size() < 2) {
            expected.clear();
            standIns.typed(function.resultType())
                    .ifPresent(type -> expected.addAll(
                            type.fields().isEmpty()
                                    ? List.of(TracedValue.of("", type.type(), "its result"))
                                    : type.fields()));
        }
        List<TracedValue> returned = expected.size() > 1 ? expandSingleRow(row) : row;
        if (expected.isEmpty()
                || (expected.size() > 1 && statement.kind() == StatementKind.RETURN && returned.size() == 1)) {
            return;
        }
        if (returned.size() != expected.size()) {
            report(
                    ProblemKind.WRONG_AT_RUN_TIME,
                    "count",
                    "returns " + returned.size() + " columns where " + expected.size() + " are due");
            return;
        }
        int problemsBefore = problems.size();
        for (int i = 0; i < expected.size() && (exact || (expected.size() > 1 && !function.isSql())); i++) {
            String type = expected.get(i).type().replaceAll("\\(.*\\)", "");
            if (!type.equals(returned.get(i).type())) {
                report(
                        ProblemKind.WRONG_AT_RUN_TIME,
                        "type " + i,
                        "returns " + returned.get(i).type() + " for "
                                + expected.get(i).label() + ", which is " + type);
            }
        }
        if (problems.size() == problemsBefore || returned.stream().anyMatch(value -> value.key() != null)) {
            store(expected, returned);
        }
        TracedKey key = returned.get(0).key();
        if (returned.size() == 1
                && key != null
                && !key.argumentOnly()
                && !expected.get(0).isNarrow()) {
            inferredKeys.recordResult(oid(), key);
        }
    }

    private static List<TracedValue> expandSingleRow(List<TracedValue> row) {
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
            KeyFlow flow = new KeyFlow();

            flow.store(target, value);
            recordFlow(flow);
            try {
                if (flow.problems.isEmpty()
                        && (value.key() != null || target.key() != null)
                        && !value.type().equals(target.type())) {
                    recordFlow(standIns.analyse(
                                    "SELECT CAST($1 AS " + target.type() + ")",
                                    "firnid_cast",
                                    List.of(value),
                                    Map.of(),
                                    target.label())
                            .flow());
                }
            } catch (Rejected e) {
                report(
                        ProblemKind.WRONG_AT_RUN_TIME,
                        "cast " + i,
                        "puts " + value.type() + " into " + target.label() + ", which is " + target.type());
            }
        }
    }

    private long oid() {
        return function.routine().oid();
    }

    private void report(ProblemKind kind, String id, String text) {
        problems.add(new RoutineProblem(statement, kind, position + " " + id, text));
    }
}
