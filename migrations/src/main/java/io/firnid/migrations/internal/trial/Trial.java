package io.firnid.migrations.internal.trial;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.trial.BrokenRoutines.Subject;
import io.firnid.migrations.internal.trial.BrokenRoutines.Verdict;
import io.firnid.migrations.internal.trial.RoutineTrial.Issue;
import io.firnid.migrations.internal.trial.RoutineTrial.Sort;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The findings of a trial, before a run or after it. */
public final class Trial {
    /** How long a trial may take. What is left then is named as not checked. */
    public static final Duration LIMIT = Duration.ofSeconds(60);

    private static final int SHOWN = 3;

    private final TrialTransaction bench;
    private final Schema schema;
    private final Findings findings;
    private final Map<String, Set<String>> doubts = new LinkedHashMap<>();
    private final Set<String> broken = new HashSet<>();

    /** Whether what may go wrong stops the run, as what will go wrong does. */
    private boolean cautious;

    /** In a revert, what was accepted on the way there. A doubt about the same object need not be accepted again. */
    private Acceptance known = Acceptance.NONE;

    /** A point of the run at which functions are tried, and what follows if one breaks there. */
    private record Stage(String breaks, String remedy, boolean blocks, Set<Long> rebuilt, boolean online) {}

    private Trial(Database database, Schema schema, Way way, Duration limit) throws SQLException {
        this.bench = new TrialTransaction(database, schema, limit);
        this.schema = schema;
        this.findings = new Findings(way);
    }

    /**
     * What a run will break.
     *
     * @param contracts whether an online run is to go as far as dropping the old columns
     */
    public static List<RuleFinding> before(
            Database database, Migration migration, @Nullable RunState state, boolean contracts, Duration limit)
            throws SQLException {
        if (migration.isEmpty()) {
            return List.of();
        }
        HelperObjects helpers = state == null || migration.way() != Way.ONLINE
                ? null
                : new HelperObjects(migration, state, new Findings(migration.way()));
        return database.leavingNoTrace(() ->
                new Trial(database, migration.schema(), migration.way(), limit).before(migration, helpers, contracts));
    }

    /** What a run in place would find of views, checks, indexes and the like. It tries no functions. */
    public static List<RuleFinding> ofRebuilt(Database database, Migration migration) throws SQLException {
        return database.leavingNoTrace(() -> {
            Trial trial = new Trial(database, migration.schema(), migration.way(), LIMIT);
            new DependentsTrial(trial.bench, migration, Shape.after(migration, null), trial.findings, trial::doubt)
                    .check(Dependents.of(migration.schema(), migration.retyped()));
            return trial.all();
        });
    }

    /** The functions that work with the tables as they were, and not as they are. */
    public static List<RuleFinding> after(Database database, MigratedShapes past) throws SQLException {
        return database.leavingNoTrace(() -> {
            Trial trial = new Trial(database, past.now.schema, Way.IN_PLACE, LIMIT);
            List<Definition> views =
                    Dependents.of(past.now.schema, past.tableColumns).views();
            trial.derive(past.now, views);
            trial.derive(past.then, views);
            trial.functions(
                    new BrokenRoutines(trial.bench, past.then, past.now, false),
                    new Stage(
                            "is broken by the migration",
                            "Change it, or accept broken-function:<function>",
                            true,
                            Set.of(),
                            false));
            return trial.all();
        });
    }

    private List<RuleFinding> before(Migration migration, @Nullable HelperObjects helpers, boolean contracts)
            throws SQLException {
        // A session that may not write can only make a dry run. The run itself then has its own trial.
        cautious = migration.hasRows()
                && bench.database.text("SHOW transaction_read_only").equals("off");
        migration.keys().stream()
                .flatMap(key -> key.restored().stream())
                .forEach(old -> known = known.plus(old.record().accepted().choices()));
        Dependents all = Dependents.of(schema, migration.retyped());
        Dependents dependents = helpers == null
                ? migration.withoutDropped(all)
                : all.withChecks(all.checks().stream()
                        .filter(check -> !helpers.owns(check))
                        .toList());
        Shape inPlace = Shape.after(migration, null);
        new DependentsTrial(bench, migration, inPlace, findings, this::doubt).check(dependents);
        Shape before = new Shape(schema);
        Shape after = helpers == null ? inPlace : Shape.after(migration, helpers);
        boolean online = migration.way() == Way.ONLINE;
        if (helpers != null) {
            functions(
                    new BrokenRoutines(bench, before, Shape.during(migration, helpers), false),
                    new Stage("breaks as soon as columns are added", "Name the columns in it", true, Set.of(), online));
            derive(after, dependents.views());
        }
        Set<Long> rebuilt = new HashSet<>();
        dependents.others().stream()
                .filter(other -> !online && other.kind() == Definition.Kind.FUNCTION)
                .forEach(function -> rebuilt.add(function.oid()));
        functions(
                new BrokenRoutines(bench, before, after, true),
                new Stage(
                        online
                                ? "breaks at contract"
                                : migration.reverts() ? "breaks with the revert" : "breaks with the migration",
                        online ? "Before contract, move it to the new columns" : "Change it first",
                        contracts || !online,
                        rebuilt,
                        false));
        return all();
    }

    private void derive(Shape shape, List<Definition> views) {
        for (Definition view : views) {
            try {
                bench.refusal(shape, TrialTransaction.deriving(shape, view));
            } catch (SQLException e) {
                doubt("the " + view.label(), Database.reason(e));
            }
        }
    }

    private void functions(BrokenRoutines routines, Stage stage) throws SQLException {
        Map<RoutineDefinition, Map<Subject, Verdict>> byFunction = new LinkedHashMap<>();
        routines.judge()
                .forEach((subject, verdict) -> byFunction
                        .computeIfAbsent(subject.callable(), absent -> new LinkedHashMap<>())
                        .put(subject, verdict));
        byFunction.forEach((callable, verdicts) -> report(callable, verdicts, stage));
    }

    private void report(RoutineDefinition callable, Map<Subject, Verdict> verdicts, Stage stage) {
        String signature = callable.routine().signature();
        List<Issue> issues = new ArrayList<>();
        List<String> triggers = new ArrayList<>();
        List<Issue> retired = new ArrayList<>();
        verdicts.forEach((subject, verdict) -> {
            int known = issues.size();
            verdict.issues().forEach(issue -> (issue.sort() == Sort.RETIRED ? retired : issues).add(issue));
            RoutineDefinition.Firing firing = subject.firing();
            if (firing != null && issues.size() > known) {
                triggers.add("trigger " + firing.name() + " of " + schema.table(firing.table()));
            }
            if (!verdict.doubt().isEmpty()) {
                doubt("the function " + signature, verdict.doubt());
            }
        });
        if (issues.isEmpty() && !retired.isEmpty()) {
            findings.add(Code.OLD_KEY_IN_USE
                    .of(
                            signature,
                            "The function " + signature + " " + retired.get(0).text()
                                    + ", which is NULL in rows added after contract.",
                            "Move it to the new key.")
                    .blockingIf(stage.blocks() && cautious));
        }
        if (issues.isEmpty() || !broken.add(signature)) {
            return;
        }
        String message = "The function " + signature
                + (triggers.isEmpty() ? " " : ", which the " + some(triggers, " and the ") + " runs, ") + stage.breaks()
                + ": "
                + some(
                        issues.stream()
                                .sorted(Comparator.comparingInt(
                                        issue -> issue.statement().line()))
                                .map(issue -> "line " + issue.statement().line()
                                        + (issue.sort() == Sort.WRONG ? " " : " fails, since ") + issue.text())
                                .toList(),
                        "; ")
                + ".";
        List<Issue> rejected =
                issues.stream().filter(issue -> issue.sort() == Sort.REJECTED).toList();
        if (!rejected.isEmpty()
                && callable.routine().source().isEmpty()
                && stage.rebuilt().contains(callable.routine().oid())) {
            findings.add(Code.CANNOT_REBUILD, signature, message, "Drop it first, and write it anew afterwards.");
        } else if (stage.online() && !triggers.isEmpty() && rejected.stream().anyMatch(Trial::insertsWholeRow)) {
            findings.add(
                    Code.NOT_ONLINE,
                    signature,
                    message + " The " + triggers.get(0)
                            + " inserts whole rows (NEW.* or OLD.*), so every write would fail.",
                    stage.remedy() + ".");
        } else {
            findings.add(Code.BROKEN_FUNCTION
                    .of(signature, message, stage.remedy().replace("<function>", signature) + ".")
                    .blockingIf(stage.blocks()));
        }
    }

    private static boolean insertsWholeRow(Issue issue) {
        return issue.statement().sql().matches("(?is)insert into .*\\b(?:new|old)\\)?\\.\\*.*");
    }

    private static String some(List<String> texts, String separator) {
        List<String> distinct = texts.stream().distinct().toList();
        return distinct.stream().limit(SHOWN).collect(joining(separator))
                + (distinct.size() > SHOWN ? " (and " + (distinct.size() - SHOWN) + " more)" : "");
    }

    private boolean isKnown(String subject) {
        return known.covers(Code.NOT_CHECKED, subject.substring("the ".length()))
                || known.covers(Code.BROKEN_FUNCTION, subject.replaceFirst("^the function ", ""));
    }

    private void doubt(String subject, String reason) {
        doubts.computeIfAbsent(reason, absent -> new LinkedHashSet<>()).add(subject);
    }

    /** Broken functions come first. What could not be judged is one finding for each cause. */
    private List<RuleFinding> all() {
        Set<String> named = new HashSet<>();
        broken.forEach(signature -> named.add("the function " + signature));
        doubts.forEach((reason, subjects) -> {
            List<String> open = subjects.stream().filter(named::add).toList();
            if (!open.isEmpty()) {
                findings.add(Code.NOT_CHECKED
                        .of(
                                open.get(0).substring("the ".length()),
                                "Firnid cannot tell whether the migration breaks " + String.join(", ", open) + ": "
                                        + reason + ".",
                                "Test that on a migrated copy of the database.")
                        .blockingIf(cautious && !open.stream().allMatch(this::isKnown)));
            }
        });
        return findings.all().stream()
                .sorted(Comparator.comparing(finding -> finding.kind() != Code.BROKEN_FUNCTION))
                .toList();
    }
}
