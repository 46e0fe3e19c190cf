package io.firnid.migrations.internal.trial;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Token;
import io.firnid.migrations.internal.trial.FunctionBody.Statement;
import io.firnid.migrations.internal.trial.FunctionBody.StatementKind;
import io.firnid.migrations.internal.trial.KeyFlow.Assignment;
import io.firnid.migrations.internal.trial.RoutineDefinition.TriggerBinding;
import io.firnid.migrations.internal.trial.RoutineProblem.ProblemKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries every function that a change of the tables may affect, and keeps what goes wrong only after the change. */
final class BrokenRoutines {
    /** A function to try. A trigger function is tried once for each trigger that runs it. */
    record TriedFunction(
            RoutineDefinition function, @Nullable TriggerBinding trigger) {}

    /** @param uncheckedReason why it could not be judged in full; empty if it could */
    record FunctionVerdict(List<RoutineProblem> problems, String uncheckedReason) {}

    private static final Pattern WORD = Pattern.compile("[\\w\\P{ASCII}]+");

    private final TrialTransaction transaction;
    private final Schema schema;
    private final SimulatedSchema before;
    private final SimulatedSchema after;
    private final boolean reordered;
    private final InferredKeys inferredKeys = new InferredKeys();
    private final Set<Set<String>> changedNames = new HashSet<>();
    private final Set<Long> changedTables = new HashSet<>();

    /** @param reorders whether {@code before} has the columns in their true order, so that a change of order can be seen */
    BrokenRoutines(TrialTransaction transaction, SimulatedSchema before, SimulatedSchema after, boolean reorders) {
        this.transaction = transaction;
        this.schema = after.schema;
        this.before = before;
        this.after = after;
        this.reordered = reorders && before.isReorderedIn(after);
        for (Table table : after.tables()) {
            changedNames.add(words(table.name()));
            changedTables.add(table.oid());
        }
        after.retiredSequences.stream()
                .filter(retired -> retired.sequence() != null)
                .forEach(retired -> changedNames.add(words(
                        TokenSpan.of(String.valueOf(retired.sequence())).at(2).name())));
        transaction.catalog.functions().values().stream()
                .filter(function -> changedTables.contains(function.relation()))
                .forEach(function -> changedNames.add(words(function.routine().name())));
    }

    /** A function is tried again whenever more is known of the keys that it receives, or gets from the functions that it calls. */
    Map<TriedFunction, FunctionVerdict> tryAll() throws SQLException {
        Map<TriedFunction, Set<String>> wordsByFunction = new LinkedHashMap<>();
        Set<Long> knownTables = schema.parts().tables().stream().map(Table::oid).collect(toSet());
        for (RoutineDefinition function : transaction.catalog.functions().values().stream()
                .sorted(Comparator.comparing(each -> each.routine().signature()))
                .toList()) {
            Set<String> words = words(function.source() + " " + function.arguments() + " " + function.returns());
            if (!function.resultType().endsWith("trigger")) {
                wordsByFunction.put(new TriedFunction(function, null), words);
            }
            transaction.catalog.triggers().stream()
                    .filter(trigger ->
                            trigger.function() == function.routine().oid() && knownTables.contains(trigger.table()))
                    .forEach(trigger -> wordsByFunction.put(new TriedFunction(function, trigger), words));
        }
        Map<TriedFunction, FunctionVerdict> verdicts = new LinkedHashMap<>();
        Map<TriedFunction, Long> factCountWhenTried = new HashMap<>();
        for (boolean triedAny = true; triedAny; ) {
            triedAny = false;
            for (Map.Entry<TriedFunction, Set<String>> entry : wordsByFunction.entrySet()) {
                TriedFunction tried = entry.getKey();
                long factCount = inferredKeys
                                .receivedBy(tried.function().routine().oid())
                                .size()
                        + entry.getValue().stream()
                                .flatMap(word -> schema.routines(word).stream())
                                .mapToLong(routine -> inferredKeys.countForCallers(routine.oid()))
                                .sum();
                if ((factCount > 0 || mayBeAffected(tried, entry.getValue()))
                        && factCount > factCountWhenTried.getOrDefault(tried, -1L)) {
                    factCountWhenTried.put(tried, factCount);
                    verdicts.put(tried, tryFunction(tried));
                    triedAny = true;
                }
            }
        }
        return verdicts;
    }

    /** Only a filter, which spares the server the functions that have nothing to do with the tables. */
    private boolean mayBeAffected(TriedFunction tried, Set<String> words) {
        TriggerBinding trigger = tried.trigger();
        return (trigger != null && changedTables.contains(trigger.table()))
                || changedNames.stream().anyMatch(words::containsAll);
    }

    private static Set<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    private FunctionVerdict tryFunction(TriedFunction tried) throws SQLException {
        RoutineDefinition function = tried.function();
        if (!function.isReadable()) {
            return new FunctionVerdict(
                    List.of(), "it is written in " + function.routine().language());
        }
        TriggerBinding trigger = tried.trigger();
        Map<String, String> texts = new HashMap<>();
        if (trigger != null) {
            Table table = schema.table(trigger.table());
            texts.putAll(Map.of("tg_table_name", table.name(), "tg_table_schema", table.schema()));
            trigger.arguments().forEach(argument -> texts.put("tg_argv[" + (texts.size() - 2) + "]", argument));
        }
        List<Statement> statements = FunctionBody.read(function.source(), texts);
        try {
            RoutineTrial migrated = run(tried, statements, after, inferredKeys);
            RoutineTrial original = migrated.problems.isEmpty() && !reordered
                    ? migrated
                    : run(tried, statements, before, new InferredKeys());
            return compare(tried, statements, original, migrated);
        } catch (SQLException e) {
            if (transaction.database.connection().isClosed()) {
                throw e;
            }
            return new FunctionVerdict(List.of(), Database.reason(e));
        }
    }

    private RoutineTrial run(
            TriedFunction tried, List<Statement> statements, SimulatedSchema simulated, InferredKeys known)
            throws SQLException {
        RoutineDefinition function = tried.function();
        String ownPath = function.searchPath();
        List<String> searchPath = Stream.concat(
                        ownPath == null
                                ? schema.server().searchPath().stream()
                                : Token.of(ownPath).stream().map(Token::name),
                        Stream.of(function.routine().schema()))
                .filter(name -> !name.isEmpty() && !name.startsWith("pg_"))
                .toList();
        return transaction.attempt(
                simulated,
                searchPath,
                standIns -> new RoutineTrial(standIns, transaction.catalog, simulated, searchPath, function, known)
                        .run(statements, tried.trigger(), transaction));
    }

    private FunctionVerdict compare(
            TriedFunction tried, List<Statement> statements, RoutineTrial original, RoutineTrial migrated) {
        Set<String> originalIds =
                original.problems.stream().map(RoutineProblem::id).collect(toSet());
        List<RoutineProblem> problems = new ArrayList<>(migrated.problems.stream()
                .filter(problem -> !originalIds.contains(problem.id()))
                .toList());
        for (Statement statement : statements) {
            List<Assignment> originalAssignments = original.assignments.getOrDefault(statement, List.of());
            List<Assignment> migratedAssignments = migrated.assignments.getOrDefault(statement, List.of());
            if (reordered
                    && isPositional(statement)
                    && migrated.assignments.containsKey(statement)
                    && !originalAssignments.stream()
                            .allMatch(assignment -> migratedAssignments.stream().anyMatch(assignment::matches))) {
                problems.add(
                        0,
                        new RoutineProblem(
                                statement,
                                ProblemKind.WRONG_AT_RUN_TIME,
                                "",
                                "relies on the order of the columns, which changes"));
            }
        }
        if (problems.stream()
                .anyMatch(problem -> problem.kind() != ProblemKind.PLPGSQL_CHECK
                        && problem.kind() != ProblemKind.USES_RETIRED_COLUMN)) {
            problems.removeIf(problem -> problem.kind() == ProblemKind.PLPGSQL_CHECK);
        }
        Optional<RoutineProblem> unjudged = migrated.problems.stream()
                .filter(problem -> problem.kind() == ProblemKind.REJECTED
                        && originalIds.contains(problem.id())
                        && mayTouchKey(tried, problem))
                .findFirst();
        return new FunctionVerdict(
                problems,
                unjudged.map(problem -> "line " + problem.statement().line() + " cannot be analysed: " + problem.text())
                        .orElse(""));
    }

    private static boolean isPositional(Statement statement) {
        TokenSpan sql = TokenSpan.of(statement.sql());
        TokenSpan target = sql.after("into");
        return sql.tokens().stream().anyMatch(token -> token.is("*"))
                || (!target.isEmpty() && !target.before("select", "values").has("("));
    }

    /**
     * Whether a statement that fails both before and after might touch a key. Such a statement can be harmless, since a
     * trigger function that several tables share may use the columns of another.
     */
    private boolean mayTouchKey(TriedFunction tried, RoutineProblem problem) {
        Set<String> words = words(problem.statement().sql());
        boolean onRow = words.contains("new") || words.contains("old");
        return !problem.text().startsWith("the row ")
                && (problem.statement().kind() == StatementKind.UNREADABLE
                        || mayBeAffected(onRow ? tried : new TriedFunction(tried.function(), null), words));
    }
}
