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
import io.firnid.migrations.internal.trial.BrokenRoutines.FunctionVerdict;
import io.firnid.migrations.internal.trial.BrokenRoutines.TriedFunction;
import io.firnid.migrations.internal.trial.RoutineProblem.ProblemKind;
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

    private static final int MAX_LISTED = 3;

    private final TrialTransaction transaction;
    private final Schema schema;
    private final Findings findings;
    private final Map<String, Set<String>> uncheckedByReason = new LinkedHashMap<>();
    private final Set<String> broken = new HashSet<>();

    /** Whether a possible problem stops the run, as a certain one does. */
    private boolean possibleProblemsBlock;

    /** In a revert, what the migration had accepted. An unchecked object among those need not be accepted again. */
    private Acceptance acceptedBefore = Acceptance.NONE;

    /**
     * A point of the run at which functions are tried.
     *
     * @param breaks the words that say when a function breaks
     * @param rebuilt the functions that the run drops and creates again
     * @param online whether it is the point at which an online run adds its columns
     */
    private record TrialStage(String breaks, String remedy, boolean blocks, Set<Long> rebuilt, boolean online) {}

    private Trial(Database database, Schema schema, Way way, Duration limit) throws SQLException {
        this.transaction = new TrialTransaction(database, schema, limit);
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
            new DependentsTrial(
                            trial.transaction,
                            migration,
                            SimulatedSchema.after(migration, null),
                            trial.findings,
                            trial::addUnchecked)
                    .check(Dependents.of(migration.schema(), migration.retyped()));
            return trial.sortedFindings();
        });
    }

    /** The functions that work with the tables as they were, and not as they are. */
    public static List<RuleFinding> after(Database database, MigratedSchemas schemas) throws SQLException {
        return database.leavingNoTrace(() -> {
            Trial trial = new Trial(database, schemas.current.schema, Way.IN_PLACE, LIMIT);
            List<Definition> views =
                    Dependents.of(schemas.current.schema, schemas.tableColumns).views();
            trial.deriveViews(schemas.current, views);
            trial.deriveViews(schemas.original, views);
            trial.tryFunctions(
                    new BrokenRoutines(trial.transaction, schemas.original, schemas.current, false),
                    new TrialStage(
                            "is broken by the migration",
                            "Change it, or accept broken-function:<function>",
                            true,
                            Set.of(),
                            false));
            return trial.sortedFindings();
        });
    }

    private List<RuleFinding> before(Migration migration, @Nullable HelperObjects helpers, boolean contracts)
            throws SQLException {
        // A session that may not write can only make a dry run. The run itself then has its own trial.
        possibleProblemsBlock = migration.hasRows()
                && transaction.database.text("SHOW transaction_read_only").equals("off");
        migration.keys().stream()
                .flatMap(key -> key.restored().stream())
                .forEach(old -> acceptedBefore =
                        acceptedBefore.plus(old.record().accepted().choices()));
        Dependents all = Dependents.of(schema, migration.retyped());
        Dependents dependents = helpers == null
                ? migration.withoutDropped(all)
                : all.withChecks(all.checks().stream()
                        .filter(check -> !helpers.owns(check))
                        .toList());
        SimulatedSchema inPlace = SimulatedSchema.after(migration, null);
        new DependentsTrial(transaction, migration, inPlace, findings, this::addUnchecked).check(dependents);
        SimulatedSchema before = new SimulatedSchema(schema);
        SimulatedSchema after = helpers == null ? inPlace : SimulatedSchema.after(migration, helpers);
        boolean online = migration.way() == Way.ONLINE;
        if (helpers != null) {
            tryFunctions(
                    new BrokenRoutines(transaction, before, SimulatedSchema.during(migration, helpers), false),
                    new TrialStage(
                            "breaks as soon as columns are added", "Name the columns in it", true, Set.of(), online));
            deriveViews(after, dependents.views());
        }
        Set<Long> rebuilt = new HashSet<>();
        dependents.others().stream()
                .filter(other -> !online && other.kind() == Definition.ObjectKind.FUNCTION)
                .forEach(function -> rebuilt.add(function.oid()));
        tryFunctions(
                new BrokenRoutines(transaction, before, after, true),
                new TrialStage(
                        online
                                ? "breaks at contract"
                                : migration.reverts() ? "breaks with the revert" : "breaks with the migration",
                        online ? "Before contract, move it to the new columns" : "Change it first",
                        contracts || !online,
                        rebuilt,
                        false));
        return sortedFindings();
    }

    private void deriveViews(SimulatedSchema simulated, List<Definition> views) {
        for (Definition view : views) {
            try {
                transaction.rejection(simulated, TrialTransaction.viewProbe(simulated, view));
            } catch (SQLException e) {
                addUnchecked("the " + view.label(), Database.reason(e));
            }
        }
    }

    private void tryFunctions(BrokenRoutines routines, TrialStage stage) throws SQLException {
        Map<RoutineDefinition, Map<TriedFunction, FunctionVerdict>> byFunction = new LinkedHashMap<>();
        routines.tryAll()
                .forEach((subject, verdict) -> byFunction
                        .computeIfAbsent(subject.function(), absent -> new LinkedHashMap<>())
                        .put(subject, verdict));
        byFunction.forEach((function, verdicts) -> report(function, verdicts, stage));
    }

    private void report(RoutineDefinition function, Map<TriedFunction, FunctionVerdict> verdicts, TrialStage stage) {
        String signature = function.routine().signature();
        List<RoutineProblem> problems = new ArrayList<>();
        List<String> triggers = new ArrayList<>();
        List<RoutineProblem> retired = new ArrayList<>();
        verdicts.forEach((subject, verdict) -> {
            int problemsBefore = problems.size();
            verdict.problems()
                    .forEach(problem ->
                            (problem.kind() == ProblemKind.USES_RETIRED_COLUMN ? retired : problems).add(problem));
            RoutineDefinition.TriggerBinding trigger = subject.trigger();
            if (trigger != null && problems.size() > problemsBefore) {
                triggers.add("trigger " + trigger.name() + " of " + schema.table(trigger.table()));
            }
            if (!verdict.uncheckedReason().isEmpty()) {
                addUnchecked("the function " + signature, verdict.uncheckedReason());
            }
        });
        if (problems.isEmpty() && !retired.isEmpty()) {
            findings.add(Code.OLD_KEY_IN_USE
                    .of(
                            signature,
                            "The function " + signature + " " + retired.get(0).text()
                                    + ", which is NULL in rows added after contract.",
                            "Move it to the new key.")
                    .blockingIf(stage.blocks() && possibleProblemsBlock));
        }
        if (problems.isEmpty() || !broken.add(signature)) {
            return;
        }
        String message = "The function " + signature
                + (triggers.isEmpty() ? " " : ", which the " + listFirstFew(triggers, " and the ") + " runs, ")
                + stage.breaks()
                + ": "
                + listFirstFew(
                        problems.stream()
                                .sorted(Comparator.comparingInt(
                                        problem -> problem.statement().line()))
                                .map(problem -> "line " + problem.statement().line()
                                        + (problem.kind() == ProblemKind.WRONG_AT_RUN_TIME ? " " : " fails, since ")
                                        + problem.text())
                                .toList(),
                        "; ")
                + ".";
        List<RoutineProblem> rejected = problems.stream()
                .filter(problem -> problem.kind() == ProblemKind.REJECTED)
                .toList();
        if (!rejected.isEmpty()
                && function.routine().source().isEmpty()
                && stage.rebuilt().contains(function.routine().oid())) {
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

    private static boolean insertsWholeRow(RoutineProblem problem) {
        return problem.statement().sql().matches("(?is)insert into .*\\b(?:new|old)\\)?\\.\\*.*");
    }

    private static String listFirstFew(List<String> texts, String separator) {
        List<String> distinct = texts.stream().distinct().toList();
        return distinct.stream().limit(MAX_LISTED).collect(joining(separator))
                + (distinct.size() > MAX_LISTED ? " (and " + (distinct.size() - MAX_LISTED) + " more)" : "");
    }

    private boolean wasAccepted(String subject) {
        return acceptedBefore.covers(Code.NOT_CHECKED, subject.substring("the ".length()))
                || acceptedBefore.covers(Code.BROKEN_FUNCTION, subject.replaceFirst("^the function ", ""));
    }

    private void addUnchecked(String subject, String reason) {
        uncheckedByReason
                .computeIfAbsent(reason, absent -> new LinkedHashSet<>())
                .add(subject);
    }

    /** Broken functions come first. What could not be judged is one finding for each cause. */
    private List<RuleFinding> sortedFindings() {
        Set<String> reported = new HashSet<>();
        broken.forEach(signature -> reported.add("the function " + signature));
        uncheckedByReason.forEach((reason, subjects) -> {
            List<String> unreported = subjects.stream().filter(reported::add).toList();
            if (!unreported.isEmpty()) {
                findings.add(Code.NOT_CHECKED
                        .of(
                                unreported.get(0).substring("the ".length()),
                                "Firnid cannot tell whether the migration breaks " + String.join(", ", unreported)
                                        + ": " + reason + ".",
                                "Test that on a migrated copy of the database.")
                        .blockingIf(
                                possibleProblemsBlock && !unreported.stream().allMatch(this::wasAccepted)));
            }
        });
        return findings.all().stream()
                .sorted(Comparator.comparing(finding -> finding.kind() != Code.BROKEN_FUNCTION))
                .toList();
    }
}
