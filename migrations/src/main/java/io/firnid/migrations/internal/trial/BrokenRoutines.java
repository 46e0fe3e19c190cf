package io.firnid.migrations.internal.trial;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Token;
import io.firnid.migrations.internal.trial.FunctionBody.Statement;
import io.firnid.migrations.internal.trial.RoutineDefinition.Firing;
import io.firnid.migrations.internal.trial.RoutineTrial.Facts;
import io.firnid.migrations.internal.trial.RoutineTrial.Issue;
import io.firnid.migrations.internal.trial.RoutineTrial.Sort;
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

/** Tries every function that a change of shape can concern, and keeps what goes wrong only in the new shape. */
final class BrokenRoutines {
    /** A function, and for a trigger's the table on which it is tried. */
    record Subject(RoutineDefinition callable, @Nullable Firing firing) {}

    /** @param doubt why it could not be judged in full; empty if it could */
    record Verdict(List<Issue> issues, String doubt) {}

    private static final Pattern WORD = Pattern.compile("[\\w\\P{ASCII}]+");

    private final TrialTransaction bench;
    private final Schema schema;
    private final Shape before;
    private final Shape after;
    private final boolean reordered;
    private final Facts facts = new Facts();
    private final Set<Set<String>> names = new HashSet<>();
    private final Set<Long> tables = new HashSet<>();

    /** @param reorders whether the earlier shape has the columns in their true order, so that a change of it counts */
    BrokenRoutines(TrialTransaction bench, Shape before, Shape after, boolean reorders) {
        this.bench = bench;
        this.schema = after.schema;
        this.before = before;
        this.after = after;
        this.reordered = reorders && before.isReorderedIn(after);
        for (Table table : after.tables()) {
            names.add(words(table.name()));
            tables.add(table.oid());
        }
        after.spent.stream()
                .filter(spent -> spent.sequence() != null)
                .forEach(spent -> names.add(words(
                        TokenSpan.of(String.valueOf(spent.sequence())).at(2).name())));
        bench.catalog.callables().values().stream()
                .filter(callable -> tables.contains(callable.relation()))
                .forEach(callable -> names.add(words(callable.routine().name())));
    }

    /** A function is tried again whenever more is learnt of the keys that it is given, or gets from those it calls. */
    Map<Subject, Verdict> judge() throws SQLException {
        Map<Subject, Set<String>> subjects = new LinkedHashMap<>();
        Set<Long> known = schema.parts().tables().stream().map(Table::oid).collect(toSet());
        for (RoutineDefinition callable : bench.catalog.callables().values().stream()
                .sorted(Comparator.comparing(each -> each.routine().signature()))
                .toList()) {
            Set<String> words = words(callable.source() + " " + callable.arguments() + " " + callable.returns());
            if (!callable.resultType().endsWith("trigger")) {
                subjects.put(new Subject(callable, null), words);
            }
            bench.catalog.firings().stream()
                    .filter(firing -> firing.function() == callable.routine().oid() && known.contains(firing.table()))
                    .forEach(firing -> subjects.put(new Subject(callable, firing), words));
        }
        Map<Subject, Verdict> verdicts = new LinkedHashMap<>();
        Map<Subject, Long> tried = new HashMap<>();
        for (boolean more = true; more; ) {
            more = false;
            for (Map.Entry<Subject, Set<String>> entry : subjects.entrySet()) {
                Subject subject = entry.getKey();
                long learnt = facts.of(subject.callable().routine().oid()).size()
                        + entry.getValue().stream()
                                .flatMap(word -> schema.routines(word).stream())
                                .mapToLong(routine -> facts.count(routine.oid()))
                                .sum();
                if ((learnt > 0 || concerns(subject, entry.getValue())) && learnt > tried.getOrDefault(subject, -1L)) {
                    tried.put(subject, learnt);
                    verdicts.put(subject, judge(subject));
                    more = true;
                }
            }
        }
        return verdicts;
    }

    /** Only a filter, which spares the server the functions that have nothing to do with the tables. */
    private boolean concerns(Subject subject, Set<String> words) {
        Firing firing = subject.firing();
        return (firing != null && tables.contains(firing.table()))
                || names.stream().anyMatch(words::containsAll);
    }

    private static Set<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    private Verdict judge(Subject subject) throws SQLException {
        RoutineDefinition callable = subject.callable();
        if (!callable.isReadable()) {
            return new Verdict(
                    List.of(), "it is written in " + callable.routine().language());
        }
        Firing firing = subject.firing();
        Map<String, String> texts = new HashMap<>();
        if (firing != null) {
            Table table = schema.table(firing.table());
            texts.putAll(Map.of("tg_table_name", table.name(), "tg_table_schema", table.schema()));
            firing.arguments().forEach(argument -> texts.put("tg_argv[" + (texts.size() - 2) + "]", argument));
        }
        List<Statement> statements = FunctionBody.read(callable.source(), texts);
        try {
            RoutineTrial now = run(subject, statements, after, facts);
            RoutineTrial was = now.issues.isEmpty() && !reordered ? now : run(subject, statements, before, new Facts());
            return compare(subject, statements, was, now);
        } catch (SQLException e) {
            if (bench.database.connection().isClosed()) {
                throw e;
            }
            return new Verdict(List.of(), Database.reason(e));
        }
    }

    private RoutineTrial run(Subject subject, List<Statement> statements, Shape shape, Facts known)
            throws SQLException {
        RoutineDefinition callable = subject.callable();
        String own = callable.path();
        List<String> path = Stream.concat(
                        own == null
                                ? schema.server().searchPath().stream()
                                : Token.of(own).stream().map(Token::name),
                        Stream.of(callable.routine().schema()))
                .filter(name -> !name.isEmpty() && !name.startsWith("pg_"))
                .toList();
        return bench.attempt(
                shape,
                path,
                standIns -> new RoutineTrial(standIns, bench.catalog, shape, path, callable, known)
                        .run(statements, subject.firing(), bench));
    }

    private Verdict compare(Subject subject, List<Statement> statements, RoutineTrial was, RoutineTrial now) {
        Set<String> old = was.issues.stream().map(Issue::id).collect(toSet());
        List<Issue> issues = new ArrayList<>(
                now.issues.stream().filter(issue -> !old.contains(issue.id())).toList());
        for (Statement statement : statements) {
            List<List<String>> first = was.copies.getOrDefault(statement, List.of());
            List<List<String>> second = now.copies.getOrDefault(statement, List.of());
            if (reordered
                    && isPositional(statement)
                    && now.copies.containsKey(statement)
                    && !first.stream().allMatch(copy -> second.stream().anyMatch(other -> alike(copy, other)))) {
                issues.add(
                        0, new Issue(statement, Sort.WRONG, "", "relies on the order of the columns, which changes"));
            }
        }
        if (issues.stream().anyMatch(issue -> issue.sort() != Sort.CHECKED && issue.sort() != Sort.RETIRED)) {
            issues.removeIf(issue -> issue.sort() == Sort.CHECKED);
        }
        Optional<Issue> unjudged = now.issues.stream()
                .filter(issue -> issue.sort() == Sort.REJECTED && old.contains(issue.id()) && matters(subject, issue))
                .findFirst();
        return new Verdict(
                issues,
                unjudged.map(issue -> "line " + issue.statement().line() + " cannot be analysed: " + issue.text())
                        .orElse(""));
    }

    private static boolean isPositional(Statement statement) {
        TokenSpan sql = TokenSpan.of(statement.sql());
        TokenSpan target = sql.after("into");
        return sql.tokens().stream().anyMatch(token -> token.is("*"))
                || (!target.isEmpty() && !target.before("select", "values").has("("));
    }

    /** Whether the same column is filled, and from the same one as far as that is known. */
    private static boolean alike(List<String> copy, List<String> other) {
        return copy.equals(other) || (copy.get(0).equals(other.get(0)) && (copy.contains("") || other.contains("")));
    }

    /** Whether a statement that fails in both shapes might touch a key. A shared trigger function may use columns of other tables. */
    private boolean matters(Subject subject, Issue issue) {
        Set<String> words = words(issue.statement().sql());
        boolean onRow = words.contains("new") || words.contains("old");
        return !issue.text().startsWith("the row ")
                && (issue.statement().kind() == FunctionBody.Kind.UNREADABLE
                        || concerns(onRow ? subject : new Subject(subject.callable(), null), words));
    }
}
